import { setTimeout as sleep } from "node:timers/promises";
import { notice, paragraph, type Span } from "../../chat/cards.ts";
import { conversationKey, type Place } from "../../chat/events.ts";
import { reportFailure, tellThenClear } from "../../chat/failure.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { hold } from "../../library/holdings.ts";
import { notes } from "../../library/notes.ts";
import { identifierKeys } from "../../library/papers.ts";
import { libraryOf, scopeOf } from "../../library/scope.ts";
import { papersByKey } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import { type Job, jobRows, PRIORITY } from "../../storage/job.ts";
import { chatWords } from "../../wording/chat.ts";
import { deliveryWords } from "../../wording/digest-delivery.ts";
import { readWords } from "../../wording/read.ts";
import { readJob } from "../../workflows/read/job.ts";
import type { Reading } from "../../workflows/read/reading.ts";
import { readingTag } from "../../workflows/read/start.ts";
import { type Item, items, type Vote } from "../items.ts";
import { askersOf, showTally, votesNeededFor } from "./tally.ts";

/** A stream of questions holds a queued read back for no longer than this. */
const LONGEST_COURTESY_MS = 120_000;
const LOOK_AGAIN_MS = 100;
/** The jobs in which questions are answered. */
const ANSWERING_JOBS = ["turn", "agent"];

const threadOf = ({ place, messageId }: Item): Place => ({ ...place, thread: messageId });
const readTag = (readId: string): string => `digest read:${readId}`;

/** Queues the item's one read once enough people have asked, and returns it. */
export async function startIfWanted({ services, request }: Turn, itemId: string): Promise<Item["read"]> {
  const { db, now, queue } = services;
  const asked = await items(db).findOne({ _id: itemId });
  if (asked && !asked.read && (await askersOf(db, itemId)).length >= (await votesNeededFor(db, asked))) {
    const read = { id: request.id, state: "waiting" as const, askedAt: now() };
    await items(db).updateOne({ _id: itemId, read: { $exists: false } }, { $set: { read } });
  }
  const item = await items(db).findOne({ _id: itemId });
  if (!item?.read || item.read.state === "done") return item?.read;
  const { id } = item.read;
  // A button's answer has long expired by the time that a queued read begins.
  const shared = { ...request, id, language: item.language, origin: item.place, replyHandle: undefined };
  const tags = [`request:${id}`, readTag(id), readingTag(conversationKey(threadOf(item)))];
  // Also for a read that is there already: whoever stored it may have died before this line.
  await queue.enqueue(queuedReadJob, { itemId, request: shared }, { key: id, tags, priority: PRIORITY.queued });
  return item.read;
}

/** Says whether there was a read that had not started. */
export async function cancelWaitingRead({ db, queue }: Services, itemId: string): Promise<boolean> {
  const before = await items(db).findOneAndUpdate({ _id: itemId, "read.state": "waiting" }, { $unset: { read: true } });
  if (before?.read) await queue.cancel([readTag(before.read.id)]);
  return before !== null;
}

export async function cancelIfUnwanted(services: Services, itemId: string): Promise<void> {
  if ((await askersOf(services.db, itemId)).length === 0) await cancelWaitingRead(services, itemId);
}

/** Puts a finished read, with its note, in these people's libraries. */
export async function shareRead({ db }: Services, item: Item, readId: string, personIds: string[]): Promise<void> {
  const thread = threadOf(item);
  for (const askerId of personIds) {
    const scope = await scopeOf(db, askerId, item.place);
    const { home, library, personId } = scope;
    const [shelved] = await papersByKey(db, scope, identifierKeys({ arxivId: item.paper.id }));
    if (!shelved) continue;
    const files = shelved.files.filter((file) => !file.private);
    const acquisition = { paperId: shelved.paper._id, personId, files, thread };
    for (const owner of new Set([home, library])) await hold(db, owner, acquisition);
    await notes(db).updateMany({ owners: home, requestId: readId }, { $addToSet: { owners: libraryOf(personId) } });
  }
}

async function letQuestionsPass({ db, queue }: Services, signal: AbortSignal): Promise<void> {
  const names = ANSWERING_JOBS.map((name) => `${queue.lane}/${name}`);
  const answering = { open: true, tags: `lane:${queue.lane}`, name: { $in: names } };
  for (const until = Date.now() + LONGEST_COURTESY_MS; Date.now() < until; ) {
    if ((await jobRows(db).countDocuments(answering, { limit: 1 })) === 0) return;
    await sleep(LOOK_AGAIN_MS, undefined, { signal });
  }
}

