import { type Db, Timestamp } from "mongodb";
import { commandIn } from "../commands/recognise.ts";
import { checkedScope } from "../library/membership.ts";
import { searchAndCount } from "../retrieval/index/library-search.ts";
import type { Services } from "../services.ts";
import { barePaperLinks } from "../sources/references.ts";
import { inDays, insertOnce, startingWith } from "../storage/collections.ts";
import { fingerprint } from "../storage/keys.ts";
import type { Inbox } from "./adapter.ts";
import { drainJob } from "./drain.ts";
import { type ChatEvent, channelKey, conversationKey, type Place } from "./events.ts";
import { posts } from "./outbox.ts";
import { type Arrival, receivedEvents } from "./received.ts";
import { asSecret, handleSecret } from "./secrets.ts";
import { suggestPapers } from "./suggestions.ts";

/** Long enough to drop any redelivery, and to follow a reply to someone's earlier message. */
const REMEMBERED_DAYS = 30;

/** The server puts its own clock in place of an empty timestamp, which numbers the events of all gateways. */
const NEXT_NUMBER = new Timestamp(0n);

/** The id under which an event is logged, and by which its posts and jobs are keyed. */
export const requestIdOf = (event: ChatEvent): string => fingerprint(event.place.platform, event.id);

type Located = Arrival & { isOnCarrels: boolean };

/** Works out the thread from the message that an event points to, as not every platform says. */
async function locate(db: Db, event: ChatEvent): Promise<Located> {
  const { place } = event;
  const channel = channelKey(place);
  const isOnMessage = event.kind === "button" || event.kind === "reaction";
  const target = isOnMessage ? event.messageId : event.kind === "joined" ? undefined : event.replyTo;
  const ours = target ? await posts(db).findOne({ channel, messageIds: target }) : null;
  const theirs = target && !ours ? await receivedEvents(db).findOne({ channel, messageId: target }) : null;
  const known: Place | undefined = ours?.place ?? theirs?.place;
  const root = isOnMessage ? undefined : ours?.messageIds[0];
  const origin = { ...place, topic: place.topic ?? known?.topic, thread: place.thread ?? known?.thread ?? root };
  const ownMessage = event.kind === "joined" ? undefined : (ours?.messageIds[0] ?? event.messageId);
  const thread = origin.thread ?? (place.direct ? undefined : ownMessage);
  return {
    event,
    origin,
    place: { ...origin, thread },
    repliesToCarrel: !isOnMessage && ours !== null,
    isOnCarrels: ours !== null,
  };
}

/** Talk between people at the top of a channel is none of Carrel's business, and is never stored. */
function isChatter({ event, origin }: Arrival): boolean {
  if (event.kind !== "message" || origin.direct || origin.thread || event.mentionsCarrel) return false;
  return event.files.length === 0 && barePaperLinks(event.text).length === 0;
}

/** On other people's messages, only the reaction that accepts an offer to read means anything. */
function isIdleReaction({ outbox }: Services, event: ChatEvent): boolean {
  return event.kind === "reaction" && event.emoji !== outbox.connected(event.place.platform)?.readEmoji;
}

const enqueueTurn = ({ queue }: Services, requestId: string): Promise<void> =>
  queue.enqueue(drainJob, { requestId }, { key: requestId, tags: [`request:${requestId}`] });

/** For a gateway that died between storing an event and queueing it, on a platform that does not deliver again. */
export async function enqueueStrandedEvents(services: Services): Promise<void> {
  const { db, queue } = services;
  const untouched = { line: startingWith(`${queue.lane} `), waiting: { $exists: true }, fence: { $exists: false } };
  const waiting = await receivedEvents(db).distinct("_id", untouched);
  for (const requestId of await queue.missingKeys(drainJob, waiting)) await enqueueTurn(services, requestId);
}

async function store(services: Services, event: ChatEvent): Promise<void> {
  const { db, queue, registry } = services;
  const startedAt = performance.now();
  const { isOnCarrels, ...arrival } = await locate(db, event);
  if (isChatter(arrival) || (!isOnCarrels && isIdleReaction(services, event))) return;
  const _id = requestIdOf(event);
  const expiresAt = inDays(REMEMBERED_DAYS);
  const { place } = arrival;
  const secret = await asSecret(services, arrival);
  if (secret) {
    const trace = {
      _id,
      line: _id,
      number: NEXT_NUMBER,
      channel: channelKey(place),
      place,
      unfinishedTries: 0,
      expiresAt,
    };
    if (!(await insertOnce(receivedEvents(db).insertOne(trace)))) return;
    const handled = handleSecret(services, _id, secret);
    return queue.countWhile(
      `request:${_id}`,
      handled.catch((err) => services.log.error({ requestId: _id, err }, "request failed")),
    );
  }
  const isUrgent = commandIn(registry, arrival)?.command?.urgent;
  const line = `${queue.lane} ${isUrgent ? _id : conversationKey(arrival.place)}`;
  const messageId = event.kind === "message" || event.kind === "command" ? event.messageId : undefined;
  const row = { _id, line, number: NEXT_NUMBER, channel: channelKey(place), messageId, place, expiresAt };
  const isNew = await insertOnce(receivedEvents(db).insertOne({ ...row, waiting: arrival, unfinishedTries: 0 }));
  // Also for a repeat: the first delivery may have been stored by a process that died before this line.
  await enqueueTurn(services, _id);
  const step = { requestId: _id, step: "accept", route: `${place.platform} ${event.kind}` };
  const why = isNew ? undefined : "delivered again, so not handled again";
  services.log.info({ ...step, why, latencyMs: Math.round(performance.now() - startedAt) }, "event stored");
}

export function createInbox(services: Services): Inbox {
  // Events of one channel are stored one at a time, so that they are numbered in the order they came.
  const storing = new Map<string, Promise<void>>();
  return {
    suggest: (sender, place, typed) => suggestPapers(services, sender, place, typed),
    scope: (personId, place) => checkedScope(services, personId, place),
    search: (scope, search) => searchAndCount(services, scope, search),
    accept(event) {
      const channel = channelKey(event.place);
      const stored = (storing.get(channel) ?? Promise.resolve()).then(() => store(services, event));
      const settled = stored
        .catch(() => {})
        .then(() => {
          if (storing.get(channel) === settled) storing.delete(channel);
        });
      storing.set(channel, settled);
      return stored;
    },
  };
}
