import type { Account, Place } from "../chat/events.ts";
import { defineCollection } from "../storage/collections.ts";
import type { Language } from "../wording/phrase.ts";
import type { DigestPaper } from "./subscriptions.ts";

/** One paper as a digest presents it. */
export interface Entry {
  paper: DigestPaper;
  /** The interest that picked it, and that its votes train. */
  interestId: string;
  sentence: string;
  /** Why it was picked, in the digest's language. */
  why: string;
}

/** A paper that has come to a channel. It is kept for good, so that it never comes again. */
export interface Item extends Entry {
  _id: string;
  /** The channel's key, which is also its subscription's id. */
  channel: string;
  place: Place;
  owner: string;
  language: Language;
  /** The head of the paper's thread. Missing until the message is posted and its reactions work. */
  messageId?: string;
  postedAt: Date;
  /** The counts that the message shows now. */
  shown?: string;
  /** The one deep read that everyone who asks shares. */
  read?: { id: string; state: "waiting" | "started" | "done"; askedAt: Date };
}

export const items = defineCollection<Item>("digestItems", [
  { key: { channel: 1, postedAt: -1 } },
  { key: { channel: 1, "read.state": 1 } },
]);

export const itemIdOf = (channel: string, arxivId: string): string => `${channel} ${arxivId}`;

export type VoteKind = "up" | "down" | "read";

/** One person's 👍, 👎 or wish for a read, on one item. Taking it back deletes the row. */
export interface Vote {
  itemId: string;
  channel: string;
  personId: string;
  kind: VoteKind;
  account: Account;
  /** The emoji, or "button", by which it was cast. It stands while any is left. */
  via: string[];
  /** The request in which the button was last pressed. */
  pressedIn?: string;
  at: Date;
}

export const votes = defineCollection<Vote>("digestVotes", [
  { key: { itemId: 1, personId: 1, kind: 1 }, unique: true },
  { key: { channel: 1, at: -1 } },
  { key: { personId: 1 } },
]);

/** Of one person's 👍 and 👎 on the same paper, the later stands. */
export function standingVotes(latestFirst: Vote[]): Vote[] {
  const opinions = Map.groupBy(latestFirst, ({ itemId, personId, kind }) => `${itemId} ${personId} ${kind === "read"}`);
  return [...opinions.values()].flatMap((group) => group.slice(0, 1));
}
