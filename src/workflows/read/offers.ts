import { intents, reactionIntentId, storeIntent } from "../../chat/buttons.ts";
import { notice } from "../../chat/cards.ts";
import type { Attachment, Place } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { findChannel } from "../../library/channels.ts";
import type { PaperRef } from "../../sources/record.ts";
import { readWords } from "../../wording/read.ts";
import type { Target } from "./reading.ts";
import { startReading } from "./start.ts";

export function isPdf({ name, mediaType }: Attachment): boolean {
  return mediaType === "application/pdf" || /\.pdf$/i.test(name);
}

interface OfferedRead {
  targets: Target[];
  words: string;
  origin: Place;
  place: Place;
  /** The message in which Carrel asked first. */
  askedIn?: { postKey: string; buttonId: string };
}

export const acceptOfferAction: Action<OfferedRead> = {
  name: "read.accept",
  async run(turn, { targets, words, origin, place, askedIn }) {
    await startReading(turn.with({ origin, place }), targets, words);
    if (!askedIn) return;
    // The question names the file, and the card now stands in its place.
    await turn.services.outbox.removeAll({ _id: askedIn.postKey });
    await intents(turn.services.db).deleteOne({ _id: askedIn.buttonId });
  },
};

function offered(turn: Turn, targets: Target[], words: string): OfferedRead {
  return { targets, words, origin: turn.request.origin, place: turn.request.place };
}

/** A bare link in a channel gets one reaction, and is read when someone clicks it. */
export async function offerLinks(turn: Turn, messageId: string, refs: PaperRef[]): Promise<void> {
  const { db, outbox } = turn.services;
  const { origin } = turn.request;
  const targets = refs.map((ref) => ({ ref }));
  const intent = { action: acceptOfferAction.name, data: offered(turn, targets, ""), onceIn: turn.request.id };
  await storeIntent(db, reactionIntentId(origin, messageId), origin, intent);
  await outbox.offerRead(origin, messageId);
}

/** Dropped PDFs are read, offered or left alone, as the channel has chosen. Addressing Carrel always reads them. */
export async function takeUploads(turn: Turn, pdfs: Attachment[], words: string, addressed: boolean): Promise<void> {
  const { id, personId, place } = turn.request;
  const targets = pdfs.map((upload) => ({ upload }));
  const policy = addressed ? "read" : ((await findChannel(turn.services.db, place)).uploads ?? "read");
  if (policy === "read") await startReading(turn, targets, words);
  if (policy !== "ask") return;
  const askedIn = { postKey: turn.envelope().key, buttonId: id };
  const data = { ...offered(turn, targets, words), askedIn };
  await storeIntent(turn.services.db, id, place, {
    action: acceptOfferAction.name,
    data,
    onlyFor: personId,
    onceIn: id,
  });
  const question = notice(turn.say(readWords.askFirst(pdfs.map(({ name }) => name))));
  await turn.reply({
    ...question,
    buttons: [{ id, label: turn.say(readWords.readButton), style: "primary" }],
    silent: true,
  });
}
