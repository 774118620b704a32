import type { Db } from "mongodb";
import { CarrelError } from "../errors.ts";
import type { Services } from "../services.ts";
import { type Announcement, ARXIV_ZONE } from "../sources/arxiv-listing.ts";
import { outage } from "../sources/http.ts";
import type { PaperRecord } from "../sources/record.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../storage/collections.ts";
import { withLease } from "../storage/lease.ts";
import type { DigestPaper } from "./subscriptions.ts";
import { addDays, dayIn, instantOf, WEEKDAYS, weekdayOf } from "./timetable.ts";

/** What is known of one category's feed. Every subscriber shares it. */
export interface Feed {
  _id: string;
  /** Counts the times that papers were listed. Listings with a higher number are not yet whole. */
  batch: number;
  /** The first and the last announcement day that were collected. */
  first?: string;
  through?: string;
  /** How many papers the feed had on `through`. */
  announced?: number;
  /** The first of the days that passed unseen, until the API has made up for them. */
  missedFrom?: string;
  failure?: { since: Date; tries: number; reason: string };
  /** It is not asked again before this. */
  notBefore?: Date;
}

export interface Listing {
  _id: string;
  category: string;
  batch: number;
  day: string;
  /** The API does not say on which of the missed days a paper came: on one from this to `day`. */
  firstDay: string;
  paper: DigestPaper;
  expiresAt: Date;
}

export const feeds = defineCollection<Feed>("digestFeeds");
export const listings = defineCollection<Listing>("digestListings", [{ key: { category: 1, batch: 1 } }, EXPIRY_INDEX]);

const MINUTE_MS = 60_000;
/** The feed is replaced at midnight, give or take. */
const REPLACED_WITHIN_MS = 30 * MINUTE_MS;
const FIRST_RETRY_MS = 10 * MINUTE_MS;
const LONGEST_RETRY_MS = 60 * MINUTE_MS;
/** A holiday may leave the feed as it was, but not for longer than this. */
const FROZEN_DAYS = 5;
/** Moderation can hold a paper for days after it was submitted. */
const HELD_DAYS = 7;
export const CATCH_UP_DAYS = 14;
/** Longer than a catch-up and a hold together, so that a recovery knows what was listed before. */
const KEPT_DAYS = 30;

const weekdayUpTo = (day: string): string => (WEEKDAYS.includes(weekdayOf(day)) ? day : weekdayUpTo(addDays(day, -1)));
const weekdayBefore = (day: string): string => weekdayUpTo(addDays(day, -1));
const weekdayAfter = (day: string): string => addDays(day, { 5: 3, 6: 2 }[weekdayOf(day)] ?? 1);
const later = (a: string, b: string): string => (a > b ? a : b);

/** The latest day on which the feed should have had papers. Holidays are not known ahead: their feed is empty. */
export const announcementDay = (now: Date): string =>
  weekdayUpTo(dayIn(new Date(now.getTime() - REPLACED_WITHIN_MS), ARXIV_ZONE));

/** A day's feed has what was submitted by 14:00 on the weekday before it. */
const deadlineFor = (day: string): Date => instantOf(weekdayBefore(day), "14:00", ARXIV_ZONE);

const lacksToday = (feed: Feed, now: Date): boolean => (feed.through ?? "") < announcementDay(now);
export const isBehind = (feed: Feed, now: Date): boolean => lacksToday(feed, now) || feed.missedFrom !== undefined;
export const isWorthAsking = (feed: Feed, now: Date): boolean => isBehind(feed, now) && (feed.notBefore ?? now) <= now;

export async function feedsOf(db: Db, categories: string[]): Promise<Feed[]> {
  const known = await feeds(db)
    .find({ _id: { $in: categories } })
    .toArray();
  return categories.map((_id) => known.find((feed) => feed._id === _id) ?? { _id, batch: 0 });
}

/** A paper that is listed already keeps its batch, so no subscriber meets it twice. */
async function list(db: Db, feed: Feed, day: string, records: PaperRecord[], firstDay = day): Promise<number> {
  const batch = feed.batch + 1;
  const writes = records.map(({ arxivId: id = "", title, authors, abstract = "" }) => {
    const paper = { id, title, authors, abstract };
    const $setOnInsert = { category: feed._id, batch, day, firstDay, paper, expiresAt: inDays(KEPT_DAYS) };
    return { updateOne: { filter: { _id: `${feed._id} ${id}` }, update: { $setOnInsert }, upsert: true } };
  });
  if (writes.length > 0) await listings(db).bulkWrite(writes, { ordered: false });
  return batch;
}

