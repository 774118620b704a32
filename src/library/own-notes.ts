import type { Db } from "mongodb";
import { CarrelError } from "../errors.ts";
import { defineCollection } from "../storage/collections.ts";
import { fingerprint } from "../storage/keys.ts";
import { markWords } from "../wording/marks.ts";
import { keepInLibrary } from "./marks.ts";
import type { Scope } from "./scope.ts";
import type { Shelved } from "./shelf.ts";

/** Free text that a person chose to keep. */
export interface OwnNote {
  _id: string;
  personId: string;
  /** Their library, and the shelf of the channel where they said it. */
  owners: string[];
  /** It may be the id of a record that has since been merged, so look it up among a paper's `keys`. */
  paperId?: string;
  text: string;
  /** Set when a model drafted the text, which the person then saved. */
  model?: string;
  writtenAt: Date;
}

export const LONGEST_OWN_NOTE = 10_000;

export const ownNotes = defineCollection<OwnNote>("ownNotes", [
  { key: { owners: 1, paperId: 1 } },
  { key: { personId: 1 } },
]);

export interface NoteToSave extends Pick<OwnNote, "text" | "model"> {
  /** The same key again, such as a request's id, saves nothing more. */
  key: string;
  shelved?: Shelved;
  writtenAt?: Date;
}

/** Returns the note's id. */
export async function saveOwnNote(db: Db, scope: Scope, { key, shelved, model, ...note }: NoteToSave): Promise<string> {
  const text = note.text.trim();
  if (text === "" || text.length > LONGEST_OWN_NOTE)
    throw new CarrelError("bad_note", markWords.noteLength(LONGEST_OWN_NOTE));
  if (shelved) await keepInLibrary(db, scope, shelved);
  const _id = fingerprint("own note", scope.personId, key).slice(0, 12);
  const row = {
    personId: scope.personId,
    owners: [...new Set([scope.library, scope.home])],
    paperId: shelved?.paper._id,
    text,
    model,
    writtenAt: note.writtenAt ?? new Date(),
  };
  await ownNotes(db).updateOne({ _id }, { $setOnInsert: row }, { upsert: true });
  return _id;
}

/** Only its writer can. Says whether there was such a note. */
export async function deleteOwnNote(db: Db, { personId }: Scope, noteId: string): Promise<boolean> {
  return (await ownNotes(db).deleteOne({ _id: noteId, personId })).deletedCount > 0;
}
