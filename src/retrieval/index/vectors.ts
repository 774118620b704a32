import { Binary, type Db } from "mongodb";
import { randomId } from "../../storage/keys.ts";
import { Codes } from "./codes.ts";
import { binaryOf, fileTerms, fileVectors, passageVectors, vectorId, vectorsOfFile } from "./rows.ts";

/** MongoDB's limit for a row is 16 MB. */
const MOST_CODE_BYTES = 12 * 2 ** 20;

/** What one embedder has made of a file so far, by passage key. */
export async function loadVectors(db: Db, fileId: string, embedder: string): Promise<Map<number, Float32Array>> {
  const rows = await passageVectors(db)
    .find({ ...vectorsOfFile(fileId), embedder })
    .toArray();
  return new Map(rows.map(({ key, vector }) => [key, vector.toFloat32Array()]));
}

export interface Embedded {
  fileId: string;
  key: number;
  vector: Float32Array;
}

/** Kept a few at a time, so that a process which exits soon still leaves the next one less to do. */
export async function saveVectors(db: Db, embedder: string, made: Embedded[]): Promise<void> {
  const writes = made.map(({ fileId, key, vector }) => ({
    replaceOne: {
      filter: { _id: vectorId(fileId, embedder, key) },
      replacement: { fileId, embedder, key, vector: Binary.fromFloat32Array(vector) },
      upsert: true,
    },
  }));
  if (writes.length > 0) await passageVectors(db).bulkWrite(writes);
}

export interface Finished {
  fileId: string;
  /** The stamp of the terms that were indexed when embedding began. */
  termsStamp: string;
  vectors: ReadonlyMap<number, Float32Array>;
}

/** Makes these saved vectors the file's only ones, and searchable. */
export async function publishVectors(db: Db, embedder: string, { fileId, termsStamp, vectors }: Finished) {
  const ids = [...vectors.keys()].map((key) => vectorId(fileId, embedder, key));
  const stamp = randomId();
  const { buffer } = Codes.of(vectors);
  const dimensions = vectors.values().next().value?.length ?? 0;
  await passageVectors(db).deleteMany({ _id: { ...vectorsOfFile(fileId)._id, $nin: ids } });
  if (ids[0]) await passageVectors(db).updateOne({ _id: ids[0] }, { $set: { seal: stamp } });
  const fits = buffer.byteLength <= MOST_CODE_BYTES;
  await fileVectors(db).updateOne(
    { _id: fileId },
    {
      $set: { stamp, embedder, dimensions, passages: vectors.size, ...(fits ? { codes: binaryOf(buffer) } : {}) },
      $currentDate: { changedAt: true },
      ...(fits ? {} : { $unset: { codes: true } }),
    },
    { upsert: true },
  );
  await fileTerms(db).updateOne(
    { _id: fileId, stamp: termsStamp },
    { $set: { embeddedBy: embedder }, $unset: { embeddingFailedAt: true } },
  );
}
