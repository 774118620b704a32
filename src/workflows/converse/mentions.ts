/** How a question points to papers: "that BERT paper", "the one from last week", "Sanh et al.", "上周那篇". */
import { type Period, takePeriod } from "../../library/periods.ts";
import { findPaperRefs } from "../../sources/references.ts";

export interface Mention {
  /** As it stands in the question. */
  span: string;
  /** Words of its title, subject or authors, and its year. */
  words: string;
  /** When it was read. */
  period?: Period | undefined;
  /** The one that was read last. */
  latest?: boolean;
  /** Every paper that fits is meant. */
  plural?: boolean;
  /** Unset where it may as well be something within the paper under discussion: "the ablation study", "Li et al." */
  firm?: boolean;
}

const LONGEST_QUESTION = 600;
const LONGEST_PERIOD_WORDS = 5;
const VERB =
  "(?:use[ds]?|trains?|trained|says?|said|reports?|reported|finds?|found|shows?|showed|proposes?|proposed|claims?|gets?|got|ha(?:ve|s|d)|do|does|did|is|was|are|were|reach(?:es|ed)?|achieve[ds]?|evaluates?|compares?|differs?|mentions?|concludes?|describes?|measures?|handles?|runs?|sets?|takes?|needs?|choose|pick|test|define|solve|recommend)";
const BREAK = `(?:${VERB}|the|that|this|these|those|an?|of|in|on|to|with|from|by|what|which|how|why|when|where|who|than|versus|vs|I|we|my|our|they|it)`;
const WORD = String.raw`(?!${BREAK}\b(?!-))[\p{L}\p{N}][\p{L}\p{N}.+'’/-]*`;
const PHRASE = new RegExp(
  String.raw`(?:\b(the|that|this|those|these|my|our|both) |(?<![\p{L}-])(?!(?:what|that|it|who|there|here|let)['’])(?=(?:last |this )?[\p{L}-]+['’]s ))((?:(?:this (?=\w+['’]s))?(?:${WORD}|["“][^"”]+["”]),? ){0,7}?)(paper|article|preprint|pdf|thesis|one|study|studie|work|survey|report)(s?)\b(?!-)`,
  "giu",
);
const READ_IT =
  /^ (?:(?:that |which )?(?:I|we|you) (just )?(?:read|saved|added|uploaded|sent|discussed|looked at)( last(?! \w*(?:week|month|year|day)))?|(?=from ))/i;
