import { toMarkdown } from "../../chat/markdown.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Citation, Source } from "../../citations/citation.ts";
import { type StoredNote, storeNote } from "../../library/notes.ts";
import type { Shelved } from "../../library/shelf.ts";
import { fingerprint } from "../../storage/keys.ts";
import { reviewWords } from "../../wording/review.ts";
import { promptQuestionAction } from "../converse/ask.ts";
import type { Note } from "../note/note.ts";
import { noteBlocks, noteCitations, summarySpans } from "../note/render.ts";
import { withBetterFormulas } from "../pictures/note-formulas.ts";
import { sourceButtons } from "../pictures/source-button.ts";
import { offerRedoAction, offerTranslationAction } from "./rewrite.ts";
import { rejectAction, saveAction } from "./verdicts.ts";

export interface WrittenNote extends Pick<StoredNote, "recipe" | "instruction"> {
  /** Tells apart the notes of one request. */
  label: string;
  shelved: Shelved;
  sources: Source[];
  note: Note;
}

/** A citation as programs get it. */
export function citationJson({ before: _before, after: _after, ...citation }: Citation) {
  return citation;
}

/** Posts a stored note, with its buttons, where the turn is answered. */
export async function showNote(turn: Turn, stored: StoredNote, shelved: Shelved, label: string): Promise<void> {
  const { _id: noteId, fileIds } = stored;
  const note = await withBetterFormulas(turn, stored.note, shelved);
  const about = { data: { noteId }, fileIds };
  const buttons = await Promise.all([
    turn.button({
      ...about,
      label: reviewWords.ask,
      action: promptQuestionAction,
      data: { paperId: shelved.paper._id },
    }),
    turn.button({ ...about, label: reviewWords.save, action: saveAction, style: "primary" }),
    turn.button({ ...about, label: reviewWords.reject, action: rejectAction }),
    turn.button({ ...about, label: reviewWords.redo, action: offerRedoAction }),
    turn.button({ ...about, label: reviewWords.translate, action: offerTranslationAction }),
  ]);
  buttons.push(...(await sourceButtons(turn, noteCitations(note))));
  const blocks = noteBlocks(note, turn.request.language);
  const result = {
    paper: {
      id: shelved.paper._id,
      title: shelved.title,
      authors: shelved.paper.authors,
      pages: note.coverage[0]?.pages ?? 0,
    },
    note: toMarkdown([{ kind: "paragraph", spans: summarySpans(note) }, ...blocks]),
    kind: note.kind,
    citations: noteCitations(note).map(citationJson),
  };
  await turn.reply(
    { blocks, buttons, collapsed: true, threadTitle: shelved.title, result },
    { label: `${label} note`, fileIds },
  );
}

/** Keeps a new note, as yet unreviewed, and posts it. */
export async function postNote(turn: Turn, { label, shelved, sources, ...written }: WrittenNote): Promise<void> {
  const { home, library, personId } = await turn.scope();
  const stored: StoredNote = {
    ...written,
    _id: fingerprint(turn.request.id, label),
    owners: [...new Set([home, library])],
    askedBy: personId,
    paperId: shelved.paper._id,
    fileIds: sources.map(({ fileId }) => fileId),
    requestId: turn.request.id,
    writtenAt: new Date(),
  };
  await storeNote(turn.services.db, stored);
  await showNote(turn, stored, shelved, label);
}
