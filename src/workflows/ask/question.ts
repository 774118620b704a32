import { termsOf } from "../../retrieval/terms.ts";
import type { Topic } from "../grounding/topics.ts";
import type { History, Turn } from "./turns.ts";

/** A question, read in the light of what was said before. */
export interface Question {
  text: string;
  /** The terms that an answer has to have. */
  keyTerms: string[];
  /** Those of them that nothing can stand in for: names, and the thing asked for in "which optimizer". */
  vitalTerms: string[];
  /** Set when it asks what could be asked of any paper, such as "what are the limitations?". */
  topic: Topic | undefined;
  /** The turn that it leans on, as "and why is that?" does. */
  follows: Turn | undefined;
}

/** Words of asking, which say nothing of the subject. */
const ASKING = new Set(
  termsOf(`paper papers article study work author authors say said tell mention describe discuss explain report state
  give use please many much long big large often fast well good without kind type exactly mean happen get got make need take come thing
  main key according elaborate detail anything something really actually know reason choose chosen reach achieve obtain`),
);
const CHINESE_ASKING =
  /这篇|这个|那个|本文|论文|文章|文中|作者|他们|请问|为什么|是什么|什么|怎么样|怎么|怎样|如何|哪些|哪个|哪里|多少|是否|有没有|使用|采用|提到|主要|详细|解释|一下|[的了吗呢是有在和与用这那它请说]/g;
const LEANS_BACK =
  /^\W*(?:and|but|so|then|also|what about|how about)\b|\b(?:that|this|those|these|it|its|them|there)\s*[?.!]*$|\b(?:is|was|does|did|are|do) (?:that|this|it|those|these)\b(?! (?:paper|study|work|article))|^那|呢[？?]?$|它|这样|这是/i;

const VITAL = /(?<=\b(?:[Ww]hat|[Ww]hich|[Hh]ow many) )[\w-]+|\b\w+[A-Z\d]\w*|(?<=[a-z,] )[A-Z]\w+/g;

const TOPICS: [Topic, RegExp][] = [
  ["limitations", /\b(?:limitations?|weakness(?:es)?|drawbacks?|shortcomings?|caveats?)\b|局限性?|不足|缺点/gi],
  [
    "questions",
    /\b(?:future (?:work|research|directions?)|open (?:questions?|problems?)|next steps?)\b|未来(?:工作|方向)?|展望/gi,
  ],
  ["results", /\b(?:results?|findings?|find|found|conclusions?|conclude)\b|结果|结论|发现/gi],
  ["experiments", /\b(?:experiment(?:s|al)?(?: set-?up)?|evaluat\w+)\b|实验/gi],
  ["method", /\b(?:(?:proposed )?(?:methods?|methodology|approach)|how does (?:it|this) work)\b|方法|原理/gi],
  ["problem", /\b(?:problem|motivation|solved?|address(?:ed)?)\b|解决|问题|动机/gi],
  ["insight", /\b(?:insights?|idea|takeaways?)\b|核心思想/gi],
  ["aim", /\b(?:summar\w+|tl;?dr|contributions?|propose[ds]?|(?:paper|this|it) about)\b|总结|概括|贡献|讲/gi],
];

const words = new Intl.Segmenter("zh", { granularity: "word" });

export function keyTermsOf(text: string): string[] {
  // Pairs of characters that straddle two words would stand in no paper.
  const spaced = text
    .replace(CHINESE_ASKING, (match, at: number) => (match.length > 1 || isWord(text, at) ? " " : match))
    .replace(/\p{Script=Han}{3,}/gu, (run) => [...words.segment(run)].map(({ segment }) => segment).join(" "));
  return [...new Set(termsOf(spaced))].filter((term) => !ASKING.has(term) && !/^\p{Script=Han}$/u.test(term));
}

function isWord(text: string, at: number): boolean {
  return words.segment(text).containing(at)?.segment.length === 1;
}

export function readQuestion(text: string, { own, colleagues }: History): Question {
  const keyTerms = keyTermsOf(text);
  const [topic] =
    TOPICS.find(([, pattern]) => text.match(pattern) && keyTermsOf(text.replace(pattern, " ")).length === 0) ?? [];
  const leans = !topic && (keyTerms.length === 0 || LEANS_BACK.test(text));
  return {
    text,
    keyTerms,
    vitalTerms: keyTermsOf(text.match(VITAL)?.join(" ") ?? ""),
    topic,
    follows: leans ? (own.at(-1) ?? colleagues.at(-1)) : undefined,
  };
}

/** What a turn was about, to steer the search for the question that follows it. */
export function backgroundOf(turn: Turn | undefined): string {
  const quotes = turn?.answer.claims.flatMap(({ citations }) => citations.map(({ quote }) => quote)) ?? [];
  return [turn?.subject, turn?.question, ...quotes].join(" ");
}
