/** The daily removal of what no TTL index can expire by itself. */
import type { Db } from "mongodb";
import type { Services } from "../services.ts";
import { deleteStrayChunks } from "../storage/blobs.ts";
import { deleteSupersededCheckpoints } from "../storage/checkpoints.ts";
import { inDays } from "../storage/collections.ts";
import { type Job, PRIORITY } from "../storage/job.ts";
import { lastDone, periodOf, recordDone } from "./rounds.ts";

/** By then, no process is still writing it. */
const SETTLED_DAYS = 2;
const CACHED_NOTE_DAYS = 180;
const STRANGER_DAYS = 90;
const USAGE_DAYS = 90;

/** Collections whose rows carry no date, and for how many days after this job first sees one it is kept. */
const undated = (buttonDays: number): Record<string, number> => ({
  intents: buttonDays,
  telegramReadButtons: buttonDays,
  // It stops a second press, so it must outlast every button of its group.
  choicesMade: 2 * buttonDays,
  drafts: CACHED_NOTE_DAYS,
  strangersTold: STRANGER_DAYS,
  // Only the rows of earlier releases lack a date.
  modelUsage: USAGE_DAYS,
});

async function expire(db: Db, name: string, days: number): Promise<number> {
  const rows = db.collection(name);
  await rows.updateMany({ expiresAt: null }, { $set: { expiresAt: inDays(days) } });
  return (await rows.deleteMany({ expiresAt: { $lte: new Date() } })).deletedCount;
}

export const cleanUpJob: Job<Services, undefined> = {
  name: "upkeep.cleanUp",
  concurrency: () => 1,
  async run({ db, log, settings, now }, _, { signal }) {
    const startedAt = performance.now();
    const deleted: Record<string, number> = {
      checkpoints: await deleteSupersededCheckpoints(db, inDays(-SETTLED_DAYS), signal),
      chunks: await deleteStrayChunks(db, inDays(-SETTLED_DAYS)),
    };
    for (const [name, days] of Object.entries(undated(settings.CARREL_BUTTON_DAYS)))
      deleted[name] = await expire(db, name, days);
    await recordDone(db, "clean-up", now());
    const latencyMs = Math.round(performance.now() - startedAt);
    log.info({ requestId: "clean-up", step: "clean-up", latencyMs, deleted }, "old rows were deleted");
    return undefined;
  },
  giveUp: async ({ log }, _, error) => log.warn({ err: error, recovery: "try again tomorrow" }, "the clean-up stopped"),
};

export async function enqueueCleanUp({ db, queue, now }: Services): Promise<void> {
  const [last, day] = [await lastDone(db, "clean-up"), periodOf(now(), 24)];
  // A new installation has nothing old.
  if (!last) return recordDone(db, "clean-up", now());
  if (periodOf(last, 24) !== day)
    await queue.enqueue(cleanUpJob, undefined, { key: String(day), priority: PRIORITY.bulk });
}
