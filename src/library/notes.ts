import type { Db } from "mongodb";
import { defineCollection } from "../storage/collections.ts";
import type { Note } from "../workflows/note/note.ts";
import type { Scope } from "./scope.ts";

/** A note as it was posted for one person. A redo or a translation is a note of its own. */
export interface StoredNote {
  _id: string;
  /** The library and the shelf that may see it. */
  owners: string[];
  askedBy: string;
  paperId: string;
  fileIds: string[];
  instruction: string;
  /** What was asked for: files, instruction, language and model. A translation has none. */
  recipe?: string;
  note: Note;
  /** The request whose model calls wrote it. */
  requestId: string;
  writtenAt: Date;
}

/** One person's verdict on a note. A note with none is unreviewed, and feeds no answers. */
export interface Review {
  noteId: string;
  personId: string;
  fileIds: string[];
  verdict: "saved" | "rejected";
  /** Why it was rejected. It is kept even if the person later saves the note. */
  reason?: string;
  /** The person's own version, which stands in place of the note. */
  edited?: string;
  /** The library or shelf where that version was typed. No other channel may see it. */
  editedIn?: string;
  reviewedAt: Date;
}

export const notes = defineCollection<StoredNote>("notes", [{ key: { fileIds: 1 } }, { key: { owners: 1 } }]);
export const reviews = defineCollection<Review>("reviews", [
  { key: { personId: 1, noteId: 1 }, unique: true },
  { key: { fileIds: 1 } },
]);

export async function storeNote(db: Db, stored: StoredNote): Promise<void> {
  await notes(db).updateOne({ _id: stored._id }, { $setOnInsert: stored }, { upsert: true });
}

export function findNote(db: Db, scope: Scope, noteId: string): Promise<StoredNote | null> {
  return notes(db).findOne({ _id: noteId, owners: { $in: scope.owners } });
}

export interface ReviewedNote {
  stored: StoredNote;
  review?: Review;
}

/** The notes in scope on any of these files, the latest first, each with the asker's verdict. */
export async function notesOn(db: Db, scope: Scope, fileIds: string[]): Promise<ReviewedNote[]> {
  const found = await notes(db)
    .find({ fileIds: { $in: fileIds }, owners: { $in: scope.owners } })
    .sort({ writtenAt: -1 })
    .toArray();
  const verdicts = await reviews(db)
    .find({ personId: scope.personId, noteId: { $in: found.map(({ _id }) => _id) } })
    .toArray();
  return found.map((stored) => ({ stored, review: verdicts.find(({ noteId }) => noteId === stored._id) }));
}

export async function reviewNote(
  db: Db,
  scope: Scope,
  { _id: noteId, fileIds }: StoredNote,
  review: Pick<Review, "verdict" | "reason" | "edited">,
): Promise<void> {
  const update = { $set: { ...review, editedIn: review.edited && scope.home, fileIds, reviewedAt: new Date() } };
  await reviews(db).updateOne({ personId: scope.personId, noteId }, update, { upsert: true });
  if (review.verdict === "saved") await notes(db).updateOne({ _id: noteId }, { $addToSet: { owners: scope.library } });
}
