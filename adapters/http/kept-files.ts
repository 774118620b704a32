import type { Db } from "mongodb";
import { deleteBlob, writeBlob } from "../../src/storage/blobs.ts";
import { defineCollection } from "../../src/storage/collections.ts";

/** A blob that the API keeps for a while. A TTL index would leave its chunks behind, so `sweep` deletes both. */
interface KeptFile {
  /** The blob's name. */
  _id: string;
  /** For an upload, the task that it came with. */
  uploadedFor?: string;
  keepUntil: Date;
}

export const keptFiles = defineCollection<KeptFile>("httpFiles", [
  { key: { keepUntil: 1 } },
  { key: { uploadedFor: 1 }, sparse: true },
]);

/** The row comes first, so that a crash leaves no blob that nothing knows of. */
export async function keepFile(db: Db, name: string, bytes: Uint8Array, keepUntil: Date): Promise<void> {
  await keptFiles(db).replaceOne({ _id: name }, { keepUntil }, { upsert: true });
  await writeBlob(db, name, bytes);
}

export async function discardFiles(db: Db, names: string[]): Promise<void> {
  for (const name of names) {
    await deleteBlob(db, name);
    await keptFiles(db).deleteOne({ _id: name });
  }
}
