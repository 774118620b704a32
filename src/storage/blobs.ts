import { buffer } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { type Db, GridFSBucket } from "mongodb";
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
