import type { Db } from "mongodb";
import { channelKey, type Place } from "../chat/events.ts";
import { defineCollection } from "../storage/collections.ts";
import type { Language } from "../wording/phrase.ts";
import type { Timetable } from "./timetable.ts";

/** What a digest keeps of a public paper. `id` is the arXiv id without its version, or else the library's id. */
export interface DigestPaper {
  id: string;
  title: string;
  authors: string[];
  abstract: string;
}

export interface StoredInterest {
  /** Votes point to it, so it outlives a change of name. */
  id: string;
  name: string;
  categories: string[];
  sentence?: string;
  examples: DigestPaper[];
  /** The place's own papers count as examples: all of them, the starred ones, or those with a tag. */
  library?: { starred?: boolean; tag?: string };
  authors: string[];
  excluded: string[];
}

/** How far a subscription has got in one category's listings. */
export interface Cursor {
  category: string;
  batch: number;
}

export interface Outcome {
  at: Date;
  kind: "sent" | "quiet" | "no_match" | "not_allowed" | "cannot_post" | "failed";
  papers?: number;
}

/** A channel's or a direct chat's digest. Its id is the channel's key. */
export interface Subscription extends Timetable {
  _id: string;
  /** Where digests go: never a thread. */
  place: Place;
  /** The library or shelf of the place. */
  owner: string;
  /** Whoever started or resumed it. Their model budget pays for the digest. */
  personId: string;
  /** The place itself was on the allow-list then, so the digest stops if it is taken off. */
  allowedAsPlace?: boolean;
  language: Language;
  interests: StoredInterest[];
  size: number;
  /** How many people must ask before a paper is read. */
  votesNeeded: number;
  /** In place of the platform's own. */
  readEmoji?: string[];
  /** Whether the place wants the weekly round-up. */
  roundup?: boolean;
  paused?: boolean;
  /** When the next digest is due. It moves on only once that digest is whole. */
  nextAt: Date;
  cursors: Cursor[];
  /** A category with no cursor starts from this announcement day. */
  since: string;
  last?: Outcome;
  /** How many digests in a row the platform has refused. */
  refusals?: number;
  /** The request that last changed it. */
  changedIn?: string;
}

export const subscriptions = defineCollection<Subscription>("digestSubscriptions", [
  { key: { nextAt: 1 } },
  { key: { personId: 1 } },
]);

/** Elsewhere nobody is listening in the morning, so a digest comes only when it is asked for. */
const DELIVERING_PLATFORMS = ["slack", "discord", "telegram"];

export const getsDeliveries = ({ platform }: Place): boolean => DELIVERING_PLATFORMS.includes(platform);

/** Matches the subscriptions that get digests unasked. */
export const ACTIVE = {
  paused: { $ne: true },
  "interests.0": { $exists: true },
  "place.platform": { $in: DELIVERING_PLATFORMS },
};

export function findSubscription(db: Db, place: Place): Promise<Subscription | null> {
  return subscriptions(db).findOne({ _id: channelKey(place) });
}

export function categoriesOf({ interests }: Pick<Subscription, "interests">): string[] {
  return [...new Set(interests.flatMap(({ categories }) => categories))];
}
