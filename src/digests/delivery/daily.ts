import { isServed } from "../../chat/access.ts";
import { DeliveryError } from "../../chat/adapter.ts";
import { notice } from "../../chat/cards.ts";
import type { Envelope } from "../../chat/outbox.ts";
import { findChannel } from "../../library/channels.ts";
import { NOBODY } from "../../library/forget/footprint.ts";
import { currentPerson } from "../../library/people.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { fingerprint } from "../../storage/keys.ts";
import { withLease } from "../../storage/lease.ts";
import { deliveryWords } from "../../wording/digest-delivery.ts";
import type { Language, Phrase } from "../../wording/phrase.ts";
import { type Feed, freshFeeds, isBehind } from "../feeds.ts";
import { ACTIVE, categoriesOf, type Outcome, type Subscription, subscriptions } from "../subscriptions.ts";
import { nextSlot } from "../timetable.ts";
import { unseenCandidates } from "./candidates.ts";
import { makePlan, type Plan, plans } from "./plan.ts";
import { headerOf, postItems } from "./post-items.ts";

/** How long a digest waits for a feed, and how long a failure lasts before the channel is told. */
const PATIENCE_MS = 2 * 3_600_000;
const TRIES_BEFORE_TELLING = 3;
const REFUSALS_BEFORE_PAUSING = 3;
const DIGESTS_AT_ONCE = 8;

/** Digests of one channel are made one at a time, so that a preview and the morning's never pick the same paper. */
export function whileDigesting<Result>(
  { db, settings }: Services,
  channel: string,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const lease = { key: `digest ${channel}`, leaseMs: settings.CARREL_LEASE_MS, signal };
  return withLease(db, lease, (held) => work(held.signal));
}

/** A place that was allowed in its own right must still be. Any other goes by the person who subscribed it. */
export function isStillServed(services: Services, { allowedAsPlace, personId, place }: Subscription) {
  return isServed(services, allowedAsPlace ? NOBODY : personId, place);
}

export async function languageOf({ db }: Services, { place, personId, language }: Subscription): Promise<Language> {
  return (place.direct ? await currentPerson(db, personId) : await findChannel(db, place))?.language ?? language;
}

function envelopeOf({ _id, place, owner }: Subscription, label: string): Envelope {
  return { key: `digest ${_id} ${label}`, place, owner, requestId: fingerprint(_id, label) };
}

async function tell(services: Services, subscription: Subscription, label: string, words: (status: string) => Phrase) {
  const { outbox } = services;
  const status = `${outbox.adapter(subscription.place).commandLine("digest", subscription.place)} status`;
  await outbox.post(envelopeOf(subscription, label), notice(words(status)[await languageOf(services, subscription)]));
}

/** The feeds that have failed for long enough to go on without them, or nothing while any is still worth waiting for. */
function givenUpOn(feeds: Feed[], dueAt: Date, now: Date): Feed[] | undefined {
  const isLongAgo = (time: Date): boolean => now.getTime() - time.getTime() >= PATIENCE_MS;
  const behind = feeds.filter((feed) => isBehind(feed, now));
  const isHopeless = ({ failure }: Feed): boolean =>
    failure ? failure.tries >= TRIES_BEFORE_TELLING && isLongAgo(failure.since) : isLongAgo(dueAt);
  return behind.every(isHopeless) ? behind.filter(({ failure }) => failure) : undefined;
}

/** Nothing while the digest has to stay due. */
async function planOf(services: Services, subscription: Subscription, signal: AbortSignal): Promise<Plan | undefined> {
  const { db } = services;
  const { nextAt, personId } = subscription;
  const { key: _id, requestId } = envelopeOf(subscription, nextAt.toISOString());
  const begun = await plans(db).findOne({ _id });
  if (begun) return begun;
  const feeds = await freshFeeds(services, categoriesOf(subscription), signal);
  const failing = givenUpOn(feeds, nextAt, services.now());
  if (!failing) return undefined;
  const candidates = await unseenCandidates(db, subscription, feeds);
  const failure = failing[0]?.failure;
  if (failure && candidates.length === 0) {
    const label = `feed ${failure.since.toISOString()}`;
    await tell(services, subscription, label, (status) => deliveryWords.feedDown(failure.reason, status));
    return undefined;
  }
  const kind = nextSlot(subscription, nextAt) <= services.now() ? "catch-up" : "daily";
  const language = await languageOf(services, subscription);
  return makePlan(services, { _id, kind, language, subscription, feeds, candidates, personId, requestId, signal });
}

async function moveOn(
  { db, now }: Services,
  { _id }: Subscription,
  outcome: Omit<Outcome, "at">,
  change: Partial<Subscription> = {},
): Promise<void> {
  // The timetable may have been changed meanwhile.
  const current = await subscriptions(db).findOne({ _id });
  if (!current) return;
  const $set = { ...change, nextAt: nextSlot(current, now()), last: { ...outcome, at: now() } };
  await subscriptions(db).updateOne({ _id }, { $set });
}

async function deliver(services: Services, subscription: Subscription, signal: AbortSignal): Promise<void> {
  if (!(await isStillServed(services, subscription))) return moveOn(services, subscription, { kind: "not_allowed" });
  const plan = await planOf(services, subscription, signal);
  if (!plan) return;
  const { entries, considered, cursors } = plan;
  if (entries.length === 0)
    return moveOn(services, subscription, { kind: considered > 0 ? "no_match" : "quiet" }, { cursors });
  const header = envelopeOf(subscription, subscription.nextAt.toISOString());
  await services.outbox.post(header, headerOf(services, subscription, plan));
  await postItems(services, subscription, plan, { requestId: header.requestId, signal });
  await moveOn(services, subscription, { kind: "sent", papers: entries.length }, { cursors, refusals: 0 });
}

async function deliverIfDue(services: Services, _id: string, signal: AbortSignal): Promise<void> {
  const subscription = await subscriptions(services.db).findOne({ _id, ...ACTIVE, nextAt: { $lte: services.now() } });
  if (!subscription) return;
  try {
    await deliver(services, subscription, signal);
  } catch (error) {
    if (!(error instanceof DeliveryError) || !["forbidden", "gone"].includes(error.fault)) throw error;
    services.log.warn({ channel: _id, err: error, recovery: "try the next slot" }, "a digest could not be posted");
    const refusals = (subscription.refusals ?? 0) + 1;
    const change = { refusals, ...(refusals >= REFUSALS_BEFORE_PAUSING && { paused: true }) };
    await moveOn(services, subscription, { kind: "cannot_post" }, change);
  }
}

export const dailyDigestJob: Job<Services, { channel: string }> = {
  name: "digest",
  concurrency: () => DIGESTS_AT_ONCE,

  async run(services, { channel }, { signal }) {
    await whileDigesting(services, channel, signal, (held) => deliverIfDue(services, channel, held));
    return undefined;
  },

  /** The digest stays due, so the schedule enqueues it again. */
  async giveUp(services, { channel: _id }, error) {
    const { db, log, now } = services;
    const requestId = fingerprint("digest", _id);
    log.error({ channel: _id, requestId, err: error, recovery: "retry" }, "a digest failed");
    const last = { kind: "failed" as const, at: now() };
    await subscriptions(db).updateOne({ _id, "last.kind": { $ne: last.kind } }, { $set: { last } });
    const subscription = await subscriptions(db).findOne({ _id });
    const since = subscription?.last?.at;
    if (!since || now().getTime() - since.getTime() < PATIENCE_MS) return;
    await tell(services, subscription, `failing ${since.toISOString()}`, () => deliveryWords.failing(requestId));
  },
};
