import type { Db } from "mongodb";
import { defineCollection, EXPIRY_INDEX, inDays, insertOnce, startingWith } from "../storage/collections.ts";
import { channelKey, conversationKey, type Place } from "./events.ts";

/** What a button, a reaction or an awaited reply will do. It is stored, so waiting for it survives a restart. */
export interface Intent {
  action: string;
  data: unknown;
  /** Only this person may set it off. */
  onlyFor?: string;
  /** Of all intents with this value, only the first to be set off acts. */
  onceIn?: string;
  /** The person whose next message sets it off. */
  awaitedFrom?: string;
  /** The files that it concerns, so that it is erased with them. */
  fileIds?: string[];
}

interface IntentRow extends Intent {
  _id: string;
  /** An id works only in the channel where it was offered. */
  channel: string;
  expiresAt?: Date;
}

export const intents = defineCollection<IntentRow>("intents", [
  EXPIRY_INDEX,
  { key: { fileIds: 1 }, sparse: true },
  { key: { awaitedFrom: 1 }, sparse: true },
]);
const choicesMade = defineCollection<{ _id: string; requestId: string }>("choicesMade");

/** After this, a message is more likely a new question than the reply that was asked for. */
const REPLY_AWAITED_DAYS = 1;

export async function storeIntent(db: Db, id: string, place: Place, intent: Intent, expiresAt?: Date): Promise<void> {
  await intents(db).replaceOne({ _id: id }, { ...intent, channel: channelKey(place), expiresAt }, { upsert: true });
}

export async function storeIntents(db: Db, place: Place, byId: [string, Intent][]): Promise<void> {
  const channel = channelKey(place);
  const writes = byId.map(([_id, intent]) => ({
    replaceOne: { filter: { _id }, replacement: { ...intent, channel }, upsert: true },
  }));
  if (writes.length > 0) await intents(db).bulkWrite(writes);
}

export function findIntent(db: Db, id: string, place: Place): Promise<Intent | null> {
  return intents(db).findOne({ _id: id, channel: channelKey(place) });
}

/** Whether this request is the first to act on the intent's group; the same request may ask again. */
export async function claimChoice(db: Db, { onceIn }: Intent, requestId: string): Promise<boolean> {
  if (!onceIn || (await insertOnce(choicesMade(db).insertOne({ _id: onceIn, requestId })))) return true;
  return (await choicesMade(db).findOne({ _id: onceIn }))?.requestId === requestId;
}

export const reactionIntentId = (place: Place, messageId: string): string =>
  `reaction ${channelKey(place)} ${messageId}`;

/** In a direct chat people answer wherever the cursor is, not in the thread where they were asked. */
const replyIntentId = (place: Place, personId: string): string =>
  `reply ${place.direct ? channelKey(place) : conversationKey(place)} ${personId}`;

export function awaitReply(db: Db, place: Place, personId: string, intent: Intent): Promise<void> {
  return storeIntent(
    db,
    replyIntentId(place, personId),
    place,
    { ...intent, awaitedFrom: personId },
    inDays(REPLY_AWAITED_DAYS),
  );
}

export function awaitedReply(db: Db, place: Place, personId: string): Promise<Intent | null> {
  return findIntent(db, replyIntentId(place, personId), place);
}

export async function awaitsAnyReply(db: Db, place: Place): Promise<boolean> {
  return (await intents(db).findOne({ _id: startingWith(replyIntentId(place, "")) })) !== null;
}

/** In all of the channel's threads, since a slash command cannot be typed in one. */
export async function stopAwaitingReply(db: Db, place: Place, personId: string): Promise<boolean> {
  return (await intents(db).deleteMany({ awaitedFrom: personId, channel: channelKey(place) })).deletedCount > 0;
}
