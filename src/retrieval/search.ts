import type { Passage } from "../citations/citation.ts";
import { indexTerms, type Query } from "./bm25.ts";
import { termsOf } from "./terms.ts";

/** Words from earlier turns steer a search, but must not outweigh the question's own. */
const BACKGROUND_WEIGHT = 0.35;
/** Each further passage of one paper counts a little less, so that a long paper does not crowd out the others. */
const SAME_PAPER_DECAY = 0.9;

const knownTerms = new WeakMap<Passage, string[]>();

export function passageTerms(passage: Passage): string[] {
  const terms = knownTerms.get(passage) ?? termsOf(`${passage.label ?? passage.section} ${passage.text}`);
  knownTerms.set(passage, terms);
  return terms;
}

export interface Search {
  text: string;
  /** What was said before, when the text leans on it. */
  background?: string;
}

function queryOf({ text, background = "" }: Search): Query {
  return new Map([
    ...termsOf(background).map((term) => [term, BACKGROUND_WEIGHT] as const),
    ...termsOf(text).map((term) => [term, 1] as const),
  ]);
}

/** The passages that match, best first. All retrieval goes through here. */
export async function searchPassages(passages: readonly Passage[], search: Search): Promise<Passage[]> {
  const scores = indexTerms(passages.map(passageTerms)).scores(queryOf(search));
  const hits = passages
    .map((passage, index) => ({ passage, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  return [...Map.groupBy(hits, ({ passage }) => passage.source.paperId).values()]
    .flatMap((own) => own.map(({ passage, score }, rank) => ({ passage, score: score * SAME_PAPER_DECAY ** rank })))
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage);
}
