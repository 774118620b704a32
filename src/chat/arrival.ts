import type { Db } from "mongodb";
import { takesPartIn } from "../commands/messages.ts";
import { isAddressed } from "../commands/recognise.ts";
import type { Services } from "../services.ts";
import { barePaperLinks } from "../sources/references.ts";
import { type ChatEvent, channelKey, type Place } from "./events.ts";
import { type Posted, posts } from "./outbox.ts";
import { type Arrival, lineOf, receivedEvents } from "./received.ts";
import { asSecret } from "./secrets.ts";

function targetOf(event: ChatEvent): string | undefined {
  if (event.kind === "button" || event.kind === "reaction") return event.messageId;
  return event.kind === "joined" ? undefined : event.replyTo;
}

/** Works out the thread from the message that an event points to, as not every platform says. */
async function locate(db: Db, event: ChatEvent, ours: Posted | null): Promise<Arrival> {
  const { place } = event;
  const isOnMessage = event.kind === "button" || event.kind === "reaction";
  const messageId = targetOf(event);
  const theirs =
    messageId && !ours ? await receivedEvents(db).findOne({ channel: channelKey(place), messageId }) : null;
  const known: Place | undefined = ours?.place ?? theirs?.place;
  const root = isOnMessage ? undefined : ours?.messageIds[0];
  const origin = { ...place, topic: place.topic ?? known?.topic, thread: place.thread ?? known?.thread ?? root };
  const ownMessage = event.kind === "joined" ? undefined : (ours?.messageIds[0] ?? event.messageId);
  const thread = origin.thread ?? (place.direct ? undefined : ownMessage);
  return { event, origin, place: { ...origin, thread }, repliesToCarrel: !isOnMessage && ours !== null };
}

/** Talk between people, at the top of a channel or in a thread where Carrel has no part. */
async function isChatter(services: Services, arrival: Arrival): Promise<boolean> {
  const { event, origin, place } = arrival;
  if (event.kind !== "message" || isAddressed(arrival)) return false;
  if (event.files.length > 0 || barePaperLinks(event.text).length > 0) return false;
  if (!origin.thread) return true;
  // A chain of replies is followed through its stored messages, so it must have no gap.
  if (!event.place.thread) return false;
  if (await asSecret(services, arrival)) return false;
  // An event that is still waiting may bring Carrel in. If none is, what the earlier ones did is there to be seen.
  const waiting = { line: lineOf(services.queue.lane, place), waiting: { $exists: true } };
  return !(await receivedEvents(services.db).findOne(waiting)) && !(await takesPartIn(services, place));
}

/** On other people's messages, only the reaction that accepts an offer to read means anything. */
function needsCarrelsMessage({ outbox }: Services, event: ChatEvent): boolean {
  return event.kind === "reaction" && event.emoji !== outbox.connected(event.place.platform)?.readEmoji;
}

/** The event in its conversation. Nothing if it is none of Carrel's business, and so is never stored. */
export async function arrivalOf(services: Services, event: ChatEvent): Promise<Arrival | undefined> {
  const { db } = services;
  const target = targetOf(event);
  const ours = target ? await posts(db).findOne({ channel: channelKey(event.place), messageIds: target }) : null;
  if (!ours && needsCarrelsMessage(services, event)) return undefined;
  const arrival = await locate(db, event, ours);
  return (await isChatter(services, arrival)) ? undefined : arrival;
}
