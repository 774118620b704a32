import type { Db } from "mongodb";
import { allowances, strangersTold } from "../../chat/access.ts";
import { intents } from "../../chat/buttons.ts";
import { conversations } from "../../chat/conversations.ts";
import { posts } from "../../chat/outbox.ts";
import { receivedEvents } from "../../chat/received.ts";
import { linkCodes } from "../../commands/link.ts";
import { forgetModelReplies } from "../../models/saved-replies.ts";
import { forgetUsage } from "../../models/usage.ts";
import { forgetThreads } from "../../storage/checkpoints.ts";
import { forgetRates } from "../../storage/pacer.ts";
import { type Footprint, NOBODY } from "./footprint.ts";

export const anyOf = (texts: string[]): string => `(?:${texts.map((text) => RegExp.escape(text)).join("|")})`;

export async function eraseRequests(db: Db, { personIds, accounts }: Footprint, requestIds: string[]): Promise<void> {
  const theirs = { $in: personIds };
  await forgetModelReplies(db, requestIds);
  const offered = [{ onceIn: { $in: requestIds } }, { "data.card.requestId": { $in: requestIds } }];
  await intents(db).deleteMany({ $or: [{ onlyFor: theirs }, { awaitedFrom: theirs }, ...offered] });
  // The thread of a note has the id of its asker in the middle.
  await forgetThreads(db, new RegExp(`\\|${anyOf(personIds)}\\|`));
  await forgetUsage(db, personIds);
  await conversations(db).updateMany({ speakers: theirs }, { $pullAll: { speakers: personIds } });
  await linkCodes(db).deleteMany({ $or: [{ personId: theirs }, { "used.personId": theirs }] });
  await strangersTold(db).deleteMany({ _id: { $in: accounts } });
  // The allow-list is the operator's, and stays.
  await allowances(db).updateMany({ allowedBy: theirs }, { $set: { allowedBy: NOBODY } });
}

/** Carrel's last message leaves such rows too, so this runs after it. */
export async function eraseDirectChats(db: Db, { personIds, directChannels }: Footprint): Promise<void> {
  const channel = { $in: directChannels };
  const conversation = `${anyOf(directChannels)}/`;
  await posts(db).deleteMany({ channel });
  await intents(db).deleteMany({ channel });
  await conversations(db).deleteMany({ _id: new RegExp(`^${conversation}`) });
  // An event's id stays until it expires, so that a late redelivery is still dropped.
  await receivedEvents(db).updateMany(
    { channel, waiting: { $exists: false } },
    { $set: { line: NOBODY, channel: NOBODY }, $unset: { place: true, messageId: true } },
  );
  const chats = directChannels.map((key) =>
    key
      .split(/:(.*)/, 2)
      .map((part) => RegExp.escape(part))
      .join(":.*[: ]"),
  );
  await forgetRates(db, new RegExp(`:${anyOf(personIds)}$|^(?:${chats.join("|")})$`));
}
