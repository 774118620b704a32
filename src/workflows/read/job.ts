import type { Card } from "../../chat/cards.ts";
import { addSpeaker, focusOn } from "../../chat/conversations.ts";
import { explain, isWorthRetrying, reportFailure } from "../../chat/failure.ts";
import { showProgress } from "../../chat/progress.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { storePdf } from "../../library/files.ts";
import { type HeldFile, hold } from "../../library/holdings.ts";
import { filesToRead, openSources, papersByKey, type Shelved } from "../../library/shelf.ts";
import { indexFile } from "../../retrieval/index/library-search.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { chatWords } from "../../wording/chat.ts";
import { libraryWords } from "../../wording/library.ts";
import { readWords } from "../../wording/read.ts";
import { answerFrom } from "../converse/answer.ts";
import { Merger } from "../import/merger.ts";
import { queueArxivHtml } from "../pictures/arxiv-html.ts";
import { queueKeyFigure } from "../pictures/key-figure.ts";
import { postNote } from "../review/post-note.ts";
import { stillHeld } from "../review/remove.ts";
import { settleTitle } from "./choices.ts";
import { consentCard } from "./consent.ts";
import { draftNote } from "./drafts.ts";
import { type Acquired, completeRecord, fetchLink, fetchPublished, type OcrReporter } from "./fetch.ts";
import { withheld, workflowEnv } from "./model-access.ts";
import { paperCard } from "./paper-card.ts";
import type { Reading, Target } from "./reading.ts";
import { resumeAction } from "./start.ts";
import { askForPassword } from "./unlock.ts";
import { downloadUpload, placeUpload } from "./upload.ts";

async function shelvedAs(turn: Turn, paperId: string): Promise<Shelved> {
  const [shelved] = await papersByKey(turn.services.db, await turn.scope(), [paperId]);
  if (!shelved) throw new CarrelError("file_removed", libraryWords.fileRemoved);
  return shelved;
}

/** Gets the paper into the store, or returns the question that must be answered first. */
async function acquire(turn: Turn, reading: Reading, target: Target, onOcr: OcrReporter): Promise<Acquired | Card> {
  if ("unlocked" in target) return placeUpload(turn, target.unlocked);
  if ("upload" in target) {
    const { name } = target.upload;
    const options = { name, signal: turn.signal, onProgress: onOcr(name) };
    const fileId = await storePdf(turn.services, await downloadUpload(turn, target.upload), options);
    return placeUpload(turn, { fileId, name });
  }
  if ("paperId" in target) {
    const { paper, files } = await shelvedAs(turn, target.paperId);
    return { paperId: paper._id, file: files.find(({ fileId }) => fileId === target.fileId) };
  }
  const { ref } = target;
  if (ref.kind === "url") return fetchLink(turn, ref, onOcr);
  if (ref.kind !== "title") return fetchPublished(turn, ref, onOcr);
  const settled = await settleTitle(turn, reading, ref.title);
  return "blocks" in settled ? settled : acquire(turn, reading, settled, onOcr);
}

/** Reading puts a paper in the asker's library and on the channel's shelf, and in focus where it is discussed. */
async function shelve(turn: Turn, { thread, alsoIn }: Reading, { paperId, file }: Acquired): Promise<Shelved> {
  const { db } = turn.services;
  const { home, library, personId } = await turn.scope();
  const acquisition = { paperId, personId, files: file ? [file] : [], thread };
  await Promise.all([...new Set([home, library])].map((owner) => hold(db, owner, acquisition)));
  await Merger.takeInRecords(db, await turn.scope(), paperId);
  await Promise.all([thread, ...alsoIn].map((place) => focusOn(db, place, paperId)));
  // The asker began the thread, so whoever speaks next is a second person.
  await addSpeaker(db, thread, personId);
  return shelvedAs(turn, paperId);
}

async function writeAndPost(turn: Turn, reading: Reading, shelved: Shelved, files: HeldFile[]) {
  const { services, signal } = turn;
  const { card, instruction } = reading;
  const sources = await openSources(services, shelved, files, signal);
  const progress = showProgress(services, card.key);
  const onProgress = (done: number, total: number): void =>
    progress.report(turn.say(readWords.writing(shelved.title, done, total)));
  onProgress(0, 0);
  const { note, recipe } = await draftNote(turn, workflowEnv(turn, files), {
    sources,
    instruction,
    onProgress,
  }).finally(() => progress.close());
  // The record may have been completed, or the file removed, while the model wrote.
  const current = await stillHeld(turn, shelved.paper._id, files);
  await services.outbox.show(card, await paperCard(turn, current, files, note));
  await postNote(turn, { label: card.key, shelved: current, sources, note, recipe, instruction });
  return note;
}

async function read(turn: Turn, asked: Reading): Promise<void> {
  const { outbox } = turn.services;
  const progress = showProgress(turn.services, asked.card.key);
  const onOcr: OcrReporter =
    (name) =>
    ({ done, total }) =>
      progress.report(turn.say(readWords.recognising(name, done, total)));
  const acquired = await acquire(turn, asked, asked.target, onOcr).finally(() => progress.close());
  if ("blocks" in acquired) return void (await outbox.show(asked.card, acquired));
  const shelved = await shelve(turn, asked, acquired);
  const paperId = shelved.paper._id;
  const files = filesToRead(shelved, acquired.file?.fileId);
  const fileIds = files.map(({ fileId }) => fileId);
  await Promise.all(fileIds.map((fileId) => indexFile(turn.services, fileId, { signal: turn.signal })));
  const reading = { ...asked, card: { ...asked.card, fileIds } };
  const [first] = files;
  if (!first) {
    const error = { code: "paywalled", message: turn.say(readWords.nothingOpen) };
    return void (await outbox.show(reading.card, { ...(await paperCard(turn, shelved, files)), error }));
  }

  const guarded = withheld(turn, files);
  if (guarded.length > 0 && !reading.extractsOnly) {
    const held = { ...reading, target: { paperId, fileId: first.fileId } };
    return void (await outbox.show(reading.card, await consentCard(turn, held, paperId, guarded)));
  }

  const { arxivId, catalogued } = shelved.paper;
  const completion = arxivId && !catalogued ? completeRecord(turn, { kind: "arxiv", id: arxivId }) : undefined;
  await queueArxivHtml(turn.services, first.fileId, turn.request.id);
  const note = await writeAndPost(turn, reading, shelved, files);
  await queueKeyFigure(turn, paperId, first, reading.card.key);
  if (reading.question) await answerFrom(turn, [shelved], reading.question, `${reading.card.key} answer`);
  if (await completion)
    await outbox.show(reading.card, await paperCard(turn, await shelvedAs(turn, paperId), files, note));
}

export const readJob: Job<Services, { request: Request; reading: Reading }> = {
  name: "read",
  concurrency: ({ settings }) => settings.CARREL_READS_AT_ONCE,

  async run(services, { request, reading }, { signal }) {
    await read(new Turn(services, { ...request, place: reading.thread }, signal), reading);
    return undefined;
  },

  async giveUp(services, { request, reading }, error) {
    const turn = new Turn(services, request);
    const failure = explain(error, request.id);
    if (failure.code === "file_password" && "upload" in reading.target)
      return askForPassword(turn, reading, reading.target.upload.name);
    const retry = {
      label: chatWords.tryAgain,
      action: resumeAction,
      data: reading,
      onceIn: `${request.id} ${reading.card.key}`,
    };
    const buttons = isWorthRetrying(failure) ? [await turn.button(retry)] : [];
    await reportFailure(turn, error, { envelope: reading.card, buttons });
  },
};
