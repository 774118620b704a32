import type { Db } from "mongodb";
import { defineCollection } from "../storage/collections.ts";
import { conversationKey, type Place } from "./events.ts";

/** What everyone in one thread or direct chat shares. Each person's own context is in their graph thread. */
export interface Conversation {
  _id: string;
  /** The papers under discussion, the latest last. Being in focus grants no access to them. */
  focus?: string[];
  speakers?: string[];
  muted?: boolean;
  /** The request in which Carrel said that it now answers only when addressed. */
  steppedBackIn?: string;
  activeAt: Date;
}

const MOST_IN_FOCUS = 20;

export const conversations = defineCollection<Conversation>("conversations");

export function findConversation(db: Db, place: Place): Promise<Conversation | null> {
  return conversations(db).findOne({ _id: conversationKey(place) });
}

export async function updateConversation(db: Db, place: Place, change: Partial<Conversation>): Promise<void> {
  const update = { $set: { ...change, activeAt: new Date() } };
  await conversations(db).updateOne({ _id: conversationKey(place) }, update, { upsert: true });
}

/** A thread gathers the papers read in it; a direct chat moves on to the latest. */
export async function focusOn(db: Db, place: Place, paperId: string): Promise<void> {
  const earlier = { $filter: { input: { $ifNull: ["$focus", []] }, cond: { $ne: ["$$this", { $literal: paperId }] } } };
  const gathered = { $concatArrays: [place.thread ? earlier : [], [{ $literal: paperId }]] };
  const update = [{ $set: { focus: { $slice: [gathered, -MOST_IN_FOCUS] }, activeAt: "$$NOW" } }];
  await conversations(db).updateOne({ _id: conversationKey(place) }, update, { upsert: true });
}

export async function addSpeaker(db: Db, place: Place, personId: string): Promise<Conversation | null> {
  return conversations(db).findOneAndUpdate(
    { _id: conversationKey(place) },
    { $addToSet: { speakers: personId } },
    { returnDocument: "after" },
  );
}
