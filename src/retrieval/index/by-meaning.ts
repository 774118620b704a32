import { dot } from "../../models/encoders/vectors.ts";
import type { Services } from "../../services.ts";
import { usesAtlas } from "./atlas-index.ts";
import { askAtlas, type VectorQuery } from "./atlas-search.ts";
import { Best, bestFirst, type Wanted } from "./best.ts";
import { TERMS_SHARE } from "./by-words.ts";
import { Codes, estimator } from "./codes.ts";
import { type Loaded, type RowCache, rowCache } from "./row-cache.ts";
import { bufferOf, fileVectors, type Match, passageVectors, vectorId } from "./rows.ts";
import { loadVectors } from "./vectors.ts";

/** Rounding can move a passage a few places, so more are scored exactly than are wanted. */
const SPARE = 30;

type Store = Pick<Services, "db" | "settings" | "log">;

function codesCache({ db, settings }: Store, { embedder, vector }: VectorQuery): RowCache<Codes> {
  return rowCache(db, `codes ${embedder} ${vector.length}`, {
    collection: fileVectors(db).collectionName,
    mostBytes: settings.CARREL_SEARCH_CACHE_MB * (1 - TERMS_SHARE) * 2 ** 20,
    async load(fileIds) {
      const filter = { _id: { $in: fileIds }, embedder, dimensions: vector.length };
      const loaded = new Map<string, Loaded<Codes>>();
      for await (const { _id, stamp, codes } of fileVectors(db).find(filter, { batchSize: fileIds.length + 1 })) {
        const value = codes ? new Codes(bufferOf(codes)) : Codes.of(await loadVectors(db, _id, embedder));
        loaded.set(_id, { stamp, bytes: value.buffer.byteLength, value });
      }
      return loaded;
    },
  });
}

async function scan(store: Store, fileIds: string[], query: VectorQuery, wanted: Wanted) {
  const best = new Best(wanted, Number.NEGATIVE_INFINITY);
  if (fileIds.length === 0) return { found: [], unembedded: [] };
  const cache = codesCache(store, query);
  const [estimate] = await Promise.all([estimator(query.vector), cache.refresh()]);
  const unembedded = await cache.forEach(fileIds, (codes, fileId) => best.offer(fileId, codes.keys, estimate(codes)));
  return { found: best.matches(), unembedded };
}

export interface Near {
  /** Each score is the cosine. */
  matches: (Match & { vector: Float32Array })[];
  /** The files that this embedder has not done. */
  unembedded: string[];
}

/** The passages of these files that are nearest to the query. Atlas or a scan shortlists; full vectors decide. */
export async function matchMeaning(store: Store, fileIds: string[], query: VectorQuery, wanted: Wanted): Promise<Near> {
  const longer = { ...wanted, count: wanted.count + SPARE };
  const atlas = (await usesAtlas(store)) ? await askAtlas(store, fileIds, query, longer) : undefined;
  const { found, unembedded } = await scan(store, atlas?.rest ?? fileIds, query, longer);
  const ids = [...(atlas?.found ?? []), ...found].map(({ fileId, key }) => vectorId(fileId, query.embedder, key));
  const rows = await passageVectors(store.db)
    .find({ _id: { $in: ids } }, { batchSize: ids.length + 1 })
    .toArray();
  const exact = rows
    .map(({ fileId, key, vector }) => ({ fileId, key, vector: vector.toFloat32Array() }))
    .map((match) => ({ ...match, score: dot(match.vector, query.vector) }))
    .sort(bestFirst);
  const kept = wanted.oneAFile
    ? [...Map.groupBy(exact, ({ fileId }) => fileId).values()].flatMap((own) => own.slice(0, 1))
    : exact;
  return { matches: kept.slice(0, wanted.count), unembedded };
}
