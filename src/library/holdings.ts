import type { Db } from "mongodb";
import type { Place } from "../chat/events.ts";
import type { Source } from "../citations/citation.ts";
import { defineCollection } from "../storage/collections.ts";
import type { Scope } from "./scope.ts";

export type Sensitivity = "not_a_paper" | "confidential" | "under_review";

/** Access to one file. */
export interface HeldFile {
  fileId: string;
  role: Source["role"];
  addedBy: string;
  /** It came from a person rather than from a scholarly service. */
  private: boolean;
  name?: string;
  url?: string;
  /** It goes to no remote model but those of `clearedFor`, which only someone who sent it can add to. */
  guard?: { reason: Sensitivity; clearedFor: string[] };
}

/** A paper in one person's library or on one channel's shelf. */
export interface Holding {
  owner: string;
  paperId: string;
  /** The latest last. */
  files: HeldFile[];
  addedBy: string;
  addedAt: Date;
  readAt: Date;
  /** The thread where it was last read. */
  thread?: Place;
}

export const holdings = defineCollection<Holding>("holdings", [
  { key: { owner: 1, paperId: 1 }, unique: true },
  { key: { owner: 1, readAt: -1 } },
  { key: { paperId: 1 } },
  { key: { "files.fileId": 1 } },
]);

export interface Acquisition {
  paperId: string;
  personId: string;
  files: HeldFile[];
  thread?: Place;
}

/** Puts a paper and its files with an owner. A file that the owner already has keeps its guard and its sender. */
export async function hold(db: Db, owner: string, { paperId, personId, files, thread }: Acquisition): Promise<void> {
  const readAt = new Date();
  await holdings(db).updateOne(
    { owner, paperId },
    { $set: { readAt, thread }, $setOnInsert: { files: [], addedBy: personId, addedAt: readAt } },
    { upsert: true },
  );
  for (const file of files) {
    const lacking = { owner, paperId, "files.fileId": { $ne: file.fileId } };
    if ((await holdings(db).updateOne(lacking, { $push: { files: file } })).matchedCount > 0 || file.private) continue;
    // An upload has turned out to be a published file, so it has a public address and needs no guard.
    await holdings(db).updateOne({ owner, paperId, "files.fileId": file.fileId }, { $set: { "files.$": file } });
  }
}

/** For two records that have proved to be one paper. */
export async function moveHoldings(db: Db, fromPaperId: string, paperId: string): Promise<void> {
  for (const { _id, owner, addedBy, files, thread } of await holdings(db).find({ paperId: fromPaperId }).toArray()) {
    if (await holdings(db).findOne({ owner, paperId })) {
      await hold(db, owner, { paperId, personId: addedBy, files, thread });
      await holdings(db).deleteOne({ _id });
    } else {
      await holdings(db).updateOne({ _id }, { $set: { paperId } });
    }
  }
}

/** Lets files go to one provider: from the place where their sender agreed, and wherever else that person put them. */
export async function clearFiles(
  db: Db,
  { home, personId }: Scope,
  fileIds: string[],
  provider: string,
): Promise<void> {
  for (const fileId of fileIds) {
    await holdings(db).updateMany(
      { "files.fileId": fileId, $or: [{ owner: home }, { files: { $elemMatch: { fileId, addedBy: personId } } }] },
      { $addToSet: { "files.$[sent].guard.clearedFor": provider } },
      { arrayFilters: [{ "sent.fileId": fileId, "sent.guard": { $exists: true } }] },
    );
  }
}