/** The first day whose papers this announcement leaves unseen, if any. */
function firstMissed({ through }: Feed, { day, papers, isFull }: Announcement): string | undefined {
  // A first subscriber at the weekend gets Friday's papers.
  if (!through && papers.length === 0) return weekdayBefore(day);
  if (through && weekdayAfter(through) < day) return weekdayAfter(through);
  return isFull ? day : undefined;
}

async function takeFeed({ db, log, now, sources }: Services, feed: Feed, signal: AbortSignal): Promise<Feed> {
  const announcement = await sources.arxivListing.announcement(feed._id, signal);
  const { day, papers, unreadable } = announcement;
  if (day < addDays(announcementDay(now()), -FROZEN_DAYS)) throw outage("arXiv", `feed unchanged since ${day}`);
  if (day <= (feed.through ?? "")) return feed;
  if (unreadable > 0) log.warn({ category: feed._id, unreadable, recovery: "skip" }, "feed entries could not be read");
  const missedFrom = feed.missedFrom ?? firstMissed(feed, announcement);
  const batch = await list(db, feed, day, papers);
  return { ...feed, batch, first: feed.first ?? missedFrom ?? day, through: day, announced: papers.length, missedFrom };
}

async function recover({ db, now, sources }: Services, feed: Feed, signal: AbortSignal): Promise<Feed> {
  const { missedFrom, through = "", first = "" } = feed;
  if (!missedFrom) return feed;
  const start = later(missedFrom, addDays(through, -CATCH_UP_DAYS));
  // Only what was listed before tells a held paper from an old one, so the search stops where the listings do.
  const reach = start === missedFrom ? later(first, addDays(start, -HELD_DAYS)) : start;
  const records = await sources.arxivListing.submittedBetween(
    feed._id,
    deadlineFor(weekdayBefore(reach)),
    now(),
    signal,
  );
  const batch = await list(db, feed, later(start, weekdayBefore(through)), records, start);
  return { ...feed, batch, missedFrom: undefined };
}

async function collect(services: Services, known: Feed, signal: AbortSignal): Promise<Feed> {
  const { db, log } = services;
  const now = services.now();
  const after = (waitMs: number): Date => new Date(now.getTime() + Math.min(waitMs, LONGEST_RETRY_MS));
  let feed = known;
  try {
    if (lacksToday(feed, now)) feed = await takeFeed(services, feed, signal);
    feed = await recover(services, feed, signal);
    feed = { ...feed, failure: undefined, notBefore: lacksToday(feed, now) ? after(LONGEST_RETRY_MS) : undefined };
  } catch (error) {
    if (!(error instanceof CarrelError)) throw error;
    log.warn({ category: feed._id, err: error, recovery: "retry" }, "a feed could not be collected");
    const { since, tries } = feed.failure ?? { since: now, tries: 0 };
    // The rest of the wording is advice for someone who wanted one paper.
    const failure = { since, tries: tries + 1, reason: /\((.+)\)/.exec(error.message)?.[1] ?? error.code };
    feed = { ...feed, failure, notBefore: after(Math.max(FIRST_RETRY_MS * 2 ** tries, error.retryAfterMs ?? 0)) };
  }
  await feeds(db).replaceOne({ _id: feed._id }, feed, { upsert: true });
  return feed;
}

/**
 * Brings these feeds up to date as far as arXiv allows. Whoever comes first fetches, and the rest wait for that.
 * `atOnce` cuts short the wait after a failure, for someone who is asking now.
 */
export async function freshFeeds(
  services: Services,
  categories: string[],
  signal: AbortSignal,
  { atOnce = false } = {},
): Promise<Feed[]> {
  const { db, now, settings } = services;
  const isDue = (feed: Feed): boolean => isWorthAsking(feed, now()) || (atOnce && feed.failure !== undefined);
  const fresh: Feed[] = [];
  for (const seen of await feedsOf(db, categories)) {
    const lease = { key: `feed ${seen._id}`, leaseMs: settings.CARREL_LEASE_MS, signal };
    const refresh = () =>
      withLease(db, lease, async (held) => {
        const [feed = seen] = await feedsOf(db, [seen._id]);
        return isDue(feed) ? collect(services, feed, held.signal) : feed;
      });
    fresh.push(isDue(seen) ? await refresh() : seen);
  }
  return fresh;
}
