import type { Db } from "mongodb";
import { findIntent, type Intent, reactionIntentId, storeIntent } from "./buttons.ts";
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
  await Promise.all(
    reactions.flatMap(({ emoji, added, removed }) => [
      added && storeIntent(db, idOf(place, messageId, emoji, true), place, added),
      removed && storeIntent(db, idOf(place, messageId, emoji, false), place, removed),
    ]),
  );
}

export async function reactionIntent(db: Db, { place, messageId, emoji, added }: ReactionEvent) {
  const own = await findIntent(db, idOf(place, messageId, emoji, added), place);
  if (own) return own;
  const first = (await posts(db).findOne({ channel: channelKey(place), messageIds: messageId }))?.messageIds[0];
  return first && first !== messageId ? findIntent(db, idOf(place, first, emoji, added), place) : null;
}
