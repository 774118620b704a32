import { citeSpan } from "../../citations/check.ts";
import type { Claim, Passage } from "../../citations/citation.ts";
import { pageAt } from "../../documents/document.ts";
import { sentencesOf, type TextSpan } from "../../retrieval/sentences.ts";
import { countWords, hasChinese, overlap, termsOf } from "../../retrieval/terms.ts";
import { type SectionKind, sectionKindOf } from "./section-kinds.ts";

/** A sentence of a paper that could be shown by itself. */
export interface Sentence extends TextSpan {
  passage: Passage;
  text: string;
  page: number;
  terms: Set<string>;
  section: SectionKind;
  /** From 0 to 1: how badly it reads away from its place. */
  awkwardness: number;
}

const SAME_CONTENT = 0.6;
const BOILERPLATE =
  /©|copyright|all rights reserved|creative commons|permission to (?:make|copy)|open[- ]access article|corresponding author|e-?mail|\S@\S|\bdoi\b|^key ?words|^index terms|^received\b|we (?:would like to )?thank|was (?:supported|funded) (?:in part )?by|关键词|收稿日期|基金项目|中图法?分类|\uFFFD|(?:\. ?){5}/i;
const SIGNPOST =
  /\b(?:sections?|chapters?|appendix) [\dA-Z]|\b(?:next|following|previous|this|last) (?:sub)?(?:section|chapter)|(?:rest|remainder) of (?:the|this)|as follows|\bwe (?:start|begin|now|next|will|turn|first (?:describe|present))\b|^(?:Below|Next)\b|本[节章]|\b(?:above|below)[.,)]|第\s*\d+\s*[节章]|如下/i;
const LEANS_BACK =
  /^(?:(?:This|These|That|Those|Such)\b(?! (?:paper|article|study|work|thesis|report|memo))|It\b|Its\b|They\b|Their\b|He\b|Here\b(?!,? we)|Then\b|Thus\b|Hence\b|Therefore\b|So\b|Also\b|And\b|But\b|Again\b|Instead\b|Otherwise\b|Similarly\b|Second|Third|For (?:example|instance)|In (?:this case|other words|contrast)|The (?:latter|former|second|other)|To this end|To (?:address|do|solve|achieve) this,|(?:However|Yet), (?:this|these|it|they)\b|In such|Furthermore|Moreover|In addition|Note that|而|其中|这|该|因此|例如|其次)/;
const POINTS_AWAY =
  /\b(?:Fig(?:ure|s?\.)|Table|Eq(?:uation|s?\.)|Theorem|Lemma|Algorithm)\s*\(?\d|[图表式]\s*[(（]?\d/i;

function isWhole(text: string): boolean {
  const balanced = (text.match(/[(（[]/g)?.length ?? 0) === (text.match(/[)）\]]/g)?.length ?? 0);
  return (
    balanced &&
    /^["“‘(]?(?:[\p{Lu}\p{Lo}\d]|\p{Ll}+\p{Lu})/u.test(text) &&
    /[.?!。？！．]["”’)]?(?:\^\{[^}]*\})?$/.test(text)
  );
}

function awkwardnessOf(text: string, words: number): number {
  const symbols = (text.match(/[^\p{L}\p{N}\s.,;:%()'’“”"，。、；：（）．-]/gu)?.length ?? 0) / text.length;
  const strays = (text.match(/(?<=\s)[b-zB-HJ-Z](?=\s)/g)?.length ?? 0) / words;
  const faults = [
    SIGNPOST.test(text) ? 0.6 : 0,
    LEANS_BACK.test(text) ? 0.35 : 0,
    POINTS_AWAY.test(text) ? 0.15 : 0,
    words > 45 ? 0.2 : 0,
    words < 10 ? 0.25 : 0,
    symbols * 6 + strays * 3,
  ];
  return Math.min(
    1,
    faults.reduce((sum, fault) => sum + fault),
  );
}

/** A passage's whole sentences that are long enough to be quotes, short enough to read, and about the work. */
export function sentencesIn(passage: Passage): Sentence[] {
  const section = sectionKindOf(passage);
  return sentencesOf(passage.text).flatMap((span) => {
    const lead = /^(?:[•▪◦∙·–-]\s*|abstract\s*[.:—–-]\s*|摘\s*要[\s:：]*)/i.exec(
      passage.text.slice(span.start, span.end),
    );
    const start = span.start + (lead?.[0].length ?? 0);
    const text = passage.text.slice(start, span.end);
    const words = countWords(text) / (hasChinese(text) ? 2 : 1);
    if (words < 6 || words > 70 || !isWhole(text) || BOILERPLATE.test(text)) return [];
    const [page, terms] = [pageAt(passage, start), new Set(termsOf(text))];
    return [{ passage, start, end: span.end, text, page, terms, section, awkwardness: awkwardnessOf(text, words) }];
  });
}

export function repeats(terms: ReadonlySet<string>, earlier: ReadonlySet<string>[]): boolean {
  return earlier.some((other) => overlap(terms, other) > SAME_CONTENT);
}

export function extractOf({ passage, start, end }: TextSpan & { passage: Passage }): Claim {
  const citation = citeSpan(passage, start, end);
  return { text: citation.quote, standing: "extract", citations: [citation] };
}