const ABOUT_IT = new RegExp(
  `^ (?:(?:called|titled|named) )?["“]([^"”]+)["”]|^ (?:on|about|by|from|called|titled|(?:that|which) (?:introduced|proposed)|introducing) (?:the )?((?:${WORD}(?: (?:of|for)(?= ))? ?){1,7})`,
  "iu",
);
const VAGUE =
  /\b(?:original|old(?:er)?|new(?:er)?|famous|same|other|whole|entire|full|current|present|main|first|second|third|two|three|recent|most|related|prior|future|earlier|previous|last|latest|authors?|cited|given|attached|uploaded|et al|and)\b\.?|['’]s?(?!\p{L})|["“”]/giu;
const NAME = String.raw`\p{Lu}[\p{Ll}'’-]+`;
const CITED = new RegExp(
  String.raw`(${NAME})(?: et al\b\.?| and colleagues| ?等人)(?:,? \(?((?:19|20)\d\d)\)?)?(?:['’]s)?|(${NAME}(?: (?:and|&) ${NAME})?) \(((?:19|20)\d\d)\)`,
  "gu",
);
const HAN_PHRASE =
  /([^，。？,?和与跟]{0,30}?)[那这]篇(?:([^，。？,?和与跟]{0,24}?)(?:论文|文章))?|(?:关于([^，。？,?]{1,20}?)|([A-Za-z][\w .+-]*?\p{sc=Han}{0,6}?(?<![在本该]))|((?:上|昨|前|今|最近)[^，。？,?]{1,10}?))\s*的?\s*(?:论文|文章)|《([^》]+)》/gu;
const HAN_FILLER =
  /请问|帮我|告诉我|我们?|你|之前|以前|刚才?|上次|[读看发]过?|关于|有关|讲|写|总结|介绍|一下|对比|比较|等人|[的在]/g;

/** The stretch of time with which a text begins. */
function leadingPeriod(text: string, now: Date): { period: Period; length: number } | undefined {
  const ends = [...text.matchAll(/[\w-]+/g)]
    .slice(0, LONGEST_PERIOD_WORDS)
    .map(({ index, 0: word }) => index + word.length);
  for (const length of ends.reverse()) {
    const taken = takePeriod(text.slice(0, length), now);
    if (taken && taken.rest.trim() === "") return { period: taken.period, length };
  }
  return undefined;
}

/** What follows the noun: "I read last week", "on graph networks", "by Sanh". */
function readTail(text: string, now: Date): Pick<Mention, "words" | "period" | "latest"> & { length: number } {
  const tail: ReturnType<typeof readTail> = { words: "", length: 0 };
  for (;;) {
    const read = READ_IT.exec(text.slice(tail.length));
    if (read) {
      tail.length += read[0].length;
      tail.latest ||= Boolean(read[1] ?? read[2]);
    }
    const dated = read || tail.words ? leadingPeriod(text.slice(tail.length), now) : undefined;
    if (dated) Object.assign(tail, { period: dated.period, length: tail.length + dated.length });
    const about = ABOUT_IT.exec(text.slice(tail.length));
    if (!about) return tail;
    tail.words += ` ${about[1] ?? about[2]}`;
    tail.length += about[0].trimEnd().length;
  }
}

function englishMentions(text: string, now: Date): Mention[] {
  return [...text.matchAll(PHRASE)].flatMap(
    ({ index, 0: head, 1: article = "", 2: before = "", 3: noun = "", 4: plural }) => {
      // In "the paper on page 3" and "what is the paper about", what follows is the question.
      const after = text.slice(index + head.length);
      const isAside = /^this$/i.test(article) || /^ (?:on|from) (?:page|p\.|table|fig)/i.test(after);
      const tail = isAside ? { words: "", length: 0 } : readTail(after, now);
      const span = text.slice(index, index + head.length + tail.length);
      const possessive = takePeriod(`${article} ${before}`.replace(/^(?!this )\w* /i, "").replace(/['’]s\b/, ""), now);
      const dated = /['’]s\b/.test(before) ? possessive : undefined;
      const period = tail.period ?? dated?.period;
      const latest = tail.latest || (!period && /\b(?:last|latest|most recent)\b/i.test(before));
      const isPaper = /^(?:paper|article|preprint|pdf|thesis)$/i.test(noun);
      const isPointed = /^that$/i.test(article) && before !== "";
      const isTheOne = /^one$/i.test(noun) && before === "" && tail.words !== "";
      // "The accuracy in the paper on CIFAR-10" may be of the paper in focus.
      const mayBeThis = before === "" && /^the$/i.test(article) && /\bin $/i.test(text.slice(0, index));
      // And "the sampled papers" may be its data.
      const mayBeData = Boolean(plural) && /^the$/i.test(article) && !/\band\b/.test(before);
      const firm = period !== undefined || isPointed || isTheOne || (isPaper && !mayBeThis && !mayBeData);
      // "Does the method work?" and "the best one" name no paper.
      if (!firm && /^(?:one|work|report)$/i.test(noun) && article !== "") return [];
      const lead = dated?.rest ?? before;
      // "The BERT and RoBERTa papers" are two.
      const each = plural ? lead.split(/,? and |, /) : [lead];
      return each
        .map((words) => `${words} ${tail.words}`.replace(VAGUE, " ").replace(/\s+/g, " ").trim())
        .filter((words) => words !== "" || period || (latest && isPaper))
        .map((words) => ({ span, words, period, latest, firm, plural: Boolean(plural) && each.length === 1 }));
    },
  );
}

function chineseMentions(text: string, now: Date): Mention[] {
  return [...text.matchAll(HAN_PHRASE)].flatMap(([span, ...groups]) => {
    const title = groups.at(-1);
    if (title) return [{ span, words: title, firm: true }];
    // What stands before "这篇" is the question, not the paper.
    const isThis = span.includes("这篇");
    const said = groups.slice(isThis ? 1 : 0).join(" ");
    const dated = takePeriod(said, now);
    const words = (dated?.rest ?? said).replace(HAN_FILLER, " ").replace(/\s+/g, " ").trim();
    const latest = /刚|上次/.test(said);
    const pointer = isThis ? span.slice(span.indexOf("这篇")) : span;
    return words || dated || latest ? [{ span: pointer, words, period: dated?.period, latest, firm: true }] : [];
  });
}

export function mentionsIn(question: string, now: Date): Mention[] {
  const text = question.slice(0, LONGEST_QUESTION);
  const phrases = [...englishMentions(text, now), ...chineseMentions(text, now)];
  const cited = [...text.matchAll(CITED)]
    .map(([span, ...groups]) => ({ span, words: groups.join(" ").replace(VAGUE, " ").trim() }))
    .filter(({ span }) => !phrases.some((phrase) => phrase.span.includes(span.split(" ")[0] ?? span)));
  return [...phrases, ...cited];
}

const THE_LIBRARY =
  /\b(?:which|what|any|other) (?:of (?:my|our|the) )?papers?\b|\b(?:in|across|from) (?:all )?(?:of )?(?:my|our|the) (?:whole )?(?:library|shelf|papers)\b|\b(?:my|our|all(?: the)?) papers\b(?! (?:on|about|by|from))|(?:哪些|哪篇|哪几篇|有没有|所有|其他)的?(?:论文|文章)|(?:文库|书架)[里中上]?/i;
const ONE_PAPER = /\b(?:this|that|the) (?:paper|article|preprint|study|one)\b|[这那]篇|本文|该文/i;

export const asksLibrary = (question: string): boolean => THE_LIBRARY.test(question);
export const withoutLibrary = (question: string): string => question.replace(THE_LIBRARY, " ");
export const meansOnePaper = (question: string): boolean => ONE_PAPER.test(question);

/** The arXiv ids, DOIs and links of a question, as they stand there. */
export function identifiersIn(question: string): string[] {
  return question.split(/[\s，？]+/).filter((word) => /\d/.test(word) && findPaperRefs(word).length > 0);
}
