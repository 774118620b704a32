import type { Db } from "mongodb";
import type { Entry } from "../../library/bibliography/entry.ts";
import { foldTag, LONGEST_TAG, MOST_TAGS } from "../../library/marks.ts";
import { notesInScope } from "../../library/note-search.ts";
import { ownNotes } from "../../library/own-notes.ts";
import type { Scope } from "../../library/scope.ts";
import { fingerprint } from "../../storage/keys.ts";
import { importWords } from "../../wording/import.ts";
import type { Phrase } from "../../wording/phrase.ts";
import type { Known } from "./known.ts";

/** Gives a paper a record's tags, and says if some did not fit. A status that it has already stands. */
export function addMarks({ home, library }: Scope, known: Known, entry: Entry): Phrase | undefined {
  const wanted = [...new Set([...known.tags, ...entry.tags.map(foldTag).filter(Boolean)])];
  known.tags = wanted.filter((tag) => tag.length <= LONGEST_TAG).slice(0, MOST_TAGS);
  // Stars and statuses are personal, so a shelf has none.
  if (home === library) {
    known.starred ||= entry.starred === true;
    known.status ??= entry.status;
  }
  const leftOut = wanted.length - known.tags.length;
  return leftOut > 0 ? importWords.tagsLeftOut(leftOut, LONGEST_TAG, MOST_TAGS) : undefined;
}

/** Keeps records' notes as the importer's own, but not one that the paper has already. */
export async function saveNotes(db: Db, scope: Scope, given: { known: Known; notes: Entry["notes"] }[]): Promise<void> {
  const { home, personId } = scope;
  const noted = given.filter(({ notes }) => notes.length > 0);
  if (noted.length === 0) return;
  const paperIds = noted.map(({ known }) => known.paperId);
  const earlier = await notesInScope(db, { ...scope, owners: [home] }, paperIds);
  const writes = noted.flatMap(({ known: { paperId, keys }, notes }) =>
    notes
      .filter(({ text }) => !earlier.some((other) => other.text === text && keys.includes(other.paperId ?? "")))
      .map(({ text, model, writtenAt }) => {
        const _id = fingerprint("imported note", home, paperId, text, writtenAt).slice(0, 12);
        const note = { personId, owners: [home], paperId, text, model, writtenAt: new Date(writtenAt ?? Date.now()) };
        return { updateOne: { filter: { _id }, update: { $setOnInsert: note }, upsert: true } };
      }),
  );
  if (writes.length > 0) await ownNotes(db).bulkWrite(writes);
}
