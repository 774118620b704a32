import type { Db } from "mongodb";
import { defineCollection } from "../storage/collections.ts";
import type { PartName } from "../workflows/ask/parts.ts";
import { conversationKey, type Place } from "./events.ts";

/** What everyone in one thread or direct chat shares. Each person's own context is in their graph thread. */
export interface Conversation {
  _id: string;
  /** The papers under discussion, the latest last. Being in focus grants no access to them. */
  focus?: string[];
  /** When a paper was last read here. */
  focusedAt?: Date;
  /** The papers came up in a search; nobody read or named them here. */
  focusIsLoose?: boolean;
  /** The pictures that have been shown since the last answer. */
  shown?: PartName[];
  /** Turns before this are no longer recalled. */
  freshAt?: Date;
  speakers?: string[];
  muted?: boolean;
  /** The request in which Carrel said that it now answers only when addressed. */
  steppedBackIn?: string;
  activeAt: Date;
}

const MOST_IN_FOCUS = 20;
const HOUR_MS = 3_600_000;

export const conversations = defineCollection<Conversation>("conversations");

export function findConversation(db: Db, place: Place): Promise<Conversation | null> {
  return conversations(db).findOne({ _id: conversationKey(place) });
}

/** As `findConversation`, but a direct chat that has been silent this long starts afresh. A thread never does. */
export async function currentConversation(db: Db, place: Place, silentHours: number): Promise<Conversation | null> {
  const conversation = await findConversation(db, place);
  if (!conversation || place.thread || Date.now() - conversation.activeAt.getTime() < silentHours * HOUR_MS)
    return conversation;
  const fresh = { focus: [], shown: [], freshAt: new Date() };
  await updateConversation(db, place, fresh);
  return { ...conversation, ...fresh };
}

export function setFocus(db: Db, place: Place, paperIds: string[], focusIsLoose: boolean): Promise<void> {
  return updateConversation(db, place, { focus: paperIds.slice(-MOST_IN_FOCUS), focusIsLoose });
}

export async function updateConversation(db: Db, place: Place, change: Partial<Conversation>): Promise<void> {
  const update = { $set: { ...change, activeAt: new Date() } };
  await conversations(db).updateOne({ _id: conversationKey(place) }, update, { upsert: true });
}

/** A thread gathers the papers read in it; a direct chat moves on to the latest. */
export async function focusOn(db: Db, place: Place, paperId: string): Promise<void> {
  const earlier = { $filter: { input: { $ifNull: ["$focus", []] }, cond: { $ne: ["$$this", { $literal: paperId }] } } };
  const gathered = { $concatArrays: [place.thread ? earlier : [], [{ $literal: paperId }]] };
  const moved = { focusedAt: "$$NOW", activeAt: "$$NOW", focusIsLoose: false, shown: [] };
  const update = [{ $set: { focus: { $slice: [gathered, -MOST_IN_FOCUS] }, ...moved } }];
  await conversations(db).updateOne({ _id: conversationKey(place) }, update, { upsert: true });
}

export async function addSpeaker(db: Db, place: Place, personId: string): Promise<Conversation | null> {
  return conversations(db).findOneAndUpdate(
    { _id: conversationKey(place) },
    { $addToSet: { speakers: personId } },
    { returnDocument: "after" },
  );
}
