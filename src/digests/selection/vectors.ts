import type { Binary } from "mongodb";
import type { Embedder } from "../../models/encoder.ts";
import { binaryOf, bufferOf } from "../../retrieval/index/rows.ts";
import type { Services } from "../../services.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import { withLease } from "../../storage/lease.ts";

export type Store = Pick<Services, "db" | "settings">;

interface VectorRow {
  /** Made from the embedder's id and the text. */
  _id: string;
  embedder: string;
  vector: Binary;
  expiresAt: Date;
}

const digestVectors = defineCollection<VectorRow>("digestVectors", [EXPIRY_INDEX]);

const KEPT_DAYS = 60;
const BATCH = 64;

/** The vectors of public papers' texts. Each is made once, whichever subscription or process wants it first. */
export async function paperVectors({ db, settings }: Store, model: Embedder, texts: string[], signal?: AbortSignal) {
  const textOf = new Map(texts.map((text) => [fingerprint(model.id, text), text]));
  const found = new Map<string | undefined, Float32Array>();
  async function stillMissing(ids: string[]): Promise<string[]> {
    for await (const row of digestVectors(db).find({ _id: { $in: ids } })) {
      found.set(textOf.get(row._id), new Float32Array(bufferOf(row.vector)));
    }
    return ids.filter((id) => !found.has(textOf.get(id)));
  }
  async function embed(ids: string[]): Promise<void> {
    const batch = ids.map((id) => textOf.get(id) ?? "");
    const made = await model.embed(batch, "passage", { background: true, ...(signal && { signal }) });
    const writes = made.map((vector, at) => {
      found.set(batch[at], vector);
      const row = {
        embedder: model.id,
        vector: binaryOf(Float32Array.from(vector).buffer),
        expiresAt: inDays(KEPT_DAYS),
      };
      return { updateOne: { filter: { _id: ids[at] ?? "" }, update: { $set: row }, upsert: true } };
    });
    await digestVectors(db).bulkWrite(writes);
  }
  const missing = await stillMissing([...textOf.keys()]);
  const lease = { key: `digest-vectors ${model.id}`, leaseMs: settings.CARREL_LEASE_MS, ...(signal && { signal }) };
  for (let start = 0; start < missing.length; start += BATCH) {
    await withLease(db, lease, async () => {
      const ids = await stillMissing(missing.slice(start, start + BATCH));
      if (ids.length > 0) await embed(ids);
    });
  }
  return texts.map((text) => found.get(text));
}
