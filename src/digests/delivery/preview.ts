import { notice } from "../../chat/cards.ts";
import { reportFailure } from "../../chat/failure.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { deliveryWords } from "../../wording/digest-delivery.ts";
import { freshFeeds } from "../feeds.ts";
import { subscriptionHere } from "../subscribe.ts";
import { categoriesOf, getsDeliveries, type Subscription, subscriptions } from "../subscriptions.ts";
import { latestCandidates, unseenCandidates } from "./candidates.ts";
import { whileDigesting } from "./daily.ts";
import { makePlan, type Plan, plans } from "./plan.ts";
import { headerOf, postItems } from "./post-items.ts";

const PREVIEWS_AT_ONCE = 2;

async function planOf(turn: Turn, subscription: Subscription, signal: AbortSignal): Promise<Plan> {
  const { services } = turn;
  const { id: requestId, language, personId } = turn.request;
  const begun = await plans(services.db).findOne({ _id: requestId });
  if (begun) return begun;
  const feeds = await freshFeeds(services, categoriesOf(subscription), signal, { atOnce: true });
  const unseen = await unseenCandidates(services.db, subscription, feeds);
  const failure = feeds.find((feed) => feed.failure)?.failure;
  if (failure && unseen.length === 0)
    throw new CarrelError("source_unavailable", deliveryWords.noFeedNow(failure.reason), { temporary: true });
  const candidates = unseen.length > 0 ? unseen : await latestCandidates(services.db, subscription, feeds);
  const kind = getsDeliveries(subscription.place) ? "preview" : "daily";
  const asked = { language, personId, requestId, signal };
  return makePlan(services, { _id: requestId, kind, subscription, feeds, candidates, ...asked });
}

async function preview(turn: Turn, signal: AbortSignal): Promise<void> {
  const { services, request } = turn;
  const subscription = await subscriptionHere(turn);
  const plan = await planOf(turn, subscription, signal);
  const header = headerOf(services, subscription, plan);
  const nothing = notice(turn.say(plan.considered > 0 ? deliveryWords.noneMatched : deliveryWords.nothingNew));
  await services.outbox.show(turn.envelope(), plan.entries.length > 0 ? header : { ...header, ...nothing });
  await postItems(services, subscription, plan, { requestId: request.id, signal });
  // A preview leaves the scheduled digest to come. Where none is scheduled, this was the digest.
  if (getsDeliveries(subscription.place)) return;
  await subscriptions(services.db).updateOne({ _id: subscription._id }, { $set: { cursors: plan.cursors } });
}

export const previewJob: Job<Services, { request: Request; channel: string }> = {
  name: "digest.now",
  concurrency: () => PREVIEWS_AT_ONCE,

  async run(services, { request, channel }, { signal }) {
    await whileDigesting(services, channel, signal, (held) => preview(new Turn(services, request, held), held));
    return undefined;
  },

  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};

/** The progress message becomes the header, so it stands where the papers will. */
export async function startPreview(asked: Turn): Promise<void> {
  const { _id: channel, place } = await subscriptionHere(asked);
  const turn = asked.with({ place });
  const { request, services, tags } = turn;
  await turn.reply({ ...notice(turn.say(deliveryWords.picking)), working: true });
  await services.queue.enqueue(previewJob, { request, channel }, { key: request.id, tags });
}