/** The read is made in the name of someone who still wants it. */
function turnFor(services: Services, request: Request, item: Item, askers: Vote[], signal?: AbortSignal): Turn {
  const asker = askers.find(({ personId }) => personId === request.personId) ?? askers[0];
  const who = asker && { personId: asker.personId, sender: asker.account };
  return new Turn(services, { ...request, ...who, place: threadOf(item) }, signal);
}

async function readInThread(turn: Turn, item: Item): Promise<void> {
  const { services, request, signal } = turn;
  const { id, title } = item.paper;
  const reading: Reading = {
    target: { ref: { kind: "arxiv", id } },
    instruction: "",
    question: "",
    card: turn.envelope({ label: "card" }),
    thread: request.place,
    alsoIn: item.place.direct ? [item.place] : [],
  };
  const working = { ...notice(turn.say(readWords.reading(`arXiv:${id}`))), working: true };
  await services.outbox.post(reading.card, { ...working, threadTitle: title, silent: true });
  await readJob.run(services, { request, reading }, { signal });
}

async function tellAskers(turn: Turn, item: Item): Promise<void> {
  const askers = await askersOf(turn.services.db, item._id);
  const personIds = askers.map(({ personId }) => personId);
  await shareRead(turn.services, item, turn.request.id, personIds);
  // In a direct chat the note itself has told them.
  if (item.place.direct || askers.length === 0) return;
  await turn.reply({ blocks: [paragraph(...mentionsOf(askers), turn.say(deliveryWords.readDone))] }, { label: "done" });
}

const mentionsOf = (askers: Vote[]): Span[] =>
  askers.flatMap(({ account }): Span[] => [
    { kind: "mention", text: account.name ?? account.id, accountId: account.id },
    " ",
  ]);

/** It has workers of its own, so a long queue never holds up a read that someone is waiting for. */
export const queuedReadJob: Job<Services, { itemId: string; request: Request }> = {
  name: "digest.read",
  concurrency: ({ settings }) => settings.CARREL_QUEUED_READS_AT_ONCE,

  async run(services, { itemId, request }, { signal }) {
    const { db } = services;
    const ours = { _id: itemId, "read.id": request.id };
    await letQuestionsPass(services, signal);
    await cancelIfUnwanted(services, itemId);
    await items(db).updateOne({ ...ours, "read.state": "waiting" }, { $set: { "read.state": "started" } });
    const item = await items(db).findOne(ours);
    if (!item) return undefined;
    const turn = turnFor(services, request, item, await askersOf(db, itemId), signal);
    if (item.read?.state !== "done") await readInThread(turn, item);
    // Whoever asks from here on finds it done, and is served by their own request.
    await items(db).updateOne(ours, { $set: { "read.state": "done" } });
    await tellAskers(turn, item);
    await showTally(services, itemId);
    return undefined;
  },

  async giveUp(services, { itemId, request }, error) {
    const { db } = services;
    const unfinished = { _id: itemId, "read.id": request.id, "read.state": { $ne: "done" } };
    const item = await items(db).findOne(unfinished);
    if (!item) return;
    const askers = await askersOf(db, itemId);
    const turn = turnFor(services, request, item, askers);
    const again = await turn.button({ label: chatWords.tryAgain, action: retryReadAction, data: { itemId } });
    const failure = { envelope: turn.envelope({ label: "card" }), buttons: [again] };
    await tellThenClear(reportFailure(turn, error, failure), () =>
      items(db).updateOne(unfinished, { $unset: { read: true } }),
    );
    await showTally(services, itemId);
    if (item.place.direct || askers.length === 0) return;
    const blocks = [paragraph(...mentionsOf(askers), turn.say(deliveryWords.readFailed))];
    await turn.reply({ blocks }, { label: "failed" });
  },
};

export const retryReadAction: Action<{ itemId: string }> = {
  name: "digest.retry",
  async run(turn, { itemId }) {
    const read = await startIfWanted(turn, itemId);
    if (read?.id !== turn.request.id) await turn.whisper(read ? chatWords.alreadyChosen : chatWords.buttonExpired);
    await showTally(turn.services, itemId);
  },
};
