import type { Passage, Source } from "../../citations/citation.ts";
import type { Scope } from "../../library/scope.ts";
import { listPapers, papersByKey } from "../../library/shelf.ts";
import { runStep } from "../../monitoring/steps.ts";
import type { Services } from "../../services.ts";
import { passagesOf } from "../passages.ts";
import { rankPassages, type Search } from "../search.ts";
import { queueEmbedding } from "./background.ts";
import { type Candidate, findCandidates } from "./candidates.ts";
import { indexWords } from "./index-words.ts";
import { type Hit, type Opened, openHits } from "./open-hits.ts";
import { filesInReach, forgetReach } from "./reach.ts";
import { embedderKey, passageKey } from "./rows.ts";
import { loadVectors } from "./vectors.ts";

export type { Hit };

const DEFAULT_LIMIT = 10;
/** How far down the lists by words and by meaning fusion looks, at the least. */
const FUSED = 50;
const RERANKED = 16;

export interface LibrarySearch extends Search {
  /** Only these papers: those in scope and, as with `papersByKey`, the asker's own public ones. */
  paperIds?: string[] | undefined;
  limit?: number | undefined;
  /** On unless false. */
  rerank?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

export interface Findings {
  hits: Hit[];
  /** How many papers had their text searched. */
  papersSearched: number;
}

async function reranked(
  { encoders }: Services,
  hits: Opened["hits"],
  search: LibrarySearch,
  queryVector?: Float32Array,
): Promise<Hit[]> {
  const options = { signal: search.signal, queryVector };
  const ranked = await rankPassages(encoders, hits.slice(0, RERANKED), search, options);
  const unranked = new Map(hits.map((hit) => [hit.passage, hit]));
  const first = ranked.flatMap(({ passage, relevance }) => {
    const hit = unranked.get(passage);
    if (!hit || relevance === undefined) return [];
    unranked.delete(passage);
    return [{ ...hit, relevance }];
  });
  // The scores stay in order, whatever the reranker's scale.
  return [...first, ...unranked.values()].map((hit, rank) => ({ ...hit, score: hits[rank]?.score ?? 0 }));
}

async function find(
  services: Services,
  scope: Scope,
  search: LibrarySearch,
  oneAPaper: boolean,
  isRetry = false,
): Promise<Findings> {
  const { db, encoders } = services;
  const { paperIds, limit = DEFAULT_LIMIT, signal } = search;
  const paperOf = await filesInReach(db, scope, paperIds);
  if (paperOf.size === 0 || search.text.trim() === "") return { hits: [], papersSearched: 0 };
  const willRerank = search.rerank !== false && (await encoders.reranker()) !== undefined;
  const wanted = { count: Math.max(FUSED, limit * 2), oneAFile: oneAPaper };
  const { candidates, queryVector, unsearched } = await findCandidates(services, [...paperOf.keys()], search, wanted);
  signal?.throwIfAborted();

  const paperOfMatch = ({ fileId }: Candidate): string => paperOf.get(fileId) ?? "";
  const eligible = oneAPaper
    ? [...Map.groupBy(candidates, paperOfMatch).values()].flatMap((own) => own.slice(0, 1))
    : candidates;
  const chosen = eligible.slice(0, willRerank ? Math.max(limit, RERANKED) : limit);
  const ids = [...new Set(chosen.map(paperOfMatch))];
  const shelves = await (paperIds ? papersByKey(db, scope, ids) : listPapers(db, scope, { paperId: { $in: ids } }));
  const { hits, stale } = await openHits(services, shelves, chosen);
  // A file has been removed or parsed anew.
  if (hits.length < chosen.length && !isRetry) {
    forgetReach(db, scope);
    await Promise.all(stale.map((fileId) => indexFile(services, fileId, { signal })));
    return find(services, scope, search, oneAPaper, true);
  }
  for (const fileId of unsearched) paperOf.delete(fileId);
  const ordered = willRerank ? await reranked(services, hits, search, queryVector) : hits;
  return { hits: ordered.slice(0, limit), papersSearched: new Set(paperOf.values()).size };
}

function retrieve(services: Services, scope: Scope, search: LibrarySearch, oneAPaper: boolean): Promise<Findings> {
  return runStep("retrieve", { route: "library" }, () => find(services, scope, search, oneAPaper));
}

/** As `searchLibrary`, and says how much was searched. */
export function searchAndCount(services: Services, scope: Scope, search: LibrarySearch): Promise<Findings> {
  return retrieve(services, scope, search, false);
}

/** The passages in scope that match, best first. */
export async function searchLibrary(services: Services, scope: Scope, search: LibrarySearch): Promise<Hit[]> {
  return (await retrieve(services, scope, search, false)).hits;
}

/** The papers in scope that match, best first, each with its best passage. It is not reranked. */
export async function searchPapers(services: Services, scope: Scope, text: string, limit: number): Promise<Hit[]> {
  return (await retrieve(services, scope, { text, limit, rerank: false }, true)).hits;
}

/** Makes a held file searchable by its words now, and by meaning later. Call it again when its parse has changed. */
export async function indexFile(services: Services, fileId: string, { signal }: Pick<LibrarySearch, "signal"> = {}) {
  await indexWords(services, fileId, signal);
  await queueEmbedding(services);
}

/** The vectors that the current embedder has already made for `passagesOf(source)`. Some or all may be missing. */
export async function storedVectors(services: Services, source: Source): Promise<Map<Passage, Float32Array>> {
  const embedder = await services.encoders.embedder({ background: false });
  if (!embedder) return new Map();
  const stored = await loadVectors(services.db, source.fileId, embedderKey(embedder.id));
  const passages = passagesOf(source);
  const vectors = new Map<Passage, Float32Array>();
  for (const passage of passages) {
    const vector = stored.get(passageKey(passage));
    if (vector) vectors.set(passage, vector);
  }
  if (vectors.size < passages.length) await queueEmbedding(services);
  return vectors;
}
