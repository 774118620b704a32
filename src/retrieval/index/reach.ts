import type { Db } from "mongodb";
import { type HeldFile, holdings } from "../../library/holdings.ts";
import type { Scope } from "../../library/scope.ts";

type File = Pick<HeldFile, "fileId" | "role">;
type Held = { paperId: string; files: File[] }[];

/** Smaller libraries and shelves are read at each search. */
const MANY_PAPERS = 500;
const MOST_OWNERS_KEPT = 16;
/** A holding is dated just before its files are added. */
const SETTLING_MS = 5000;

const kept = new WeakMap<Db, Map<string, { state: string; held: Held }>>();

function readHeld(db: Db, owner: string, paperIds?: string[], files?: object): Promise<Held> {
  const stages = [
    { $match: { owner, ...(paperIds ? { paperId: { $in: paperIds } } : {}) } },
    ...(files ? [{ $set: { files } }] : []),
    { $project: { _id: 0, paperId: 1, "files.fileId": 1, "files.role": 1 } },
  ];
  return holdings(db).aggregate<Held[number]>(stages, { batchSize: 100_000 }).toArray();
}

/**
 * Reading a large library's holdings would be half of a search's time. Whatever adds to them changes their number or
 * their latest date. What has gone is noticed when a hit is opened, which asks the database again.
 */
async function allHeld(db: Db, owner: string): Promise<Held> {
  const [count, latest] = await Promise.all([
    holdings(db).countDocuments({ owner }),
    holdings(db).findOne({ owner }, { sort: { readAt: -1 }, projection: { readAt: 1 } }),
  ]);
  const changedAt = latest?.readAt.getTime() ?? 0;
  if (count < MANY_PAPERS || Date.now() - changedAt < SETTLING_MS) return count > 0 ? readHeld(db, owner) : [];
  const own = kept.get(db) ?? new Map<string, { state: string; held: Held }>();
  const state = `${count} ${changedAt}`;
  const known = own.get(owner);
  if (known?.state === state) return known.held;
  const held = await readHeld(db, owner);
  if (own.size >= MOST_OWNERS_KEPT) own.clear();
  kept.set(db, own.set(owner, { state, held }));
  return held;
}

export function forgetReach(db: Db, { owners }: Scope): void {
  for (const owner of owners) kept.get(db)?.delete(owner);
}

/**
 * The files that a scope's search covers, each with its paper: for a paper, the latest full text or else the abstract,
 * and the supplements. Naming papers counts as pointing to them, which reaches the asker's public ones from a channel.
 */
export async function filesInReach(db: Db, scope: Scope, paperIds?: string[]): Promise<Map<string, string>> {
  const publicFiles = { $filter: { input: "$files", cond: { $not: "$$this.private" } } };
  // The scope's own files come last, so that they count as the latest.
  const held = await Promise.all([
    paperIds ? readHeld(db, scope.library, paperIds, publicFiles) : [],
    ...scope.owners.toReversed().map((owner) => (paperIds ? readHeld(db, owner, paperIds) : allHeld(db, owner))),
  ]);
  const reach = new Map<string, string>();
  const mains = new Map<string, File>();
  for (const { paperId, files } of held.flat()) {
    for (const file of files) {
      if (file.role === "supplement") reach.set(file.fileId, paperId);
      else if (file.role === "paper" || mains.get(paperId)?.role !== "paper") mains.set(paperId, file);
    }
  }
  for (const [paperId, { fileId }] of mains) reach.set(fileId, paperId);
  return reach;
}
