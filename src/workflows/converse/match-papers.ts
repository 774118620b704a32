/** Finds papers by what people remember of them, from their records alone. */

import type { Shelved } from "../../library/shelf.ts";
import { hasChinese, termsOf } from "../../retrieval/terms.ts";
import { DAY_MS } from "../../storage/collections.ts";
import { keyTermsOf } from "../ask/question.ts";
import type { Mention } from "./mentions.ts";

/** What a word of the description is worth, by where it is found. */
const WORTH = { name: 1, withinName: 0.8, abstract: 0.55 };
const NICKNAME_BONUS = 0.5;
const FIRST_AUTHOR_BONUS = 0.25;
/** A paper has to fit this share of the description's words, and a rival has to come this close to it. */
const LEAST_SHARE = 0.66;
const RIVAL_MARGIN = 0.2;
const SHORTEST_WITHIN = 4;
const LONGEST_NICKNAME_WORDS = 3;
const SHORTEST_TITLE_WORDS = 4;
/** People misremember a date by a few days. */
const SLACK_MS = 4 * DAY_MS;

const plain = (text: string): string =>
  (
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join(" ");
const surnameOf = (author = ""): string =>
  (author.includes(",") ? author.split(",")[0] : author.split(" ").at(-1)) ?? "";

/** The start of a title before its colon, what the abstract calls the work, the title's initials, and files' names. */
function nicknamesOf({ title, paper, files }: Shelved): string[] {
  const head = /^(.+?)(?:[:：]|, an? | [-–—] )/.exec(title)?.[1] ?? "";
  const coined = /\b(?:called|named|dubbed|[Ww]e (?:introduce|present|propose|call)) (\w*[A-Z]\w*[A-Z\d][\w-]*)/.exec(
    paper.abstract ?? "",
  );
  const initials = title.match(/(?<![\w'])[A-Z](?=[a-z])/g)?.join("") ?? "";
  return [
    head.split(" ").length <= LONGEST_NICKNAME_WORDS ? head : "",
    coined?.[1] ?? "",
    initials.length > 2 ? initials : "",
    ...files.map(({ name = "" }) => name.replace(/\.pdf$/i, "")),
  ].filter((name) => name.length > 1);
}

function worthOf(shelved: Shelved, terms: string[]): number[] {
  const { title, paper, holdings } = shelved;
  const tags = holdings.flatMap((holding) => holding.tags ?? []);
  const names = [title, ...nicknamesOf(shelved), ...paper.authors, paper.year, paper.venue, ...tags].join(" ");
  const [lowerNames, lowerAbstract] = [names.toLowerCase(), paper.abstract?.toLowerCase() ?? ""];
  // Stemming thousands of records is slow, so only those that have a term's first letters are stemmed.
  const has = (text: string, term: string): boolean =>
    (text.includes(term.slice(0, 3)) || /[\u00c0-\u024f]/.test(text)) && termsOf(text).includes(term);
  return terms.map((term) => {
    if (has(lowerNames, term)) return WORTH.name;
    if (term.length >= SHORTEST_WITHIN && (title.match(/\w+[A-Z]\w+/g) ?? []).join(" ").toLowerCase().includes(term))
      return WORTH.withinName;
    return has(lowerAbstract, term) ? WORTH.abstract : 0;
  });
}

function byWords(library: Shelved[], words: string): Shelved[] {
  const terms = keyTermsOf(words);
  if (terms.length === 0) return library.filter(({ title }) => plain(title).includes(plain(words)));
  const rows = library.map((shelved) => ({ shelved, worth: worthOf(shelved, terms) }));
  // A Chinese word says nothing against a paper in English.
  const counts = terms.map((term, at) => !hasChinese(term) || rows.some(({ worth }) => worth[at]));
  const total = counts.filter(Boolean).length;
  const scored = rows
    .filter(({ worth }) => total > 0 && worth.filter(Boolean).length / total >= LEAST_SHARE)
    .map(({ shelved, worth }) => {
      const isNickname = nicknamesOf(shelved).some((name) => plain(name) === plain(words));
      const isFirstAuthor = termsOf(surnameOf(shelved.paper.authors[0])).some((term) => terms.includes(term));
      const bonus = Number(isNickname) * NICKNAME_BONUS + Number(isFirstAuthor) * FIRST_AUTHOR_BONUS;
      return { shelved, score: worth.reduce((sum, one) => sum + one) / total + bonus };
    })
    .sort((a, b) => b.score - a.score);
  return scored.filter(({ score }) => score > (scored[0]?.score ?? 0) - RIVAL_MARGIN).map(({ shelved }) => shelved);
}

export function readDuring(library: Shelved[], { period }: Pick<Mention, "period">, slackMs = 0): Shelved[] {
  const [from = 0, to = Number.POSITIVE_INFINITY] = [period?.from?.getTime(), period?.to?.getTime()];
  const isWithin = (at: Date): boolean => at.getTime() >= from - slackMs && at.getTime() < to + slackMs;
  return library.filter(({ holdings }) =>
    holdings.some(({ readAt, reads = [] }) => [readAt, ...reads.map(({ at }) => at)].some(isWithin)),
  );
}

/** The papers that fit a mention about equally well, the best first. `library` has the latest read first. */
export function papersFitting(library: Shelved[], mention: Mention): Shelved[] {
  const { words, latest } = mention;
  const among = (papers: Shelved[]): Shelved[] => (words ? byWords(papers, words) : papers);
  const exactly = among(readDuring(library, mention));
  const found = exactly.length > 0 || !mention.period ? exactly : among(readDuring(library, mention, SLACK_MS));
  return latest ? library.filter((shelved) => found.includes(shelved)).slice(0, 1) : found;
}

export interface Naming {
  /** As it stands in the question. */
  span: string;
  papers: Shelved[];
  /** The question is about it, as in "what does X use?", rather than only having the word. */
  isSubject: boolean;
  /** The name is not one that the paper's text uses for itself. */
  isLabel: boolean;
}

const BEFORE_SUBJECT = /(?:^|\b(?:does|did|do|is|was|has|in|of|for|about|summari[sz]e|explain) )$/i;

/** "Adam" and "CLIP" are words too, so they need their capitals. "DistilBERT" does not. */
function standsIn(question: string, name: string): RegExpExecArray | null {
  if (!question.toLowerCase().includes(name.toLowerCase())) return null;
  const isWord = /^(?:\p{Lu}+|\p{Lu}?[\p{Ll} ]+)$/u.test(name);
  if (isWord && !/\p{Lu}/u.test(name)) return null;
  return new RegExp(`(?<![\\w-])${RegExp.escape(name)}(?![\\w-])`, isWord ? "u" : "iu").exec(question);
}

/** The papers whose nickname, whole title or first author stands in a question. */
export function papersNamedIn(library: Shelved[], question: string): Naming[] {
  const found = library.flatMap((shelved) => {
    const { title, paper } = shelved;
    const isLong = title.split(" ").length >= SHORTEST_TITLE_WORDS;
    const surname = surnameOf(paper.authors[0]);
    return [...(isLong ? [title] : []), ...nicknamesOf(shelved), surname].flatMap((name) => {
      const match = name.length > 1 ? standsIn(question, name) : null;
      if (!match) return [];
      const before = question.slice(0, match.index);
      const isSubject = name === title || BEFORE_SUBJECT.test(before);
      if (name === surname && !/\b(?:does|did|to|by) $/i.test(before)) return [];
      return [{ span: match[0], shelved, isSubject, isLabel: name === title || name === surname }];
    });
  });
  const longest = found.filter(({ span }) => !found.some((other) => other.span !== span && other.span.includes(span)));
  return [...Map.groupBy(longest, ({ span }) => span)].map(([span, same]) => ({
    span,
    papers: [...new Set(same.map(({ shelved }) => shelved))],
    isSubject: same.some(({ isSubject }) => isSubject),
    isLabel: same.some(({ isLabel }) => isLabel),
  }));
}
