import type { Db } from "mongodb";
import { findIntent, type Intent, reactionIntentId, storeIntents } from "./buttons.ts";
import { channelKey, type Place, type ReactionEvent } from "./events.ts";
import { posts } from "./outbox.ts";

/** What adding one emoji to a message does, and what taking it back does. */
export interface Reaction {
  emoji: string;
  added?: Intent;
  removed?: Intent;
}

const idOf = (place: Place, messageId: string, emoji: string, added: boolean): string =>
  `${reactionIntentId(place, messageId)} ${added ? "+" : "-"}${emoji.replaceAll("\uFE0F", "")}`;

/** Makes reactions to a message set off actions. For a card of several messages, give the first: it stands for all. */
export async function awaitReactions(db: Db, place: Place, messageId: string, reactions: Reaction[]): Promise<void> {
  const byId: [string, Intent][] = [];
  for (const { emoji, added, removed } of reactions) {
    if (added) byId.push([idOf(place, messageId, emoji, true), added]);
    if (removed) byId.push([idOf(place, messageId, emoji, false), removed]);
  }
  await storeIntents(db, place, byId);
}

export async function reactionIntent(db: Db, { place, messageId, emoji, added }: ReactionEvent) {
  const own = await findIntent(db, idOf(place, messageId, emoji, added), place);
  if (own) return own;
  const first = (await posts(db).findOne({ channel: channelKey(place), messageIds: messageId }))?.messageIds[0];
  return first && first !== messageId ? findIntent(db, idOf(place, first, emoji, added), place) : null;
}
