import type { Db } from "mongodb";
import type { Services } from "../../services.ts";
import { drafts } from "../../workflows/read/drafts.ts";
import { eraseIfUnheld, withdraw } from "../../workflows/review/remove.ts";
import { dropEmptied } from "../erase.ts";
import { holdings } from "../holdings.ts";
import { notes, reviews } from "../notes.ts";
import { ownNotes } from "../own-notes.ts";
import { libraryOf } from "../scope.ts";
import { type Footprint, NOBODY } from "./footprint.ts";

/** As `remove` does: wherever they put it, with Carrel's posts about it. Returns how many posts had to stay. */
export async function eraseUploads(services: Services, { personIds, uploads }: Footprint): Promise<number> {
  const { db, outbox } = services;
  let messagesLeft = 0;
  for (const [fileId, copies] of Map.groupBy(uploads, (upload) => upload.fileId)) {
    const sent = { files: { $elemMatch: { fileId, private: true, addedBy: { $in: personIds } } } };
    const owners = [...personIds.map(libraryOf), ...(await holdings(db).distinct("owner", sent))];
    messagesLeft += await outbox.removeAll({ fileIds: fileId, owner: { $in: owners } });
    await withdraw(services, fileId, owners);
    await eraseIfUnheld(services, fileId);
    for (const paperId of new Set(copies.map((copy) => copy.paperId))) await dropEmptied(db, paperId, owners);
  }
  return messagesLeft;
}

/** A note that they asked for stays only if a colleague has saved it, and then without their name or instruction. */
export async function eraseNotes(db: Db, { personIds }: Footprint): Promise<void> {
  const askedBy = { $in: personIds };
  await ownNotes(db).deleteMany({ personId: askedBy });
  await reviews(db).deleteMany({ personId: askedBy });
  const asked = await notes(db)
    .find({ askedBy }, { projection: { note: 0 } })
    .toArray();
  const steered = asked.filter(({ instruction }) => instruction !== "").flatMap(({ recipe }) => recipe ?? []);
  await drafts(db).deleteMany({ _id: { $in: steered } });
  const ids = asked.map(({ _id }) => _id);
  const saved = new Set(await reviews(db).distinct("noteId", { noteId: { $in: ids }, verdict: "saved" }));
  const unsaved = ids.filter((id) => !saved.has(id));
  await reviews(db).deleteMany({ noteId: { $in: unsaved } });
  await notes(db).deleteMany({ _id: { $in: unsaved } });
  await notes(db).updateMany({ askedBy }, { $set: { askedBy: NOBODY, instruction: "" }, $unset: { recipe: true } });
  const libraries = personIds.map(libraryOf);
  await notes(db).updateMany({ owners: { $in: libraries } }, { $pullAll: { owners: libraries } });
  await notes(db).deleteMany({ owners: { $size: 0 } });
}

/** Public papers stay on the shelves where they were read, as they are the channel's. */
export async function eraseHoldings(db: Db, { personIds }: Footprint): Promise<void> {
  const theirs = { $in: personIds };
  await holdings(db).deleteMany({ owner: { $in: personIds.map(libraryOf) } });
  await holdings(db).updateMany({ addedBy: theirs }, { $set: { addedBy: NOBODY } });
  await holdings(db).updateMany({ "reads.personId": theirs }, { $pull: { reads: { personId: theirs } } });
  await holdings(db).updateMany(
    { "files.addedBy": theirs },
    { $set: { "files.$[sent].addedBy": NOBODY } },
    { arrayFilters: [{ "sent.addedBy": theirs }] },
  );
}
