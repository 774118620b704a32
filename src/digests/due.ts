import { textToEmbed } from "../ranking/features.ts";
import type { Services } from "../services.ts";
import { NO_MODEL } from "../settings/local-models.ts";
import { type Job, PRIORITY } from "../storage/job.ts";
import { BACKGROUND } from "../storage/queue.ts";
import { dailyDigestJob } from "./delivery/daily.ts";
import { feedsOf, freshFeeds, isWorthAsking, listings } from "./feeds.ts";
import { paperVectors } from "./selection/vectors.ts";
import { ACTIVE, subscriptions } from "./subscriptions.ts";

/** What is still due after this long is enqueued again, so no failure can leave it stranded. */
const ROUND_MS = 10 * 60_000;

const roundOf = (now: Date): number => Math.floor(now.getTime() / ROUND_MS);

/** Done at night, so that the morning's first digest is not late. Whatever is left, that digest does itself. */
export const embedListingsJob: Job<Services, { category: string; day: string }> = {
  name: "digest.embed",
  concurrency: () => 1,
  async run(services, { category, day }, { signal }) {
    const listed = await listings(services.db).find({ category, day }).toArray();
    const model = listed.length > 0 ? await services.encoders.embedder() : undefined;
    const texts = listed.map(({ paper }) => textToEmbed(paper));
    if (model) await paperVectors(services, model, texts, signal);
    return undefined;
  },
  giveUp: async ({ log }, { category }, error) =>
    log.warn({ category, err: error, recovery: "embed when a digest is made" }, "listings could not be embedded"),
};

/** The feed is replaced daily, so it is collected on days with no digest too. */
export const collectFeedJob: Job<Services, { category: string }> = {
  name: "digest.feed",
  concurrency: () => 1,
  async run(services, { category }, { signal }) {
    const [feed] = await freshFeeds(services, [category], signal);
    if (!feed?.through || !feed.announced || services.settings.CARREL_EMBEDDING_MODEL === NO_MODEL) return undefined;
    const day = feed.through;
    const options = { key: `${category} ${day}`, tags: [BACKGROUND], priority: PRIORITY.bulk };
    await services.queue.enqueue(embedListingsJob, { category, day }, options);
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
