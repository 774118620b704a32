import type { Db } from "mongodb";
import { holdings } from "../../library/holdings.ts";
import { papers } from "../../library/papers.ts";
import { CATCH_UP_DAYS, type Feed, type Listing, listings } from "../feeds.ts";
import { items } from "../items.ts";
import type { Subscription } from "../subscriptions.ts";
import { addDays } from "../timetable.ts";

export type Candidate = Pick<Listing, "category" | "day" | "firstDay" | "paper">;

const MOST_REMEMBERED = 20_000;
const RECENT_ON_SHELF = 200;
/** A batch never changes once it is whole, and most subscriptions want the same few. */
const remembered = new WeakMap<Db, Map<string, Candidate[]>>();

async function listed(db: Db, feed: Feed, afterBatch: number, fromDay: string): Promise<Candidate[]> {
  const cache = remembered.get(db) ?? new Map<string, Candidate[]>();
  remembered.set(db, cache);
  const key = [feed._id, afterBatch, feed.batch, fromDay].join();
  const known = cache.get(key);
  if (known) return known;
  const found = await listings(db)
    .find({ category: feed._id, batch: { $gt: afterBatch, $lte: feed.batch }, day: { $gte: fromDay } })
    .project<Candidate>({ _id: 0, category: 1, day: 1, firstDay: 1, paper: 1 })
    .sort({ _id: 1 })
    .toArray();
  if (cache.values().reduce((sum, { length }) => sum + length + 1, 0) > MOST_REMEMBERED) cache.clear();
  cache.set(key, found);
  return found;
}

/** The arXiv ids that a place has had in a digest, or has lately read by itself. */
async function alreadyHad(db: Db, { _id, owner }: Subscription): Promise<Set<unknown>> {
  const [sent, held] = await Promise.all([
    items(db).distinct("paper.id", { channel: _id, messageId: { $exists: true } }),
    holdings(db)
      .find({ owner }, { projection: { paperId: 1 }, sort: { readAt: -1 }, limit: RECENT_ON_SHELF })
      .toArray(),
  ]);
  const read =
    held.length > 0 ? await papers(db).distinct("arxivId", { _id: { $in: held.map((h) => h.paperId) } }) : [];
  return new Set([...sent, ...read]);
}

async function notYetHad(db: Db, subscription: Subscription, found: Candidate[][]): Promise<Candidate[]> {
  const had = await alreadyHad(db, subscription);
  return found.flat().filter(({ paper }) => !had.has(paper.id));
}

/** What has been listed since the subscription's last digest. A paper stands once for each of its categories. */
export async function unseenCandidates(db: Db, subscription: Subscription, feeds: Feed[]): Promise<Candidate[]> {
  const { cursors, since } = subscription;
  const found = feeds.map((feed) => {
    const cursor = cursors.find(({ category }) => category === feed._id);
    const oldest = addDays(feed.through ?? since, -CATCH_UP_DAYS);
    return listed(db, feed, cursor?.batch ?? 0, cursor || oldest > since ? oldest : since);
  });
  return notYetHad(db, subscription, await Promise.all(found));
}

/** What is left of each category's last day with papers. */
export async function latestCandidates(db: Db, subscription: Subscription, feeds: Feed[]): Promise<Candidate[]> {
  const found = feeds.map(async (feed) => {
    const latest = await listings(db).findOne({ category: feed._id }, { sort: { day: -1 } });
    return latest ? listed(db, feed, 0, latest.day) : [];
  });
  return notYetHad(db, subscription, await Promise.all(found));
}
