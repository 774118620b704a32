import type { Services } from "../../services.ts";
import { gainOf, type Query, rarityOf } from "../bm25.ts";
import { Best, type Wanted } from "./best.ts";
import { hashTerm, Postings } from "./postings.ts";
import { type RowCache, rowCache } from "./row-cache.ts";
import { bufferOf, fileTerms, type Match } from "./rows.ts";

/** Of CARREL_SEARCH_CACHE_MB. Vectors have the rest. */
export const TERMS_SHARE = 0.4;
/** A pasted page is searched by its rarest terms, which decide the order anyway. */
const MOST_TERMS = 32;

type Store = Pick<Services, "db" | "settings">;

export function termsCache({ db, settings }: Store): RowCache<Postings> {
  return rowCache(db, "terms", {
    collection: fileTerms(db).collectionName,
    mostBytes: settings.CARREL_SEARCH_CACHE_MB * TERMS_SHARE * 2 ** 20,
    async load(fileIds) {
      const rows = await fileTerms(db)
        .find({ _id: { $in: fileIds } }, { batchSize: fileIds.length + 1 })
        .toArray();
      return new Map(
        rows.map(({ _id, stamp, postings }) => [
          _id,
          { stamp, bytes: postings.length(), value: new Postings(bufferOf(postings)) },
        ]),
      );
    },
  });
}

export interface Worded {
  matches: Match[];
  unindexed: string[];
}

/** BM25 over these files alone, so that no one else's papers show in how rare a term is. */
export async function matchWords(store: Store, fileIds: string[], query: Query, wanted: Wanted): Promise<Worded> {
  const cache = termsCache(store);
  const terms = [...query].map(([term, weight]) => ({ hash: hashTerm(term), weight, found: 0 }));
  let passages = 0;
  let totalLength = 0;
  const unindexed = await cache.forEach(fileIds, (postings) => {
    passages += postings.keys.length;
    totalLength += postings.totalLength;
    for (const term of terms) term.found += postings.passagesWith(term.hash);
  });
  const telling = terms
    .filter(({ found }) => found > 0)
    .map(({ hash, weight, found }) => ({ hash, weight: weight * rarityOf(found, passages) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_TERMS);
  if (telling.length === 0) return { matches: [], unindexed };

  const perMeanLength = passages / totalLength;
  const best = new Best(wanted, Number.MIN_VALUE);
  let scores = new Float32Array(0);
  await cache.forEach(fileIds, (postings, fileId) => {
    const { keys, lengths } = postings;
    if (scores.length < keys.length) scores = new Float32Array(keys.length);
    scores.fill(0, 0, keys.length);
    for (const { hash, weight } of telling) {
      postings.forEachWith(hash, (at, count) => {
        scores[at] = (scores[at] ?? 0) + weight * gainOf(count, (lengths[at] ?? 0) * perMeanLength);
      });
    }
    best.offer(fileId, keys, scores);
  });
  return { matches: best.matches(), unindexed };
}
