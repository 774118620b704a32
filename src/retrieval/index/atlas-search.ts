import { type Db, type Document, MongoServerError } from "mongodb";
import type { Services } from "../../services.ts";
import { vectorIndexFor } from "./atlas-index.ts";
import type { Wanted } from "./best.ts";
import { rowCache } from "./row-cache.ts";
import { fileVectors, type Match, passageVectors, type VectorsRow } from "./rows.ts";

/** Below this many passages, Atlas advises an exact search. */
const FEW_PASSAGES = 10_000;
const CANDIDATES_A_RESULT = 20;
const MOST_RESULTS = 500;
/** While files keep coming, the very latest is never there yet, so older ones are tried too. */
const PROBE_STEPS_MS = [0, 10_000, 60_000, 600_000];
const SUMMARY_CACHE_BYTES = 64 * 2 ** 20;

type Store = Pick<Services, "db" | "log">;
type Summary = Omit<VectorsRow, "codes">;

export interface VectorQuery {
  embedder: string;
  vector: Float32Array;
}

/** For each index, the last file that it is known to have. */
const lastSeen = new WeakMap<Db, Map<string, Summary>>();

function vectorSearch(db: Db, { vector }: VectorQuery, options: Document): Promise<Pick<Match, "fileId" | "key">[]> {
  const stage = { index: vectorIndexFor(vector.length).name, path: "vector", queryVector: [...vector], ...options };
  return passageVectors(db)
    .aggregate<Match>([{ $vectorSearch: stage }, { $project: { _id: 0, fileId: 1, key: 1 } }])
    .toArray();
}

async function summariesOf(db: Db, fileIds: string[], { embedder, vector }: VectorQuery): Promise<Summary[]> {
  const cache = rowCache<Summary>(db, "summaries", {
    collection: fileVectors(db).collectionName,
    mostBytes: SUMMARY_CACHE_BYTES,
    async load(ids) {
      const rows = await fileVectors(db)
        .find({ _id: { $in: ids } }, { projection: { codes: 0 } })
        .toArray();
      return new Map(rows.map((row) => [row._id, { stamp: row.stamp, bytes: 0, value: row }]));
    },
  });
  const summaries: Summary[] = [];
  await cache.refresh();
  await cache.forEach(fileIds, (row) => {
    if (row.embedder === embedder && row.dimensions === vector.length) summaries.push(row);
  });
  return summaries;
}

const isCoveredBy = (last: Summary | undefined, file: Summary): boolean =>
  last !== undefined && (file.changedAt < last.changedAt || file.stamp === last.stamp);

/** Files are embedded one after another, and Atlas follows writes in order, so one seal vouches for all before it. */
async function latestSeen(db: Db, query: VectorQuery, unseen: Summary[]): Promise<Summary | undefined> {
  const newestFirst = unseen.toSorted((a, b) => b.changedAt.getTime() - a.changedAt.getTime());
  const newest = newestFirst[0]?.changedAt.getTime() ?? 0;
  const probes = PROBE_STEPS_MS.map((step) => newestFirst.find((file) => file.changedAt.getTime() <= newest - step));
  for (const file of new Set(probes)) {
    if (!file) continue;
    const filter = { fileId: { $eq: file._id }, seal: { $eq: file.stamp } };
    if ((await vectorSearch(db, query, { filter, exact: true, limit: 1 })).length > 0) return file;
  }
  return undefined;
}

export interface AtlasShortlist {
  found: Pick<Match, "fileId" | "key">[];
  /** The files that Atlas did not search: it lags behind them, or its index is building, missing or failing. */
  rest: string[];
}

export async function askAtlas(
  store: Store,
  fileIds: string[],
  query: VectorQuery,
  wanted: Wanted,
): Promise<AtlasShortlist> {
  const { db, log } = store;
  const { name } = vectorIndexFor(query.vector.length);
  const seen = lastSeen.get(db) ?? new Map<string, Summary>();
  lastSeen.set(db, seen);
  const files = await summariesOf(db, fileIds, query);
  try {
    const unseen = files.filter((file) => !isCoveredBy(seen.get(name), file));
    const last = (await latestSeen(db, query, unseen)) ?? seen.get(name);
    const covered = files.filter((file) => isCoveredBy(last, file));
    if (!last || covered.length === 0) return { found: [], rest: fileIds };
    seen.set(name, last);
    const ids = new Set(covered.map(({ _id }) => _id));
    const limit = wanted.oneAFile ? MOST_RESULTS : Math.min(wanted.count, MOST_RESULTS);
    const isFew = covered.reduce((sum, { passages }) => sum + passages, 0) < FEW_PASSAGES;
    const found = await vectorSearch(db, query, {
      filter: { embedder: { $eq: query.embedder }, fileId: { $in: [...ids] } },
      limit,
      ...(isFew ? { exact: true } : { numCandidates: limit * CANDIDATES_A_RESULT }),
    });
    // These files have vectors, so nothing at all is how Atlas says that the index has gone.
    if (found.length > 0) return { found, rest: fileIds.filter((fileId) => !ids.has(fileId)) };
  } catch (error) {
    if (!(error instanceof MongoServerError)) throw error;
    log.warn({ err: error, recovery: "exact search" }, "Atlas could not search");
  }
  seen.delete(name);
  return { found: [], rest: fileIds };
}
