import type { Db } from "mongodb";
import { posts } from "../../chat/outbox.ts";
import { modelUsage } from "../../models/usage.ts";
import { holdings } from "../holdings.ts";
import { notes } from "../notes.ts";
import type { Person } from "../people.ts";
import { libraryOf } from "../scope.ts";

/** How a person's rows are found. Erasing removes the trail, so a job carries this in case it has to run again. */
export interface Footprint {
  /** Their id, then any former ones. */
  personIds: string[];
  accounts: string[];
  directChannels: string[];
  /** The private files that they sent or saved. */
  uploads: { paperId: string; fileId: string }[];
}

export async function footprintOf(db: Db, { _id, formerIds = [], accounts }: Person): Promise<Footprint> {
  const personIds = [_id, ...formerIds];
  const libraries = personIds.map(libraryOf);
  const held = await holdings(db)
    .find({ "files.private": true, $or: [{ owner: { $in: libraries } }, { "files.addedBy": { $in: personIds } }] })
    .toArray();
  const uploads = held.flatMap(({ owner, paperId, files }) =>
    files
      .filter((file) => file.private && (libraries.includes(owner) || personIds.includes(file.addedBy)))
      .map(({ fileId }) => ({ paperId, fileId })),
  );
  // On Telegram, the API and the terminal, a direct chat has its person's id.
  const directChannels = [...accounts, ...(await posts(db).distinct("channel", { owner: { $in: libraries } }))];
  return { personIds, accounts, directChannels: [...new Set(directChannels)], uploads };
}

/** The requests of theirs that can still be told from other people's. */
export async function requestsOf(db: Db, { personIds, directChannels }: Footprint): Promise<string[]> {
  const found = await Promise.all([
    posts(db).distinct("requestId", { channel: { $in: directChannels } }),
    modelUsage(db).distinct("requestId", { personId: { $in: personIds } }),
    notes(db).distinct("requestId", { askedBy: { $in: personIds } }),
  ]);
  return [...new Set(found.flat())];
}

/** Stands where a shared row named someone who has since been forgotten. */
export const NOBODY = "";
