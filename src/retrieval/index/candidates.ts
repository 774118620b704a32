import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { CarrelError } from "../../errors.ts";
import type { Services } from "../../services.ts";
import { BACKGROUND } from "../../storage/queue.ts";
import type { Query } from "../bm25.ts";
import { queryText, type Search } from "../search.ts";
import { termsOf } from "../terms.ts";
import type { VectorQuery } from "./atlas-search.ts";
import { catchUpNowAndThen, queueCatchUp } from "./background.ts";
import { bestFirst, type Wanted } from "./best.ts";
import { matchMeaning, type Near } from "./by-meaning.ts";
import { matchWords, termsCache } from "./by-words.ts";
import { indexWords } from "./index-words.ts";
import { embedderKey, type Match } from "./rows.ts";

const BACKGROUND_WEIGHT = 0.35;
/** Reciprocal rank fusion's usual constant. */
const FUSION_OFFSET = 60;
/** A library from before there was an index is done in the background, but so many files at once. */
const MOST_INDEXED_AT_ONCE = 200;
/** Something is always nearest, but below this cosine it is unrelated. */
const LEAST_SIMILARITY = 0.2;
const LONGEST_WAIT_FOR_VECTORS_MS = 10_000;

export interface Candidate extends Match {
  matchesWords: boolean;
  similarity?: number;
  vector?: Float32Array;
}

export interface Candidates {
  candidates: Candidate[];
  queryVector: Float32Array | undefined;
  /** The files whose words are not indexed yet. */
  unsearched: string[];
}

type Asked = Search & { signal?: AbortSignal | undefined };

function queryOf({ text, background = "" }: Search): Query {
  return new Map([
    ...termsOf(background).map((term) => [term, BACKGROUND_WEIGHT] as const),
    ...termsOf(text).map((term) => [term, 1] as const),
  ]);
}

/** A model that fails leaves the search to words. */
async function vectorOf({ encoders, log }: Services, asked: Asked): Promise<VectorQuery | undefined> {
  const { signal } = asked;
  try {
    const embedder = await encoders.embedder({ background: false });
    const [vector] = (await embedder?.embed([queryText(asked)], "query", { signal })) ?? [];
    return embedder && vector && { embedder: embedderKey(embedder.id), vector };
  } catch (error) {
    if (signal?.aborted || !(error instanceof CarrelError)) throw error;
    log.warn({ err: error, recovery: "search by words" }, "a search could not be embedded");
    return undefined;
  }
}

async function byWords(services: Services, fileIds: string[], asked: Asked, wanted: Wanted) {
  const cache = termsCache(services);
  await cache.refresh();
  const first = await matchWords(services, fileIds, queryOf(asked), wanted);
  if (first.unindexed.length === 0) return first;
  const now = first.unindexed.slice(0, MOST_INDEXED_AT_ONCE);
  await pLimit(4).map(now, (fileId) => indexWords(services, fileId, asked.signal));
  await Promise.all([queueCatchUp(services), cache.refresh()]);
  return matchWords(services, fileIds, queryOf(asked), wanted);
}

async function awaitEmbedding({ queue }: Services, signal: AbortSignal | undefined): Promise<void> {
  const deadline = Date.now() + LONGEST_WAIT_FOR_VECTORS_MS;
  while (Date.now() < deadline && (await queue.countOpen([BACKGROUND])) > 0) await sleep(100, undefined, { signal });
}

/** With `oneAFile`, a file gains from both lists even where they chose different passages of it. */
function fuse(worded: Match[], near: Near["matches"], { oneAFile }: Wanted): Candidate[] {
  const idOf = ({ fileId, key }: Match): string => (oneAFile ? fileId : `${fileId} ${key}`);
  const share = (rank: number): number => 1 / (FUSION_OFFSET + rank);
  const fused = new Map<string, Candidate>(
    worded.map((match, rank) => [idOf(match), { ...match, score: share(rank), matchesWords: true }]),
  );
  near.forEach((match, rank) => {
    const other = fused.get(idOf(match));
    const own = { ...match, similarity: match.score, matchesWords: other !== undefined };
    const shown = other && other.key !== match.key && other.score >= share(rank) ? other : own;
    fused.set(idOf(match), { ...shown, score: (other?.score ?? 0) + share(rank) });
  });
  return [...fused.values()].sort((a, b) => b.score - a.score || +b.matchesWords - +a.matchesWords || bestFirst(a, b));
}

/** The best passages of these files by words and by meaning, fused. No file is opened. */
export async function findCandidates(
  services: Services,
  fileIds: string[],
  asked: Asked,
  wanted: Wanted,
): Promise<Candidates> {
  const embedding = vectorOf(services, asked);
  const byMeaning = async (): Promise<Near> => {
    const query = await embedding;
    if (!query) return { matches: [], unembedded: [] };
    const { matches, unembedded } = await matchMeaning(services, fileIds, query, wanted);
    return { matches: matches.filter(({ score }) => score >= LEAST_SIMILARITY), unembedded };
  };
  let [worded, near] = await Promise.all([
    byWords(services, fileIds, asked, wanted),
    byMeaning(),
    catchUpNowAndThen(services),
  ]);
  // With nothing to show, waiting delays no result, and spares a false "not found" in another language.
  if (worded.matches.length === 0 && near.matches.length === 0 && near.unembedded.length > 0) {
    await awaitEmbedding(services, asked.signal);
    near = await byMeaning();
  }
  const candidates = fuse(worded.matches, near.matches, wanted);
  return { candidates, queryVector: (await embedding)?.vector, unsearched: worded.unindexed };
}
