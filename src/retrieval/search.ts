import type { Passage } from "../citations/citation.ts";
import { CarrelError } from "../errors.ts";
import type { Encoders } from "../models/encoder.ts";
import { dot } from "../models/encoders/vectors.ts";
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

/** The passages that share words with the search, best first. It needs no model. */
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

export interface Candidate {
  passage: Passage;
  /** The current embedder's vector of `embeddingText(passage)`, where one is stored. */
  vector?: Float32Array | undefined;
}

export interface RankOptions {
  signal?: AbortSignal | undefined;
  /** The search's own vector, when the caller has made it already. */
  queryVector?: Float32Array | undefined;
  /** How many of the first passages the reranker reads. 0 leaves it out. */
  rerank?: number;
}

export interface Ranked {
  passage: Passage;
  /** Comparable only within one ranking. */
  score: number;
  /** Whether it shares a word with the search. */
  matchesWords: boolean;
  /** The cosine between it and the search, where both have a vector. */
  similarity?: number;
  /** The reranker's score, where it read this passage. */
  relevance?: number;
}

/** What is embedded of a passage, and what the reranker reads. */
export function embeddingText({ label, section, text }: Pick<Passage, "label" | "section" | "text">): string {
  return `${label ?? section}: ${text}`;
}

/**
 * BM25 and vectors, fused, then reranked, best first. A candidate with no vector and no word of the search may be left
 * out. No passage is sent to a remote embedder, and a model that fails leaves the ranking to the others.
 */
export async function rankPassages(
  encoders: Encoders,
  candidates: readonly Candidate[],
  search: Search,
  { signal, queryVector }: RankOptions = {},
): Promise<Ranked[]> {
  const embedder = !queryVector && candidates.some(({ vector }) => vector) ? await encoders.embedder() : undefined;
  const [query = queryVector] =
    (await embedder?.embed([search.text], "query", { signal }).catch((error: unknown) => {
      if (!(error instanceof CarrelError)) throw error;
    })) ?? [];
  const byWords = await searchPassages(
    candidates.map(({ passage }) => passage),
    search,
  );
  const byMeaning = candidates
    .flatMap(({ passage, vector }) => (vector && query ? [{ passage, similarity: dot(vector, query) }] : []))
    .sort((a, b) => b.similarity - a.similarity);
  const fused = new Map<Passage, Ranked>(
    byWords.map((passage, rank) => [passage, { passage, score: 1 / (60 + rank), matchesWords: true }]),
  );
  byMeaning.forEach(({ passage, similarity }, rank) => {
    const { score = 0, matchesWords = false } = fused.get(passage) ?? {};
    fused.set(passage, { passage, similarity, matchesWords, score: score + 1 / (60 + rank) });
  });
  return [...fused.values()].sort((a, b) => b.score - a.score);
}
