import { notice } from "../../chat/cards.ts";
import { reportFailure } from "../../chat/failure.ts";
import { languageNamed } from "../../chat/language.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import { notesOn } from "../../library/notes.ts";
import { openSources } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { chatWords } from "../../wording/chat.ts";
import { partNames } from "../../wording/notes.ts";
import { reviewWords } from "../../wording/review.ts";
import { NOTE_PARTS, type NotePart } from "../note/note.ts";
import { translateNote, writeNote } from "../note/write.ts";
import { workflowEnv } from "../read/model-access.ts";
import { type OpenNote, openNote } from "./open-note.ts";
import { postNote } from "./post-note.ts";
import { stillHeld } from "./remove.ts";
import type { NoteRef } from "./verdicts.ts";

/** A redo of the whole note or of one part, or a translation. Either gives the asker a note of their own. */
type Rewrite = NoteRef & ({ part: NotePart | "all" } | { into: string });

const LONGEST_LANGUAGE_NAME = 40;
const PROGRESS = { label: "progress" };

async function openForModel(turn: Turn, noteId: string): Promise<OpenNote> {
  const open = await openNote(turn, noteId);
  if (!turn.services.models.writer) throw new CarrelError("no_model", reviewWords.needsModel);
  if (!workflowEnv(turn, open.files).model) throw new CarrelError("consent_needed", reviewWords.needsConsent);
  return open;
}

async function rewrite(turn: Turn, asked: Rewrite): Promise<void> {
  const { services, signal } = turn;
  const { stored, shelved, files } = await openForModel(turn, asked.noteId);
  const env = workflowEnv(turn, files);
  const sources = await openSources(services, shelved, files, signal);
  const written = { label: "rewrite", shelved, sources, instruction: stored.instruction };
  if ("into" in asked) {
    const language = languageNamed(`in ${asked.into}`) ?? turn.request.language;
    const note = await translateNote(env, stored.note, asked.into);
    await stillHeld(turn, stored.paperId, files);
    await postNote(turn.with({ language }), { ...written, note });
  } else {
    const reviewed = (await notesOn(services.db, await turn.scope(), stored.fileIds)).find(
      (n) => n.stored._id === stored._id,
    );
    const complaint =
      reviewed?.review?.reason && `The reader rejected an earlier note because: ${reviewed.review.reason}`;
    const language = stored.note.language === "zh" ? "zh" : turn.request.language;
    const note = await writeNote(env, {
      threadId: `${turn.threadId}|${env.requestId}`,
      sources,
      instruction: [stored.instruction, complaint].filter(Boolean).join("\n"),
      language,
      redo: asked.part === "all" ? undefined : { note: stored.note, part: asked.part },
    });
    await stillHeld(turn, stored.paperId, files);
    await postNote(turn.with({ language }), { ...written, note, recipe: stored.recipe });
  }
  await services.outbox.removeAll({ _id: turn.envelope(PROGRESS).key });
}

export const rewriteJob: Job<Services, { request: Request; asked: Rewrite }> = {
  name: "rewrite",
  concurrency: ({ settings }) => settings.CARREL_READS_AT_ONCE,

  async run(services, { request, asked }, { signal }) {
    await rewrite(new Turn(services, request, signal), asked);
    return undefined;
  },

  async giveUp(services, { request, asked }, error) {
    const turn = new Turn(services, request);
    const buttons = [
      await turn.button({ label: chatWords.tryAgain, action: rewriteAction, data: asked, onceIn: request.id }),
    ];
    await reportFailure(turn, error, { envelope: turn.envelope(PROGRESS), buttons });
  },
};

async function startRewrite(turn: Turn, asked: Rewrite): Promise<void> {
  const { request } = turn;
  const words = "into" in asked ? reviewWords.translating : reviewWords.redoing;
  await turn.reply({ ...notice(turn.say(words)), working: true, silent: true }, PROGRESS);
  await turn.services.queue.enqueue(rewriteJob, { request, asked }, { key: request.id, tags: turn.tags });
}

export async function startTranslation(turn: Turn, noteId: string, into: string): Promise<void> {
  await openForModel(turn, noteId);
  await startRewrite(turn, { noteId, into: into.slice(0, LONGEST_LANGUAGE_NAME) });
}

const rewriteAction: Action<Rewrite> = { name: "note.rewrite", run: startRewrite };

export const offerRedoAction: Action<NoteRef> = {
  name: "note.redo",
  async run(turn, { noteId }) {
    const { fileIds } = (await openForModel(turn, noteId)).stored;
    const buttons = await Promise.all(
      (["all", ...NOTE_PARTS] as const).map((part) => {
        const label = part === "all" ? reviewWords.wholeNote : partNames[part];
        return turn.button<Rewrite>({ label, action: rewriteAction, data: { noteId, part }, fileIds });
      }),
    );
    await turn.reply({ ...notice(turn.say(reviewWords.redoWhich)), buttons, silent: true }, { fileIds });
  },
};

export const offerTranslationAction: Action<NoteRef> = {
  name: "note.translate",
  async run(turn, { noteId }) {
    const { fileIds, note } = (await openForModel(turn, noteId)).stored;
    const languages = [
      { code: "zh", into: "Chinese", label: "中文" },
      { code: "en", into: "English", label: "English" },
    ].filter(({ code }) => code !== note.language || note.kind === "extract");
    const buttons = await Promise.all([
      ...languages.map(({ into, label }) =>
        turn.button<Rewrite>({ label, action: rewriteAction, data: { noteId, into }, fileIds }),
      ),
      turn.button({ label: reviewWords.otherLanguage, action: promptLanguageAction, data: { noteId }, fileIds }),
    ]);
    await turn.reply({ ...notice(turn.say(reviewWords.intoWhich)), buttons, silent: true }, { fileIds });
  },
};

const promptLanguageAction: Action<NoteRef> = {
  name: "note.language",
  async run(turn, data) {
    await turn.awaitReply(namedLanguageAction, data);
    await turn.reply(reviewWords.sendLanguage);
  },
};

const namedLanguageAction: Action<NoteRef> = {
  name: "note.into",
  run: (turn, { noteId }, text) => startTranslation(turn, noteId, text),
};

export const rewriteActions = [
  rewriteAction,
  offerRedoAction,
  offerTranslationAction,
  promptLanguageAction,
  namedLanguageAction,
];
