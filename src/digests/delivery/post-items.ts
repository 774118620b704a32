import { DeliveryError } from "../../chat/adapter.ts";
import { storeIntent } from "../../chat/buttons.ts";
import type { Card } from "../../chat/cards.ts";
import { awaitReactions } from "../../chat/reactions.ts";
import type { Services } from "../../services.ts";
import { insertOnce } from "../../storage/collections.ts";
import { type Item, itemIdOf, items, type VoteKind } from "../items.ts";
import { BUTTON } from "../reactions/tally.ts";
import { unvoteAction, voteAction } from "../reactions/voting.ts";
import { getsDeliveries, type Subscription } from "../subscriptions.ts";
import { buttonIdOf, headerCard, itemCard, itemEnvelope, NO_VOTES } from "./cards.ts";
import type { Plan } from "./plan.ts";

const KINDS: VoteKind[] = ["read", "up", "down"];

export function readEmojiOf({ outbox }: Services, { place, readEmoji }: Subscription): string[] {
  return getsDeliveries(place) ? (readEmoji ?? [outbox.adapter(place).readEmoji]) : [];
}

export function headerOf(services: Services, subscription: Subscription, plan: Plan): Card {
  return headerCard(plan, readEmojiOf(services, subscription), subscription.votesNeeded);
}

async function postItem(services: Services, item: Item, readEmoji: string[], requestId: string): Promise<void> {
  const { db, outbox } = services;
  const { _id, place } = item;
  // The id is taken if the paper has already come to this channel.
  const unposted = { _id, messageId: { $exists: false } };
  if (!(await insertOnce(items(db).replaceOne(unposted, item, { upsert: true })))) return;
  const intent = (action: { name: string }, kind: VoteKind, via: string) => ({
    action: action.name,
    data: { itemId: _id, kind, via },
  });
  await Promise.all(
    KINDS.map((kind) => storeIntent(db, buttonIdOf(item, kind), place, intent(voteAction, kind, BUTTON))),
  );
  // Where a digest only answers a request, its messages must be found under that request.
  const asAnswer = getsDeliveries(place) ? {} : { key: `${requestId}:${_id}`, requestId };
  const messageId = await outbox.post({ ...itemEnvelope(item), ...asAnswer }, itemCard(item, NO_VOTES));
  const emojiOf = { read: readEmoji, up: ["👍"], down: ["👎"] };
  const reactions = KINDS.flatMap((kind) =>
    emojiOf[kind].map((emoji) => ({
      emoji,
      added: intent(voteAction, kind, emoji),
      removed: intent(unvoteAction, kind, emoji),
    })),
  );
  await awaitReactions(db, place, messageId, reactions);
  await items(db).updateOne({ _id }, { $set: { messageId } });
}

/** Posts those of a plan's papers that the channel has not had. */
export async function postItems(
  services: Services,
  subscription: Subscription,
  plan: Plan,
  { requestId, signal }: { requestId: string; signal: AbortSignal },
): Promise<void> {
  const { _id: channel, place, owner } = subscription;
  for (const entry of plan.entries) {
    signal.throwIfAborted();
    const where = { _id: itemIdOf(channel, entry.paper.id), channel, place, owner };
    const item = { ...entry, ...where, language: plan.language, postedAt: services.now() };
    try {
      await postItem(services, item, readEmojiOf(services, subscription), requestId);
    } catch (error) {
      if (!(error instanceof DeliveryError) || error.fault !== "rejected") throw error;
      services.log.warn({ item: item._id, err: error, recovery: "skip" }, "a digest's paper was refused");
    }
  }
}
