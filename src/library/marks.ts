import type { Db, UpdateFilter } from "mongodb";
import { CarrelError } from "../errors.ts";
import { markWords } from "../wording/marks.ts";
import { type Correction, type Holding, hold, holdings, type Status } from "./holdings.ts";
import type { Scope } from "./scope.ts";
import type { Shelved } from "./shelf.ts";

/** What people have put on a paper, as one scope sees it. */
export interface Marks {
  tags: string[];
  starred: boolean;
  status?: Status;
}

export const LONGEST_TAG = 50;
export const MOST_TAGS = 50;

/** Tags are compared in this form. */
export const foldTag = (tag: string): string =>
  tag.normalize("NFKC").trim().replace(/^#+/, "").replace(/\s+/g, " ").toLowerCase();

/** Stars and statuses are in the asker's library, so they show in a direct chat alone. */
export function marksOf({ holdings: seen }: Shelved): Marks {
  return {
    tags: [...new Set(seen.flatMap(({ tags }) => tags ?? []))].sort(),
    starred: seen.some(({ starred }) => starred),
    status: seen.find(({ status }) => status)?.status,
  };
}

/** Someone who marks a paper that a colleague read gets it in their library, but not the colleague's uploads. */
export async function keepInLibrary(db: Db, { library, personId }: Scope, { paper, files }: Shelved): Promise<void> {
  if (await holdings(db).findOne({ owner: library, paperId: paper._id })) return;
  await hold(db, library, { paperId: paper._id, personId, files: files.filter((file) => !file.private) });
}

async function mark(db: Db, scope: Scope, shelved: Shelved, owners: string[], update: UpdateFilter<Holding>) {
  await keepInLibrary(db, scope, shelved);
  await holdings(db).updateMany({ owner: { $in: owners }, paperId: shelved.paper._id }, update);
}

export function setStar(db: Db, scope: Scope, shelved: Shelved, starred: boolean): Promise<void> {
  const starredIn = shelved.holdings.find(({ owner }) => owner === scope.home)?.thread;
  return mark(db, scope, shelved, [scope.library], { $set: { starred, ...(starredIn && { starredIn }) } });
}

export function setStatus(db: Db, scope: Scope, shelved: Shelved, status: Status | undefined): Promise<void> {
  return mark(db, scope, shelved, [scope.library], status ? { $set: { status } } : { $unset: { status: true } });
}

/** Like a read, a tag goes to the asker's library and to the shelf of the channel where it is given. */
export async function addTags(db: Db, scope: Scope, shelved: Shelved, given: string[]): Promise<string[]> {
  const tags = [...new Set(given.map(foldTag))];
  const tooMany = new Set([...marksOf(shelved).tags, ...tags]).size > MOST_TAGS;
  if (tooMany || tags.some((tag) => tag === "" || tag.length > LONGEST_TAG))
    throw new CarrelError("bad_tag", markWords.tagLimits(LONGEST_TAG, MOST_TAGS));
  await mark(db, scope, shelved, [scope.library, scope.home], { $addToSet: { tags: { $each: tags } } });
  return tags;
}

export async function removeTags(db: Db, scope: Scope, { paper }: Shelved, tags: string[]): Promise<void> {
  const held = { owner: { $in: [scope.library, scope.home] }, paperId: paper._id };
  await holdings(db).updateMany(held, { $pullAll: { tags: tags.map(foldTag) } });
}

/** Changes how a paper shows here and in the asker's library. The shared record stays; no correction restores it. */
export function correctPaper(db: Db, scope: Scope, shelved: Shelved, correction?: Correction): Promise<void> {
  const fields = Object.entries(correction ?? {}).map(([field, value]) => [`correction.${field}`, value]);
  const update = correction ? { $set: Object.fromEntries(fields) } : { $unset: { correction: true as const } };
  return mark(db, scope, shelved, [scope.library, scope.home], update);
}

/** The tags in scope, the most used first. */
export function countTags(db: Db, scope: Scope): Promise<{ tag: string; papers: number }[]> {
  return holdings(db)
    .aggregate<{ tag: string; papers: number }>([
      { $match: { owner: { $in: scope.owners } } },
      { $unwind: "$tags" },
      { $group: { _id: "$tags", papers: { $addToSet: "$paperId" } } },
      { $project: { _id: 0, tag: "$_id", papers: { $size: "$papers" } } },
      { $sort: { papers: -1, tag: 1 } },
    ])
    .toArray();
}
