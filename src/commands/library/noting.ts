import { code, context, heading, italic, list, notice, paragraph, prose, type Span } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import { CarrelError } from "../../errors.ts";
import { type FoundNote, listNotes } from "../../library/note-search.ts";
import { deleteOwnNote, saveOwnNote } from "../../library/own-notes.ts";
import { dayOf } from "../../library/periods.ts";
import { PAGE_SIZE } from "../../library/query.ts";
import { uploadsAmong } from "../../library/query-card.ts";
import { nameOf } from "../../library/readers.ts";
import { keysIn, papersByKey, papersNamed, type Shelved } from "../../library/shelf.ts";
import { queryWords } from "../../wording/library.ts";
import { markWords, noteKinds } from "../../wording/marks.ts";
import { papersInFocus } from "../../workflows/converse/ask.ts";
import { titleSpan } from "../../workflows/read/paper-card.ts";
import { namedPaper, onlyOne } from "../named-paper.ts";
import { takePage } from "./paging.ts";

const EXCERPT_CHARACTERS = 280;

export function noteResult({ id, kind, paperId, text, writtenAt }: FoundNote) {
  return { id, kind, paperId, text, writtenAt };
}

export const uploadsBehind = (notes: FoundNote[]): string[] =>
  uploadsAmong(notes.flatMap(({ shelved }) => shelved ?? []));

/** Each note says whose words it is. */
export async function noteEntry(turn: Turn, note: FoundNote, text = shortened(note.text, EXCERPT_CHARACTERS)) {
  const isMine = note.personId === (await turn.scope()).personId;
  const label =
    isMine || note.kind === "unreviewed"
      ? noteKinds[note.kind]
      : (note.kind === "own" ? noteKinds.colleagues : noteKinds.savedBy)(await nameOf(turn, note.personId));
  const isDeletable = isMine && note.fileIds.length === 0;
  const spans: Span[] = [
    ...(note.shelved ? [titleSpan(note.shelved), " · "] : []),
    italic(`${turn.say(label)}, ${dayOf(note.writtenAt)}`),
    `: ${text}`,
    ...(isDeletable ? [" ", code(note.id)] : []),
  ];
  return spans;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [];

/** A note may open with "Idea:" as well as with "LoRA:", so what stands before a colon must be whole words of a title. */
async function subjectOf(turn: Turn, text: string): Promise<{ shelved?: Shelved; text: string }> {
  const { db } = turn.services;
  const scope = await turn.scope();
  const [, first = "", afterFirst = ""] = /^(\S+?)[:：]?\s+(.*)$/s.exec(text) ?? [];
  const [byKey] = await papersByKey(db, scope, [first, ...keysIn(first)]);
  if (byKey) return { shelved: byKey, text: afterFirst };
  const [, name, rest = ""] = /^([^\n]{0,200}?)(?::\s|：)(.*)$/s.exec(text) ?? [];
  if (name !== undefined && /^(general|通用)$/i.test(name)) return { text: rest };
  const { found, exact } = name ? await papersNamed(db, scope, name) : { found: [], exact: false };
  const titled = found.filter(
    ({ title }) => exact || wordsOf(name ?? "").every((word) => wordsOf(title).includes(word)),
  );
  if (titled.length > 0) return { shelved: onlyOne(titled), text: rest };
  const focus = await papersInFocus(turn);
  return { shelved: focus.length > 0 ? onlyOne(focus) : undefined, text };
}

export async function writeNote(turn: Turn, typed: string): Promise<unknown> {
  const { db } = turn.services;
  const scope = await turn.scope();
  const library = turn.commandLine("library");
  if (typed === "") throw new CarrelError("usage", markWords.howToNote(library));
  const [, doomed] = /^(?:delete|remove|删除)\s+(\S+)$/i.exec(typed) ?? [];
  if (doomed) {
    if (!(await deleteOwnNote(db, scope, doomed))) throw new CarrelError("not_found", markWords.noSuchNote(library));
    return turn.reply({ ...notice(turn.say(markWords.noteDeleted)), result: { deleted: doomed } });
  }
  const { shelved, text } = await subjectOf(turn, typed);
  const id = await saveOwnNote(db, scope, { key: turn.request.id, text, shelved });
  const blocks = [
    shelved ? paragraph(turn.say(markWords.notedOn), titleSpan(shelved)) : paragraph(turn.say(markWords.noted)),
    context(...prose(turn.say(markWords.whereNoted(turn.request.place.direct, `${library} note delete ${id}`)))),
  ];
  const result = { note: { id, kind: "own", paperId: shelved?.paper._id, text: text.trim() } };
  return turn.reply({ blocks, silent: true, result }, { fileIds: uploadsAmong(shelved ? [shelved] : []) });
}

/** With a paper, all notes on it, and people's own in full. Without, the notes that someone wrote or saved. */
export async function showNotes(turn: Turn, typed: string): Promise<unknown> {
  const { text, offset } = takePage(typed);
  const library = turn.commandLine("library");
  const paperIds = text ? [(await namedPaper(turn, text)).paper._id] : undefined;
  const visible = await listNotes(turn.services.db, await turn.scope(), paperIds);
  const all = paperIds ? visible : visible.filter(({ kind }) => kind !== "unreviewed");
  const shown = all.slice(offset, offset + PAGE_SIZE);
  const result = { total: all.length, offset, notes: shown.map(noteResult) };
  if (shown.length === 0) {
    const words =
      all.length > 0 ? queryWords.pastTheEnd(Math.ceil(all.length / PAGE_SIZE)) : markWords.noNotes(library);
    return turn.reply({ ...notice(turn.say(words)), result });
  }
  const entries = shown.map((note) =>
    noteEntry(turn, note, paperIds && note.claims.length === 0 ? note.text : undefined),
  );
  const next = [library, "notes", paperIds?.[0], "page", offset / PAGE_SIZE + 2].filter(Boolean).join(" ");
  const blocks = [
    heading(turn.say(markWords.notesHeading(all.length))),
    list(await Promise.all(entries)),
    ...(offset + PAGE_SIZE < all.length ? [context(...prose(turn.say(queryWords.nextPage(next))))] : []),
  ];
  return turn.reply({ blocks, result }, { fileIds: uploadsBehind(shown) });
}
