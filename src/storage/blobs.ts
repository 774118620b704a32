import { buffer } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { Binary, type Db, GridFSBucket, ObjectId } from "mongodb";
import { defineCollection } from "./collections.ts";

// GridFS would make these on its first upload, which would then be slow.
defineCollection("blobs.files", [{ key: { filename: 1, uploadDate: 1 } }]);
defineCollection("blobs.chunks", [{ key: { files_id: 1, n: 1 }, unique: true }]);

const bucket = (db: Db): GridFSBucket => new GridFSBucket(db, { bucketName: "blobs" });

/** A blob appears only once all of it is written, and then replaces any earlier one of that name. */
export async function writeBlob(db: Db, name: string, bytes: Uint8Array): Promise<void> {
  const earlier = await bucket(db).find({ filename: name }).toArray();
  await finished(bucket(db).openUploadStream(name).end(bytes));
  for (const { _id } of earlier) await bucket(db).delete(_id);
}

/** Many new blobs of one chunk each, in two writes where a stream takes four for every one. */
export async function writeSmallBlobs(db: Db, blobs: { name: string; bytes: Uint8Array }[]): Promise<void> {
  if (blobs.length === 0) return;
  const rows = blobs.map(({ name, bytes }) => {
    const _id = new ObjectId();
    const file = { _id, filename: name, length: bytes.length, chunkSize: bytes.length, uploadDate: new Date() };
    return { file, chunk: { files_id: _id, n: 0, data: new Binary(bytes) } };
  });
  await db.collection("blobs.chunks").insertMany(rows.map(({ chunk }) => chunk));
  await db.collection("blobs.files").insertMany(rows.map(({ file }) => file));
}

export async function readBlob(db: Db, name: string): Promise<Buffer | undefined> {
  const latest = await bucket(db).find({ filename: name }).sort({ uploadDate: -1 }).limit(1).next();
  return latest ? buffer(bucket(db).openDownloadStream(latest._id)) : undefined;
}

export async function hasBlob(db: Db, name: string): Promise<boolean> {
  return (await bucket(db).find({ filename: name }).limit(1).toArray()).length > 0;
}

export async function deleteBlob(db: Db, name: string): Promise<void> {
  for (const { _id } of await bucket(db).find({ filename: name }).toArray()) await bucket(db).delete(_id);
}

/** Deletes the chunks that no blob owns, which a process leaves if it dies mid-write. Later ones may be in the making. */
export async function deleteStrayChunks(db: Db, before: Date): Promise<number> {
  const chunks = db.collection("blobs.chunks");
  const strays = chunks.aggregate([
    { $match: { files_id: { $lt: ObjectId.createFromTime(before.getTime() / 1000) } } },
    { $group: { _id: "$files_id" } },
    { $lookup: { from: "blobs.files", localField: "_id", foreignField: "_id", as: "owners" } },
    { $match: { owners: { $size: 0 } } },
  ]);
  let deleted = 0;
  for await (const { _id } of strays) deleted += (await chunks.deleteMany({ files_id: _id })).deletedCount;
  return deleted;
}

/** Deletes the blobs that lack a chunk, so that they count as absent and are written again. */
export async function deleteHollowBlobs(db: Db): Promise<void> {
  const link = { localField: "_id", foreignField: "files_id", pipeline: [{ $project: { _id: 0, n: 1 } }] };
  const hollow = db
    .collection("blobs.files")
    .aggregate<{ _id: ObjectId }>([
      { $lookup: { from: "blobs.chunks", ...link, as: "chunks" } },
      { $match: { $expr: { $lt: [{ $multiply: [{ $size: "$chunks" }, "$chunkSize"] }, "$length"] } } },
    ]);
  for await (const { _id } of hollow) await bucket(db).delete(_id);
}
