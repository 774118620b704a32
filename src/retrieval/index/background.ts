import { aborted } from "node:util";
import { versionWanted } from "../../documents/version.ts";
import type { CarrelError } from "../../errors.ts";
import { files, loadDocument } from "../../library/files.ts";
import type { Embedder } from "../../models/encoder.ts";
import type { Services } from "../../services.ts";
import { type Job, PRIORITY } from "../../storage/job.ts";
import { randomId } from "../../storage/keys.ts";
import { withLease } from "../../storage/lease.ts";
import { BACKGROUND } from "../../storage/queue.ts";
import { waitForVectorIndex } from "./atlas-index.ts";
import { embedPending } from "./embedding.ts";
import { indexWords, unlessRemoved } from "./index-words.ts";
import { fileTerms, INDEX_VERSION } from "./rows.ts";

/** In units of CARREL_RETRY_MS: by default, a minute. */
const RETRY_WAITS = 30;

type Chore = Job<Services, undefined>;

/** The model may be downloading, which a process that is stopping does not wait for. */
async function embedderUnlessStopped({ encoders }: Services, signal: AbortSignal): Promise<Embedder | undefined> {
  const embedder = await Promise.race([encoders.embedder(), aborted(signal, encoders).then(() => undefined)]);
  signal.throwIfAborted();
  return embedder;
}

/** Embeds what is still to do. Gives the reason if some of it could not be done. */
export async function embedAll(services: Services, signal: AbortSignal): Promise<CarrelError | undefined> {
  const embedder = await embedderUnlessStopped(services, signal);
  if (!embedder) return undefined;
  const request = { key: "embedding", leaseMs: services.settings.CARREL_LEASE_MS, signal };
  const { created, failure } = await withLease(services.db, request, (lease) =>
    embedPending(services, embedder, lease.signal),
  );
  if (created) await waitForVectorIndex(services, created, signal);
  return failure;
}

/** Indexes the words of files that have no index, or one from an earlier Carrel, which may mean parsing them again. */
export async function indexAllWords(services: Services, signal: AbortSignal): Promise<void> {
  const { db } = services;
  const wanted = versionWanted(services.settings);
  const current = { indexVersion: { $gte: INDEX_VERSION }, parserVersion: { $gte: wanted } };
  const ids = { projection: { _id: 1 } };
  const done = new Set((await fileTerms(db).find(current, ids).toArray()).map(({ _id }) => _id));
  const due = (await files(db).find({}, ids).toArray()).filter(({ _id }) => !done.has(_id));
  for (const { _id } of due) {
    signal.throwIfAborted();
    await loadDocument(services, _id, signal).catch(unlessRemoved);
    signal.throwIfAborted();
    await indexWords(services, _id, signal);
    // An abstract, or a file that can no longer be parsed, keeps its old parse and is not tried again.
    await fileTerms(db).updateOne({ _id }, { $max: { parserVersion: wanted } });
  }
}

const giveUp: Chore["giveUp"] = async ({ log }, _, error) =>
  log.warn({ err: error, recovery: "go on at the next read, search or start" }, "indexing stopped");

/** These jobs carry no data. The rows say what is left, so any process can go on where another stopped. */
async function queueChore({ queue }: Services, job: Chore): Promise<void> {
  if (await queue.hasWaiting(job)) return;
  await queue.enqueue(job, undefined, { key: randomId(), tags: [BACKGROUND], priority: PRIORITY.bulk });
}

export const embedJob: Chore = {
  name: "index.embed",
  concurrency: () => 1,
  giveUp,
  async run(services, _, { signal }) {
    const failure = await embedAll(services, signal);
    if (!failure || (await services.queue.hasWaiting(embedJob))) return undefined;
    return { againInMs: failure.retryAfterMs ?? services.settings.CARREL_RETRY_MS * RETRY_WAITS };
  },
};

export const catchUpJob: Chore = {
  name: "index.catchUp",
  concurrency: () => 1,
  giveUp,
  async run(services, _, { signal }) {
    await queueEmbedding(services);
    await indexAllWords(services, signal);
    await queueEmbedding(services);
    return undefined;
  },
};

export const queueEmbedding = (services: Services): Promise<void> => queueChore(services, embedJob);

/** Brings the whole index up to date in the background. */
export const queueCatchUp = (services: Services): Promise<void> => queueChore(services, catchUpJob);

const caughtUpAt = new WeakMap<Services["queue"], number>();
const CATCH_UP_EVERY_MS = 600_000;

/** For searches, which so make up for terminals that exited early, without a job for each. */
export async function catchUpNowAndThen(services: Services): Promise<void> {
  if (Date.now() - (caughtUpAt.get(services.queue) ?? 0) < CATCH_UP_EVERY_MS) return;
  caughtUpAt.set(services.queue, Date.now());
  await queueCatchUp(services);
}
