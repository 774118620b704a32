import type { Services } from "../services.ts";
import { type Job, PRIORITY } from "../storage/job.ts";
import { dailyDigestJob } from "./delivery/daily.ts";
import { feedsOf, freshFeeds, isWorthAsking } from "./feeds.ts";
import { ACTIVE, subscriptions } from "./subscriptions.ts";

/** What is still due after this long is enqueued again, so no failure can leave it stranded. */
const ROUND_MS = 10 * 60_000;

const roundOf = (now: Date): number => Math.floor(now.getTime() / ROUND_MS);

/** The feed is replaced daily, so it is collected on days with no digest too. */
export const collectFeedJob: Job<Services, { category: string }> = {
  name: "digest.feed",
  concurrency: () => 1,
  async run(services, { category }, { signal }) {
    await freshFeeds(services, [category], signal);
    return undefined;
  },
  giveUp: async ({ log }, { category }, error) => log.error({ category, err: error }, "a feed could not be collected"),
};

export async function enqueueFeeds({ db, queue, now }: Services): Promise<void> {
  const categories: string[] = await subscriptions(db).distinct("interests.categories", ACTIVE);
  for (const feed of await feedsOf(db, categories)) {
    if (!isWorthAsking(feed, now())) continue;
    const options = { key: `${feed._id} ${roundOf(now())}`, priority: PRIORITY.bulk };
    await queue.enqueue(collectFeedJob, { category: feed._id }, options);
  }
}

export async function enqueueDigests({ db, outbox, queue, now }: Services): Promise<void> {
  const due = subscriptions(db).find({ ...ACTIVE, nextAt: { $lte: now() } }, { projection: { place: 1, nextAt: 1 } });
  for (const { _id, place, nextAt } of await due.sort({ nextAt: 1 }).toArray()) {
    if (!outbox.connected(place.platform)) continue;
    const options = { key: `${_id} ${nextAt.getTime()} ${roundOf(now())}`, priority: PRIORITY.bulk };
    await queue.enqueue(dailyDigestJob, { channel: _id }, options);
  }
}
