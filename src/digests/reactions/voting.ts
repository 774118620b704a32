import { notice } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { chatWords } from "../../wording/chat.ts";
import { deliveryWords } from "../../wording/digest-delivery.ts";
import { items, type VoteKind, votes } from "../items.ts";
import { getsDeliveries } from "../subscriptions.ts";
import { cancelIfUnwanted, shareRead, startIfWanted } from "./queued-read.ts";
import { BUTTON, showTally } from "./tally.ts";

interface Ballot {
  itemId: string;
  kind: VoteKind;
  via: string;
}

async function withdraw({ services: { db }, request }: Turn, { itemId, kind, via }: Ballot): Promise<void> {
  const own = { itemId, kind, personId: request.personId };
  await votes(db).deleteOne({ ...own, via: [via] });
  await votes(db).updateOne(own, { $pull: { via } });
}

/** A button has no second state, so pressing it again takes the vote back. A request that runs again is no new press. */
async function isSecondPress({ services: { db }, request }: Turn, { itemId, kind, via }: Ballot): Promise<boolean> {
  if (via !== BUTTON) return false;
  const earlier = { itemId, kind, via, personId: request.personId, pressedIn: { $ne: request.id } };
  return (await votes(db).findOne(earlier)) !== null;
}

async function cast({ services: { db, now }, request }: Turn, channel: string, { itemId, kind, via }: Ballot) {
  const $set = { channel, account: request.sender, ...(via === BUTTON && { pressedIn: request.id }) };
  const update = { $set, $addToSet: { via }, $setOnInsert: { at: now() } };
  await votes(db).updateOne({ itemId, kind, personId: request.personId }, update, { upsert: true });
}

/** One more press must not cancel a read by accident, so it offers to. */
async function offerToTakeBack(turn: Turn, ballot: Ballot): Promise<void> {
  const offer = { label: deliveryWords.takeBack, action: unvoteAction, data: ballot, onlyFor: turn.request.personId };
  await turn.whisper({ ...notice(turn.say(deliveryWords.alreadyAsked)), buttons: [await turn.button(offer)] });
}

export const voteAction: Action<Ballot> = {
  name: "digest.vote",
  async run(turn, ballot) {
    const { services, request } = turn;
    const { itemId, kind, via } = ballot;
    const item = await items(services.db).findOne({ _id: itemId });
    if (!item) return turn.whisper(chatWords.buttonExpired);
    const isAgain = await isSecondPress(turn, ballot);
    await (isAgain && kind !== "read" ? withdraw(turn, ballot) : cast(turn, item.channel, ballot));
    if (kind !== "read") {
      if (via === BUTTON) await withdraw(turn, { ...ballot, kind: kind === "up" ? "down" : "up" });
      if (!getsDeliveries(item.place)) await turn.reply(isAgain ? deliveryWords.takenBack : deliveryWords.noted);
      return showTally(services, itemId);
    }
    const read = await startIfWanted(turn, itemId);
    if (read?.state === "done") {
      await shareRead(services, item, read.id, [request.personId]);
      await turn.whisper(deliveryWords.alreadyRead);
    } else if (isAgain && read?.id !== request.id) await offerToTakeBack(turn, ballot);
    return showTally(services, itemId);
  },
};

export const unvoteAction: Action<Ballot> = {
  name: "digest.unvote",
  async run(turn, ballot) {
    await withdraw(turn, ballot);
    if (ballot.kind === "read") await cancelIfUnwanted(turn.services, ballot.itemId);
    await showTally(turn.services, ballot.itemId);
    if (ballot.via === BUTTON) await turn.whisper(deliveryWords.takenBack);
  },
};
