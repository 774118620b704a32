import type { Db } from "mongodb";
import { updateConversation } from "../../chat/conversations.ts";
import { channelKey, conversationKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import type { PersonalData } from "../../commands/command.ts";
import { forgetModelReplies } from "../../models/models.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../storage/collections.ts";
import type { Target } from "../read/reading.ts";
import type { Wish } from "./wish.ts";

const KEPT_DAYS = 30;

/** A search, and the keys of the papers that earlier pages of it have shown. */
export interface Page {
  wish: Wish;
  exclude: string[];
}

/** A numbered list of papers that was posted. It holds ids, and no text of a private file. */
export interface PostedList {
  _id: string;
  requestId: string;
  personId: string;
  channel: string;
  conversations: string[];
  /** In the order shown. */
  targets: Target[];
  /** What "more" goes on from. Only a search has it. */
  next?: Page;
  fileIds: string[];
  at: Date;
  expiresAt: Date;
}

const lists = defineCollection<PostedList>("searches", [
  { key: { conversations: 1, at: -1 } },
  { key: { personId: 1, channel: 1, at: -1 } },
  { key: { fileIds: 1 } },
  EXPIRY_INDEX,
]);

export async function keepList(turn: Turn, label: string, papers: { target: Target }[], next?: Page): Promise<string> {
  const { id: requestId, personId, place } = turn.request;
  const _id = `${requestId} ${label}`;
  const targets = papers.map(({ target }) => target);
  const fileIds = targets.flatMap((target) => ("fileId" in target ? [target.fileId] : []));
  // The top of a channel is no one's conversation.
  const conversations = place.direct || place.thread ? [conversationKey(place)] : [];
  const made = { requestId, personId, channel: channelKey(place), conversations, at: new Date() };
  await lists(turn.services.db).updateOne(
    { _id },
    { $set: { targets, fileIds, next, expiresAt: inDays(KEPT_DAYS) }, $setOnInsert: made },
    { upsert: true, ignoreUndefined: true },
  );
  return _id;
}

/** A list at the top of a channel starts a thread, where follow-ups come. */
export async function openThread({ services, request }: Turn, messageId: string): Promise<void> {
  const thread = { ...request.place, thread: request.place.thread ?? messageId };
  const conversations = conversationKey(thread);
  await lists(services.db).updateMany({ requestId: request.id }, { $addToSet: { conversations } });
  // Speakers are counted only in a conversation that exists.
  await updateConversation(services.db, thread, {});
}

export function listById({ services, request }: Turn, _id: string): Promise<PostedList | null> {
  return lists(services.db).findOne({ _id, channel: channelKey(request.place) });
}

/** The latest list in this thread; outside a thread, this person's latest in the channel, while it is recent. */
export function lastList({ services, request }: Turn, kind?: "search"): Promise<PostedList | null> {
  const { personId, place, origin } = request;
  const since = inDays(-services.settings.CARREL_FOCUS_HOURS / 24);
  const where = origin.thread
    ? { conversations: conversationKey(place) }
    : { personId, channel: channelKey(place), at: { $gt: since } };
  return lists(services.db).findOne({ ...where, ...(kind && { next: { $exists: true } }) }, { sort: { at: -1 } });
}

export async function moveLists(db: Db, fromId: string, personId: string): Promise<void> {
  await lists(db).updateMany({ personId: fromId }, { $set: { personId } });
}

export const forgetListsOnFile = (db: Db, fileId: string): Promise<unknown> =>
  lists(db).deleteMany({ fileIds: fileId });

export const personalSearches: PersonalData = {
  name: "searches",
  export: async (db, personId) =>
    (await lists(db).find({ personId }).toArray()).flatMap(({ next, at }) => (next ? [{ ...next.wish, at }] : [])),
  async erase(db, personId) {
    await forgetModelReplies(db, await lists(db).distinct("requestId", { personId }));
    await lists(db).deleteMany({ personId });
  },
};
