import type { Db, WithId } from "mongodb";
import type { Place } from "../chat/events.ts";
import type { Source } from "../citations/citation.ts";
import type { PaperRecord } from "../sources/record.ts";
import { defineCollection, insertOnce } from "../storage/collections.ts";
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

export const STATUSES = ["to-read", "reading", "done"] as const;
export type Status = (typeof STATUSES)[number];

export type Correction = Partial<Omit<PaperRecord, "pdfUrls" | "retracted" | "arxivVersion">>;

export interface Read {
  personId: string;
  at: Date;
  thread: Place;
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
  /** Who has read it here, and in which thread. */
  reads?: Read[];
  tags?: string[];
  /** Stars and statuses are personal, so only a library has them. */
  starred?: boolean;
  /** The paper's thread in the place where it was starred. */
  starredIn?: Place;
  status?: Status;
  /** The latest arXiv version that has been looked at for this owner. */
  watchedVersion?: number;
  /** Stands in place of the shared record, for those who see the paper through this holding. */
  correction?: Correction;
}

const MOST_READS_KEPT = 50;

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

/** A file that the owner already has keeps its guard and its sender. */
async function addFiles(db: Db, { owner, paperId }: Pick<Holding, "owner" | "paperId">, files: HeldFile[]) {
  for (const file of files) {
    const lacking = { owner, paperId, "files.fileId": { $ne: file.fileId } };
    if ((await holdings(db).updateOne(lacking, { $push: { files: file } })).matchedCount > 0 || file.private) continue;
    // An upload has turned out to be a published file, so it has a public address and needs no guard.
    await holdings(db).updateOne({ owner, paperId, "files.fileId": file.fileId }, { $set: { "files.$": file } });
  }
}

/** Puts a paper and its files with an owner. With a thread, it counts as read there by this person. */
export async function hold(db: Db, owner: string, { paperId, personId, files, thread }: Acquisition): Promise<void> {
  const readAt = new Date();
  const key = { owner, paperId };
  await holdings(db).updateOne(
    key,
    { $set: { readAt, thread }, $setOnInsert: { files: [], addedBy: personId, addedAt: readAt } },
    { upsert: true },
  );
  await addFiles(db, key, files);
  if (!thread) return;
  const sameRead = { personId, "thread.channel": thread.channel, "thread.thread": thread.thread ?? null };
  await holdings(db).updateOne(
    { ...key, reads: { $not: { $elemMatch: sameRead } } },
    { $push: { reads: { $each: [{ personId, at: readAt, thread }], $slice: -MOST_READS_KEPT } } },
  );
}

/** Gives a holding to another owner or paper. If one is there already, it gains all that this one had. */
export async function moveHolding(db: Db, from: WithId<Holding>, to: Partial<Pick<Holding, "owner" | "paperId">>) {
  if (await insertOnce(holdings(db).updateOne({ _id: from._id }, { $set: to }))) return;
  const key = { owner: from.owner, paperId: from.paperId, ...to };
  await addFiles(db, key, from.files);
  const kept = await holdings(db).findOne(key);
  const furthest = STATUSES.findLast((status) => status === kept?.status || status === from.status);
  await holdings(db).updateOne(key, {
    $min: { addedAt: from.addedAt },
    $max: { readAt: from.readAt },
    $addToSet: { tags: { $each: from.tags ?? [] }, reads: { $each: from.reads ?? [] } },
    $set: {
      starred: kept?.starred || from.starred,
      starredIn: kept?.starredIn ?? from.starredIn,
      status: furthest,
      thread: kept?.thread ?? from.thread,
      correction: { ...from.correction, ...kept?.correction },
    },
  });
  await holdings(db).deleteOne({ _id: from._id });
}

/** For two records that have proved to be one paper. */
export async function moveHoldings(db: Db, fromPaperId: string, paperId: string): Promise<void> {
  for (const holding of await holdings(db).find({ paperId: fromPaperId }).toArray())
    await moveHolding(db, holding, { paperId });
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
