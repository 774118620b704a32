import type { Passage } from "../citations/citation.ts";
import { CarrelError } from "../errors.ts";
import type { Encoders, Reranker } from "../models/encoder.ts";
import { dot } from "../models/encoders/vectors.ts";
import { indexTerms, type Query } from "./bm25.ts";
import { hasChinese, termsOf } from "./terms.ts";

/** Words from earlier turns steer a search, but must not outweigh the question's own. */
const BACKGROUND_WEIGHT = 0.35;
/** Each further passage of one paper counts a little less, so that a long paper does not crowd out the others. */
const SAME_PAPER_DECAY = 0.9;

const BACKGROUND_CHARACTERS = 120;
/** Of a fused score, the part that comes from vectors. */
const MEANING_SHARE = 0.5;
const RERANKED = 16;
/** What a fused score of 1 adds to the reranker's log-odds. */
const FUSED_WORTH = 2;
/** These sections use a paper's words, but seldom of the paper's own work. */
const ASIDE = /(?:related|previous|prior) (?:work|research)|acknowledg|相关工作|致谢/i;
const ASIDE_COST = 1.5;
/** About two papers. */
const MOST_EMBEDDED_AT_ONCE = 160;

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

function wordScores(passages: readonly Passage[], search: Search): number[] {
  return indexTerms(passages.map(passageTerms)).scores(queryOf(search));
}

function bestFirst<Hit extends { passage: Passage; score: number }>(hits: Hit[]): Hit[] {
  const byScore = (first: Hit, second: Hit): number => second.score - first.score;
  const papers = [...Map.groupBy(hits.toSorted(byScore), ({ passage }) => passage.source.paperId).values()];
  return papers
    .flatMap((own) => own.map((hit, rank) => ({ ...hit, score: hit.score * SAME_PAPER_DECAY ** rank })))
    .sort(byScore);
}

/** The passages that share words with the search, best first. It needs no model. */
export async function searchPassages(passages: readonly Passage[], search: Search): Promise<Passage[]> {
  const scores = wordScores(passages, search);
  const hits = passages.map((passage, index) => ({ passage, score: scores[index] ?? 0 }));
  return bestFirst(hits.filter(({ score }) => score > 0)).map(({ passage }) => passage);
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

/** A reranker's score below this means that the text is off the subject. */
export const UNRELATED = -8;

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

/** What the models get of a search. They have no weights for words, so they get only the start of its background. */
export function queryText({ text, background = "" }: Search): string {
  return `${text} ${background.trim().slice(0, BACKGROUND_CHARACTERS)}`.trim();
}

/** A model that fails leaves the ranking to the others. */
export function doWithout(error: unknown): undefined {
  if (error instanceof CarrelError) return undefined;
  throw error;
}

async function similarities(
  encoders: Encoders,
  candidates: readonly Candidate[],
  search: Search,
  { signal, queryVector }: RankOptions,
): Promise<(number | undefined)[]> {
  // Across languages no word matches, so there the search cannot wait for the background to embed.
  const isAcross = ({ passage, vector }: Candidate): boolean =>
    !vector && hasChinese(passage.text) !== hasChinese(search.text);
  const across = candidates.filter(isAcross);
  const needed = across.length > candidates.length / 2 ? across.slice(0, MOST_EMBEDDED_AT_ONCE) : [];
  const needsModel = needed.length > 0 || (!queryVector && candidates.some(({ vector }) => vector));
  const embedder = needsModel ? await encoders.embedder({ background: false }) : undefined;
  const embed = (texts: string[], role: "query" | "passage") =>
    embedder?.embed(texts, role, { signal }).catch(doWithout);

  const query = queryVector ?? (await embed([queryText(search)], "query"))?.[0];
  if (!query) return [];
  const texts = needed.map(({ passage }) => embeddingText(passage));
  const made = embedder?.remote || texts.length === 0 ? [] : ((await embed(texts, "passage")) ?? []);
  return candidates.map((candidate) => {
    const vector = candidate.vector ?? made[needed.indexOf(candidate)];
    return vector?.length === query.length ? dot(vector, query) : undefined;
  });
}

/** From 0 for the worst to 1 for the best. One that is missing counts as average. */
function spread(values: (number | undefined)[]): (index: number) => number {
  const known = values.filter((value) => value !== undefined);
  if (known.length === 0) return () => 0;
  const [least, most] = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  const mean = known.reduce((sum, value) => sum + value) / known.length;
  return (index) => (most > least ? ((values[index] ?? mean) - least) / (most - least) : 1);
}

async function rerank(reranker: Reranker, pool: Ranked[], search: Search, signal: AbortSignal | undefined) {
  const texts = pool.map(({ passage }) => embeddingText(passage));
  const relevances = await reranker.score(queryText(search), texts, { signal }).catch(doWithout);
  return relevances?.flatMap((relevance, index) => {
    const hit = pool[index];
    if (!hit) return [];
    const isAside = ASIDE.test(hit.passage.section) && !ASIDE.test(search.text);
    return [{ ...hit, relevance, score: relevance + FUSED_WORTH * hit.score - (isAside ? ASIDE_COST : 0) }];
  });
}

/**
 * BM25 and vectors, fused, then reranked, best first. A candidate with no vector and no word of the search may be left
 * out. No passage is sent to a remote embedder, and a model that fails leaves the ranking to the others.
 */
export async function rankPassages(
  encoders: Encoders,
  candidates: readonly Candidate[],
  search: Search,
  options: RankOptions = {},
): Promise<Ranked[]> {
  const passages = candidates.map(({ passage }) => passage);
  const words = wordScores(passages, search);
  const mostWords = words.reduce((a, b) => Math.max(a, b), 0) || 1;
  const cosines = await similarities(encoders, candidates, search, options);
  const meaning = spread(cosines);
  const fused = passages.map((passage, index): Ranked => {
    const [own = 0, similarity] = [words[index], cosines[index]];
    const score = (1 - MEANING_SHARE) * (own / mostWords) + MEANING_SHARE * meaning(index);
    return { passage, score, matchesWords: own > 0, ...(similarity !== undefined && { similarity }) };
  });
  const unshared = new Map(fused.map((hit) => [hit.passage, hit]));
  const ordered = bestFirst(fused);
  const isFound = ({ matchesWords, similarity }: Ranked): boolean => matchesWords || similarity !== undefined;

  const { rerank: depth = RERANKED, signal } = options;
  const pool = ordered.slice(0, depth).flatMap(({ passage }) => unshared.get(passage) ?? []);
  const reranker = pool.length > 0 ? await encoders.reranker() : undefined;
  const read = reranker && (await rerank(reranker, pool, search, signal));
  if (!read) return ordered.filter(isFound);
  // As odds, above every fused score, so that the whole list stays in the order of its scores.
  const first = bestFirst(read.map((hit) => ({ ...hit, score: Math.exp(hit.score) })));
  return [...first.map((hit) => ({ ...hit, score: 1 + hit.score })), ...ordered.slice(depth).filter(isFound)];
}
