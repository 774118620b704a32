import { notice } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { hold } from "../../library/holdings.ts";
import { reviewNote } from "../../library/notes.ts";
import { REJECTION_REASONS, reviewWords } from "../../wording/review.ts";
import { openNote } from "./open-note.ts";
import { offerRedoAction } from "./rewrite.ts";

export interface NoteRef {
  noteId: string;
}

async function save(turn: Turn, noteId: string, edited?: string): Promise<string[]> {
  const { db } = turn.services;
  const scope = await turn.scope();
  const { stored, shelved, files } = await openNote(turn, noteId);
  // A colleague who saves a note did not read the paper themselves, so their library may lack it.
  await hold(db, scope.library, { paperId: shelved.paper._id, personId: scope.personId, files });
  await reviewNote(db, scope, stored, { verdict: "saved", edited });
  return stored.fileIds;
}

export const saveAction: Action<NoteRef> = {
  name: "note.save",
  async run(turn, data) {
    const fileIds = await save(turn, data.noteId);
    const buttons = [await turn.button({ label: reviewWords.edit, action: promptEditAction, data, fileIds })];
    await turn.reply(
      { ...notice(turn.say(reviewWords.saved(turn.commandLine("note")))), buttons, silent: true },
      { fileIds },
    );
  },
};

const promptEditAction: Action<NoteRef> = {
  name: "note.edit",
  async run(turn, data) {
    const { fileIds } = (await openNote(turn, data.noteId)).stored;
    await turn.awaitReply(saveEditAction, data);
    await turn.reply(reviewWords.sendYourVersion(turn.commandLine("cancel")), { fileIds });
  },
};

const saveEditAction: Action<NoteRef> = {
  name: "note.edited",
  async run(turn, { noteId }, text) {
    await turn.reply(reviewWords.savedEdit(turn.commandLine("note")), { fileIds: await save(turn, noteId, text) });
  },
};

async function reject(turn: Turn, noteId: string, reason?: string): Promise<string[]> {
  const { stored } = await openNote(turn, noteId);
  await reviewNote(turn.services.db, await turn.scope(), stored, { verdict: "rejected", reason });
  return stored.fileIds;
}

export const rejectAction: Action<NoteRef> = {
  name: "note.reject",
  async run(turn, { noteId }) {
    const fileIds = await reject(turn, noteId);
    const own = { fileIds, onlyFor: turn.request.personId };
    const buttons = await Promise.all([
      ...REJECTION_REASONS.map((label) =>
        turn.button({ ...own, label, action: reasonAction, data: { noteId, reason: label.en } }),
      ),
      turn.button({ ...own, label: reviewWords.otherReason, action: promptReasonAction, data: { noteId } }),
    ]);
    await turn.reply({ ...notice(turn.say(reviewWords.rejected)), buttons, silent: true }, { fileIds });
  },
};

const promptReasonAction: Action<NoteRef> = {
  name: "note.why",
  async run(turn, data) {
    await turn.awaitReply(reasonAction, data);
    await turn.reply(reviewWords.sendYourReason);
  },
};

const reasonAction: Action<NoteRef & { reason?: string }> = {
  name: "note.reason",
  async run(turn, { noteId, reason }, text) {
    const fileIds = await reject(turn, noteId, reason ?? text);
    const canRedo = turn.services.models.writer !== undefined;
    const buttons = canRedo
      ? [await turn.button({ label: reviewWords.redo, action: offerRedoAction, data: { noteId }, fileIds })]
      : [];
    await turn.reply({ ...notice(turn.say(reviewWords.reasonKept)), buttons, silent: true }, { fileIds });
  },
};

export const verdictActions = [
  saveAction,
  promptEditAction,
  saveEditAction,
  rejectAction,
  promptReasonAction,
  reasonAction,
];
