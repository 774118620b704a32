import { termsOf } from "../../retrieval/terms.ts";
import type { Topic } from "../grounding/topics.ts";
import { distinctParts, type PartName, partsNamed, withoutParts } from "./parts.ts";
import type { History, Turn } from "./turns.ts";

/** A question, read in the light of what was said before. */
export interface Question {
  /** What is searched for: the question without the words that pointed to its papers. */
  text: string;
  /** As the model gets it. */
  asked: string;
  /** The figures, sections and the like that it is about, named now or carried over. */
  parts: PartName[];
  /** Those of the turn before, which "the dashed line" may still mean. */
  earlierParts: PartName[];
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

const COMPARES =
  /\b(?:compar\w+|differ\w*|contrast\w*|versus|vs|both|relate[sd]?|consistent|agrees?|against|than)\b|对比|相比|比较|比起|区别|不同|差异|一致|关系/gi;
const PRONOUN =
  /\b(?:it|its|they|their|them|this|that|these|those|here|he|she|his|her|same|other|else)\b|[它他她这那该其此]|本文|文中/i;
const SHOWS =
  /\b(?:show[ns]?|shown|illustrates?|depicts?|contains?|presents?|covers?|summari[sz]e)\b|显示|展示|说明|表示|讲|内容/gi;

export const compares = (text: string): boolean => text.search(COMPARES) >= 0;
export const withoutComparing = (text: string): string => text.replace(COMPARES, " ");
export const hasPronoun = (text: string): boolean => PRONOUN.test(text);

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

/** How a summary should be put, which says nothing of its subject. */
const MANNER =
  /\b(?:short|brief(?:ly)?|quick(?:ly)?|in (?:a nutshell|(?:simple|plain) (?:terms|words|english|language)|(?:an?|one|two|three|a few|\d+) (?:sentences?|words|lines?|paragraphs?|bullets?(?: points?)?)))\b|用?[一两三几]句话|简单|简要|简短|大概|通俗/gi;
const WHOLE_PAPER =
  /\b(?:overview|gist|abstract|(?:explain|describe) (?:this|the) (?:paper|article|study))\b|摘要|概述|(?:介绍|解释)(?:一下)?(?:这篇论文|这篇文章|本文)/gi;

function topicOf(text: string): Topic | undefined {
  const plain = text.replace(MANNER, " ");
  const isAll = (pattern: RegExp): boolean =>
    plain.search(pattern) >= 0 && keyTermsOf(plain.replace(pattern, " ")).length === 0;
  return TOPICS.find(([, pattern]) => isAll(pattern))?.[0] ?? (isAll(WHOLE_PAPER) ? "aim" : undefined);
}

const words = new Intl.Segmenter("zh", { granularity: "word" });

export function keyTermsOf(text: string): string[] {
  // Pairs of characters that straddle two words would stand in no paper.
  const spaced = text
    .replace(CHINESE_ASKING, (match, at: number) => (match.length > 1 || isWord(text, at) ? " " : match))
    .replace(/\p{Script=Han}{3,}/gu, (run) => [...words.segment(run)].map(({ segment }) => segment).join(" "));
  return [...new Set(termsOf(spaced))].filter((term) => !ASKING.has(term) && !/^\p{Script=Han}$/u.test(term));
}

/** The words of a question that bear on its subject, as they were written. */
export function withoutAsking(text: string): string {
  const keyTerms = keyTermsOf(text);
  const all = [...words.segment(text)].map(({ segment }) => segment);
  return all.filter((word) => termsOf(word).some((term) => keyTerms.includes(term))).join(" ");
}

function isWord(text: string, at: number): boolean {
  return words.segment(text).containing(at)?.segment.length === 1;
}

/** Whether an answer needs what was said before: "and why is that?", "how does it compare with table 2?". */
export function leansBack(text: string): boolean {
  if (LEANS_BACK.test(text)) return true;
  const named = partsNamed(text);
  if (named.length === 0) return keyTermsOf(text).length === 0;
  const rest = withoutParts(text);
  return named.length === 1 && compares(text) && keyTermsOf(rest.replace(COMPARES, " ")).length === 0;
}

export interface Asking {
  /** As the model should get it, if that is not the text that is searched for. */
  asked?: string | undefined;
  /** Pictures that were shown since the last turn. */
  shown?: PartName[] | undefined;
}

export function readQuestion(
  text: string,
  { own, colleagues }: History,
  { asked = text, shown }: Asking = {},
): Question {
  const named = partsNamed(text);
  const last = own.at(-1) ?? colleagues.at(-1);
  const before = shown?.length ? shown : (last?.parts ?? []);
  const aboutParts = withoutParts(text).replace(SHOWS, " ").replace(COMPARES, " ");
  const pointsToPart = named.length === 0 && before.length > 0 && keyTermsOf(aboutParts).length === 0;
  const subject = named.length > 0 || pointsToPart ? aboutParts : text;
  const keyTerms = keyTermsOf(subject);
  const topic = topicOf(text);
  const leans = !topic && (pointsToPart || leansBack(text));
  // "And figure 4?" moves on; "and compared with figure 4?" needs both.
  const carries = leans && (named.length === 0 ? pointsToPart : named.length === 1 && compares(text));
  const parts = distinctParts([...(carries ? before : []), ...named]);
  return {
    text,
    asked,
    parts,
    earlierParts: parts.length > 0 || topic ? [] : before,
    keyTerms,
    vitalTerms: keyTermsOf(subject.match(VITAL)?.join(" ") ?? ""),
    topic,
    follows: leans ? last : undefined,
  };
}

/** What a turn was about, to steer the search for the question that follows it. */
export function backgroundOf(turn: Turn | undefined): string {
  const quotes = turn?.answer.claims.flatMap(({ citations }) => citations.map(({ quote }) => quote)) ?? [];
  return [turn?.subject, turn?.question, ...quotes].join(" ");
}

/** Questions that any paper would answer: "what are the limitations?", "what does figure 3 show?". */
export function fitsAnyPaper(question: string): boolean {
  const { topic, parts, keyTerms } = readQuestion(question, { own: [], colleagues: [] });
  return topic !== undefined || parts.length > 0 || keyTerms.length === 0;
}
