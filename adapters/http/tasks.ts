import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "mongodb";
import type { Inbox } from "../../src/chat/adapter.ts";
import { type Account, type Attachment, accountKey, type ChatEvent, type Place } from "../../src/chat/events.ts";
import { requestIdOf } from "../../src/chat/inbox.ts";
import { CarrelError } from "../../src/errors.ts";
import type { Bearer } from "../../src/library/tokens.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../src/storage/collections.ts";
import { jobRows } from "../../src/storage/job.ts";
import { fingerprint, randomId } from "../../src/storage/keys.ts";
import { httpWords } from "../../src/wording/http.ts";
import { KEPT_DAYS, storedCards } from "./cards.ts";
import { discardFiles, keptFiles } from "./kept-files.ts";
import type { TaskView } from "./schemas.ts";

const LOOK_EVERY_MS = 150;

export interface Upload extends Attachment {
  hash: string;
}

export interface Submission {
  /** Without one, the text is an ordinary message. */
  command?: string;
  text?: string;
  conversation?: string;
  uploads?: Upload[];
  /** A button of an earlier task, with that task's place and the revision of its card. */
  press?: { messageId: string; buttonId: string; place: Place; revision: number };
}

export interface Task {
  /** The request's id. */
  _id: string;
  eventId: string;
  account: string;
  /** Made from the Idempotency-Key, or random. */
  key: string;
  /** Of what was asked, to tell a repeat from a reused key. */
  digest: string;
  place: Place;
  conversation?: string;
  pressed?: { messageId: string; revision: number };
  createdAt: Date;
  expiresAt: Date;
}

export const tasks = defineCollection<Task>("httpTasks", [{ key: { key: 1 }, unique: true }, EXPIRY_INDEX]);

export function placeOf(account: Account, conversation?: string): Place {
  // The prefix keeps names apart from the threads that hang from a card's id.
  return { platform: "http", channel: account.id, direct: true, thread: conversation && `named:${conversation}` };
}

function eventOf(id: string, sender: Account, submission: Submission): ChatEvent {
  const { command, text = "", conversation, uploads = [], press } = submission;
  const base = { id, sender, place: press?.place ?? placeOf(sender, conversation) };
  const files = uploads.map(({ hash: _hash, ...file }) => file);
  const message: ChatEvent = { ...base, kind: "message", messageId: id, text, files, mentionsCarrel: true };
  // A whisper finds its task by this.
  const replyHandle = requestIdOf(message);
  if (press) return { ...base, kind: "button", messageId: press.messageId, buttonId: press.buttonId, replyHandle };
  return command ? { ...base, kind: "command", name: command, text, files, replyHandle } : message;
}

/** Resolves once the event is stored. A repeat is handed in again, as the first try may have died before that. */
export async function submit(db: Db, inbox: Inbox, sender: Account, submission: Submission, key = randomId()) {
  const { command, text, conversation, uploads = [], press } = submission;
  const sent = uploads.map(({ name, hash }) => [name, hash]);
  const digest = fingerprint(command, text, conversation, sent, press?.messageId, press?.buttonId);
  const event = eventOf(randomId(), sender, submission);
  const fresh = {
    _id: requestIdOf(event),
    eventId: event.id,
    account: accountKey(sender),
    digest,
    place: event.place,
    conversation,
    pressed: press && { messageId: press.messageId, revision: press.revision },
    createdAt: new Date(),
    expiresAt: inDays(KEPT_DAYS),
  };
  const task = await tasks(db).findOneAndUpdate(
    { key: fingerprint(sender.id, key) },
    { $setOnInsert: fresh },
    { upsert: true, returnDocument: "after" },
  );
  if (task?.digest !== digest) throw new CarrelError("idempotency_conflict", httpWords.keyReused);
  await inbox.accept(eventOf(task.eventId, sender, submission));
  const handles = uploads.map(({ handle }) => handle);
  if (handles.length > 0)
    await keptFiles(db).updateMany({ _id: { $in: handles } }, { $set: { uploadedFor: task._id } });
  return task;
}

/** Someone else's task looks the same as one that never was. */
export async function ownTask(db: Db, { person }: Bearer, id: string): Promise<Task> {
  const task = await tasks(db).findOne({ _id: id, account: { $in: person.accounts } });
  if (!task) throw new CarrelError("not_found", httpWords.noSuchTask(KEPT_DAYS));
  return task;
}

async function isRunning(db: Db, taskId: string): Promise<boolean> {
  return (await jobRows(db).countDocuments({ open: true, tags: `request:${taskId}` }, { limit: 1 })) > 0;
}

/** A press may be answered by changing the card that was pressed, which then counts as its own. */
export function cardsOf(db: Db, { _id, pressed }: Task) {
  const changed = pressed ? [{ _id: pressed.messageId, revision: { $gt: pressed.revision } }] : [];
  return storedCards(db)
    .find({ $or: [{ taskId: _id }, ...changed] })
    .sort({ postedAt: 1 })
    .toArray();
}

export async function viewOf(db: Db, task: Task): Promise<TaskView> {
  // In this order, a finished task never lacks its last card.
  const running = await isRunning(db, task._id);
  const cards = await cardsOf(db, task);
  const error = cards.find(({ message }) => message.error)?.message.error;
  return {
    id: task._id,
    status: running ? "running" : error ? "failed" : "done",
    conversation: task.conversation,
    createdAt: task.createdAt.toISOString(),
    results: cards.flatMap(({ result }): unknown[] => (result ? [JSON.parse(result)] : [])),
    error,
    messages: cards.map(({ message }) => message),
  };
}

/** The task now, and again and again until it has finished or `signal` aborts. */
export async function* watch(db: Db, task: Task, signal: AbortSignal): AsyncGenerator<TaskView> {
  for (;;) {
    const view = await viewOf(db, task);
    yield view;
    if (view.status !== "running" || signal.aborted) return;
    await sleep(LOOK_EVERY_MS);
  }
}

/** A button that tries again reads the upload anew, so it is needed until no such button or retry is left. */
async function needsUploads(db: Db, taskId: string): Promise<boolean> {
  if (await isRunning(db, taskId)) return true;
  const cards = await storedCards(db).find({ taskId }).toArray();
  return cards.some(({ message }) => message.working || (message.error && message.buttons.length > 0));
}

/** Deletes the uploads that have been taken, and every kept file that has expired. */
export async function sweep(db: Db): Promise<void> {
  const taken: string[] = [];
  for (const taskId of await keptFiles(db).distinct("uploadedFor")) {
    if (taskId && !(await needsUploads(db, taskId))) taken.push(taskId);
  }
  const spent = { $or: [{ uploadedFor: { $in: taken } }, { keepUntil: { $lt: new Date() } }] };
  await discardFiles(db, await keptFiles(db).distinct("_id", spent));
}
