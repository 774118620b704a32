/** What a restore does about the work that was waiting or under way when its backup was made. */
import type { Db } from "mongodb";
import { receivedEvents } from "../chat/received.ts";
import { announcementDay } from "../digests/feeds.ts";
import { items } from "../digests/items.ts";
import { ACTIVE, subscriptions } from "../digests/subscriptions.ts";
import { addDays, nextSlot } from "../digests/timetable.ts";
import { inDays } from "../storage/collections.ts";
import { jobRows } from "../storage/job.ts";

const CLOSED_JOB_DAYS = 7;

/** Digests that fell due after the backup may have been sent, so each goes on with the papers announced since. */
async function skipPastDigests(db: Db, now: Date): Promise<void> {
  for await (const subscription of subscriptions(db).find({ ...ACTIVE, nextAt: { $lte: now } })) {
    let last = subscription.nextAt;
    while (nextSlot(subscription, last) <= now) last = nextSlot(subscription, last);
    const $set = { nextAt: nextSlot(subscription, now), cursors: [], since: addDays(announcementDay(last), 1) };
    await subscriptions(db).updateOne({ _id: subscription._id }, { $set });
  }
}

/** Most of it was finished after the backup, and would be posted twice. Returns how many jobs there were. */
export async function dropUnfinishedWork(db: Db, now: Date): Promise<number> {
  await receivedEvents(db).updateMany({ waiting: { $exists: true } }, { $unset: { waiting: true } });
  await db.collection("telegramAlbums").deleteMany({});
  await items(db).updateMany({ "read.state": { $in: ["waiting", "started"] } }, { $unset: { read: true } });
  await skipPastDigests(db, now);
  // Someone who asked to be forgotten still is. The other rows stay, closed, so that their keys stop a repeat.
  const closed = { open: false, nextRunAt: null, lockedAt: null, expiresAt: inDays(CLOSED_JOB_DAYS) };
  const droppable = { open: true, name: { $not: /\/forget$/ } };
  return (await jobRows(db).updateMany(droppable, { $set: closed, $unset: { payload: true } })).matchedCount;
}

/** Frees the open jobs from the processes that held them, and returns how many are open. */
export async function releaseJobs(db: Db, now: Date): Promise<number> {
  const free = { lockedAt: null, nextRunAt: now, stops: "$starts" };
  await jobRows(db).updateMany({ open: true, lockedAt: { $ne: null } }, [{ $set: free }]);
  return jobRows(db).countDocuments({ open: true });
}
