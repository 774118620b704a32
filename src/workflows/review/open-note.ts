import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { findNote, type StoredNote } from "../../library/notes.ts";
import { papersByKey, type Shelved } from "../../library/shelf.ts";
import { libraryWords } from "../../wording/library.ts";

export interface OpenNote {
  stored: StoredNote;
  shelved: Shelved;
  /** The files that it was written from, in its order. */
  files: HeldFile[];
}

/** The note that a button points to, if whoever pressed it may see the note and its paper. */
export async function openNote(turn: Turn, noteId: string): Promise<OpenNote> {
  const { db } = turn.services;
  const scope = await turn.scope();
  const stored = await findNote(db, scope, noteId);
  const [shelved] = stored ? await papersByKey(db, scope, [stored.paperId]) : [];
  const files = stored?.fileIds.flatMap((id) => shelved?.files.find(({ fileId }) => fileId === id) ?? []) ?? [];
  if (!stored || !shelved || files.length < stored.fileIds.length) {
    throw new CarrelError("file_removed", libraryWords.fileRemoved);
  }
  return { stored, shelved, files };
}
