/** What can honestly be said of an article with no model. */
import type { Citation, Source } from "../../citations/citation.ts";
import { citeSpan } from "../../citations/cite.ts";
import { passagesOf } from "../../retrieval/passages.ts";
import { hasChinese, termsOf } from "../../retrieval/terms.ts";
import { type Sentence, sentencesIn } from "../grounding/extracts.ts";
import { sentencePicker } from "../grounding/topic-extracts.ts";
import { type Entry, TOP_RELEVANCE } from "./store.ts";

const MOST_KEYWORDS = 5;
const OPENING_CHARACTERS = 2000;
const OPENING_PASSAGES = 8;
const TITLE_WEIGHT = 2;
const PRINTED_KEYWORDS = /(?:^|\n|\. )(?:key ?words?|index terms|关\s*键\s*[词字])\s*[:：—–.-]\s*([^\n]+)/i;
/** Words of criteria and of abstracts that name no subject. */
const EMPTY_TERMS = new Set(
  termsOf(`article paper study work research include exclude topic develop development since relevant report present
  propose show use new result method approach based find analysis two first however 研究 文章 论文 本文 关于 以来 纳入 排除`),
);

const subjectTerms = (text: string): string[] =>
  termsOf(text).filter((term) => !EMPTY_TERMS.has(term) && !/^\d/.test(term));
const cite = ({ passage, start, end }: Sentence): Citation => citeSpan(passage, start, end);

export function openingOf(source: Source): string {
  const prose = source.document.sections.flatMap(({ paragraphs }) => paragraphs.map(({ text }) => text));
  return (source.document.abstract || prose.join(" ")).slice(0, OPENING_CHARACTERS).toWellFormed();
}

/** The authors' own keywords, or else the words that the title and the opening repeat. */
function keywordsOf(source: Source): string[] {
  const opening = passagesOf(source).slice(0, OPENING_PASSAGES);
  const printed = opening
    .map(({ section, text }) => PRINTED_KEYWORDS.exec(text)?.[1] ?? PRINTED_KEYWORDS.exec(`${section}: ${text}`)?.[1])
    .find(Boolean);
  const given = printed?.split(/[,;，；、·•]|\.(?:\s|$)/).map((word) => word.trim()) ?? [];
  if (given.length > 1) return given.filter((word) => word && word.length <= 60).slice(0, MOST_KEYWORDS);
  const text = `${`${source.title}. `.repeat(TITLE_WEIGHT)}${openingOf(source)}`;
  const words = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)]
    .map(({ segment }) => (/^\p{Lu}\p{Ll}+$/u.test(segment) ? segment.toLowerCase() : segment))
    .filter((word) => word.length >= (hasChinese(word) ? 2 : 3) && subjectTerms(word).length > 0);
  return [...Map.groupBy(words, (word) => termsOf(word).join()).values()]
    .filter(({ length }) => length > 1)
    .sort((a, b) => b.length - a.length)
    .flatMap(([word]) => word ?? [])
    .slice(0, MOST_KEYWORDS);
}

export const sharedTerms = (wanted: string, text: string): number =>
  new Set(subjectTerms(wanted)).intersection(new Set(termsOf(text))).size;

/** How much of `wanted` a text has, from 0 to 1. */
export const shareOfTerms = (wanted: string, text: string): number =>
  sharedTerms(wanted, text) / Math.max(1, new Set(subjectTerms(wanted)).size);

export function entryByWords(source: Source, criteria: string): Entry {
  const wanted = new Set(subjectTerms(criteria));
  const matches = ({ terms }: Sentence): number => terms.intersection(wanted).size;
  const [best] = passagesOf(source)
    .filter(({ kind }) => kind === "text")
    .slice(0, OPENING_PASSAGES)
    .flatMap(sentencesIn)
    .sort((a, b) => matches(b) - matches(a));
  const keywords = keywordsOf(source);
  const share = shareOfTerms(criteria, [source.title, openingOf(source), ...keywords].join(" "));
  const citation = best && cite(best);
  return { by: "words", topic: "", keywords, relevance: Math.round(TOP_RELEVANCE * share), citation, findings: [] };
}

/** The article's own sentences on what it set out to do and what came of it. */
export function findingsByWords(source: Source, criteria: string): Citation[] {
  const passages = passagesOf(source);
  if (passages.length === 0) return [];
  const picker = sentencePicker(passages, criteria);
  const picked = [...picker.pick("aim", 1), ...picker.pick("outcome", 1)];
  return [...picked, ...picker.lead(2 - picked.length)].map(cite);
}
