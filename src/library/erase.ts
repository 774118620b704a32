import type { Db } from "mongodb";
import { holdings } from "./holdings.ts";
import { ownNotes } from "./own-notes.ts";
import { papers } from "./papers.ts";

/** Takes a paper from those of these owners who have none of its files left, with their own notes on it. */
export async function dropEmptied(db: Db, paperId: string, owners: string[]): Promise<void> {
  const paper = await papers(db).findOne({ _id: paperId });
  const onIt = { paperId: { $in: paper?.keys ?? [paperId] } };
  const emptied = { paperId, owner: { $in: owners }, files: { $size: 0 } };
  await ownNotes(db).updateMany(onIt, { $pullAll: { owners: await holdings(db).distinct("owner", emptied) } });
  await ownNotes(db).deleteMany({ ...onIt, owners: { $size: 0 } });
  await holdings(db).deleteMany(emptied);
  if (!paper || paper.catalogued || paper.keys.length > 1) return;
  if (await holdings(db).findOne({ paperId, "files.0": { $exists: true } })) return;
  // The record of an upload holds its title and abstract, so that goes too. Colleagues keep their own words on it.
  await ownNotes(db).updateMany(onIt, { $unset: { paperId: true } });
  await holdings(db).deleteMany({ paperId, files: { $size: 0 } });
  await papers(db).deleteOne({ _id: paperId });
}

/** A person's imported records go as their uploads do. One that has a file goes with its last file. */
export async function eraseImportedRecords(db: Db, personId: string): Promise<void> {
  const theirs = await papers(db).distinct("_id", { importedBy: personId });
  const filed = new Set(
    await holdings(db).distinct("paperId", { paperId: { $in: theirs }, "files.0": { $exists: true } }),
  );
  const bare = { $in: theirs.filter((id) => !filed.has(id)) };
  await ownNotes(db).updateMany({ paperId: bare }, { $unset: { paperId: true } });
  await holdings(db).deleteMany({ paperId: bare });
  await papers(db).deleteMany({ _id: bare });
  await papers(db).updateMany({ importedBy: personId }, { $set: { importedBy: "" } });
}
