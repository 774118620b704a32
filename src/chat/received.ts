import type { Timestamp } from "mongodb";
import { defineCollection, EXPIRY_INDEX } from "../storage/collections.ts";
import { type ChatEvent, conversationKey, type Place } from "./events.ts";

/** An event, with its conversation worked out. */
export interface Arrival {
  event: ChatEvent;
  /** Where it was said. */
  origin: Place;
  /** Where answers to it go. */
  place: Place;
  repliesToCarrel: boolean;
}

export interface Received {
  /** The request's id. */
  _id: string;
  /** Events in one line are handled one at a time, by `number`. */
  line: string;
  number: Timestamp;
  channel: string;
  messageId?: string;
  place: Place;
  /** Removed once handled, and the person's words with it. */
  waiting?: Arrival;
  /** The lease under which it is being handled. */
  fence?: string;
  /** Tries that have not ended, which after a takeover are tries that ended their process. */
  unfinishedTries: number;
  expiresAt: Date;
}

export const lineOf = (lane: string, place: Place): string => `${lane} ${conversationKey(place)}`;

export const receivedEvents = defineCollection<Received>("events", [
  { key: { line: 1, number: 1 }, partialFilterExpression: { waiting: { $exists: true } } },
  { key: { channel: 1, messageId: 1 } },
  EXPIRY_INDEX,
]);
