import { Timestamp } from "mongodb";
import { commandIn } from "../commands/recognise.ts";
import { checkedScope } from "../library/membership.ts";
import { searchAndCount } from "../retrieval/index/library-search.ts";
import type { Services } from "../services.ts";
import { inDays, insertOnce, startingWith } from "../storage/collections.ts";
import { throughFailover } from "../storage/failover.ts";
import { fingerprint } from "../storage/keys.ts";
import type { Inbox } from "./adapter.ts";
import { arrivalOf } from "./arrival.ts";
import { drainJob } from "./drain.ts";
import { type ChatEvent, channelKey } from "./events.ts";
import { lineOf, receivedEvents } from "./received.ts";
import { asSecret, handleSecret } from "./secrets.ts";
import { suggestPapers } from "./suggestions.ts";

/** Long enough to drop any redelivery, and to follow a reply to someone's earlier message. */
const REMEMBERED_DAYS = 30;

/** The server puts its own clock in place of an empty timestamp, which numbers the events of all gateways. */
const NEXT_NUMBER = new Timestamp(0n);

/** The id under which an event is logged, and by which its posts and jobs are keyed. */
export const requestIdOf = (event: ChatEvent): string => fingerprint(event.place.platform, event.id);

/** These take a request that has no open job to be finished, so they cannot wait for a lost job to be queued again. */
const WATCH_THEIR_JOBS = ["http", "mcp", "terminal"];

const enqueueTurn = ({ queue }: Services, requestId: string, isRecoverable = false): Promise<void> =>
  queue.enqueue(drainJob, { requestId }, { key: requestId, tags: [`request:${requestId}`], isRecoverable });

/** For an event whose job a failover lost, or whose gateway died before queueing it. */
export async function enqueueStrandedEvents(services: Services): Promise<void> {
  const { db, queue } = services;
  const inLane = { line: startingWith(`${queue.lane} `), waiting: { $exists: true } };
  const waiting = await receivedEvents(db).distinct("_id", inLane);
  for (const requestId of await queue.missingKeys(drainJob, waiting)) await enqueueTurn(services, requestId);
}

/** A stored event will be handled in any case, so its sender must not be told to send it again. */
const enqueueOrLeave = (services: Services, requestId: string): Promise<void> =>
  throughFailover(() => enqueueTurn(services, requestId, true)).catch((err) =>
    services.log.warn({ requestId, err, recovery: "queue it within a minute" }, "an event was not queued"),
  );

async function store(services: Services, event: ChatEvent): Promise<void> {
  const { db, queue, registry } = services;
  const startedAt = performance.now();
  const arrival = await arrivalOf(services, event);
  if (!arrival) return;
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
  const line = isUrgent ? `${queue.lane} ${_id}` : lineOf(queue.lane, place);
  const messageId = event.kind === "message" || event.kind === "command" ? event.messageId : undefined;
  const row = { _id, line, number: NEXT_NUMBER, channel: channelKey(place), messageId, place, expiresAt };
  const isNew = await insertOnce(receivedEvents(db).insertOne({ ...row, waiting: arrival, unfinishedTries: 0 }));
  // Also for a repeat: the first delivery may have been stored by a process that died before this line.
  await (WATCH_THEIR_JOBS.includes(place.platform) ? enqueueTurn(services, _id) : enqueueOrLeave(services, _id));
  const step = { requestId: _id, step: "accept", route: `${place.platform} ${event.kind}` };
  const why = isNew ? undefined : "delivered again, so not handled again";
  services.log.info({ ...step, why, latencyMs: Math.round(performance.now() - startedAt) }, "event stored");
}

export function createInbox(services: Services): Inbox {
  // Events of one channel are stored one at a time, so that they are numbered in the order they came.
  const storing = new Map<string, Promise<void>>();
  // Slack delivers a mention twice at once.
  const underWay = new Map<string, Promise<void>>();
  return {
    suggest: (sender, place, typed) => suggestPapers(services, sender, place, typed),
    scope: (personId, place) => checkedScope(services, personId, place),
    search: (scope, search) => searchAndCount(services, scope, search),
    accept(event) {
      const [id, channel] = [requestIdOf(event), channelKey(event.place)];
      const twin = underWay.get(id);
      if (twin) return twin;
      const stored = (storing.get(channel) ?? Promise.resolve()).then(() =>
        throughFailover(() => store(services, event)),
      );
      const settled = stored
        .catch(() => {})
        .then(() => {
          underWay.delete(id);
          if (storing.get(channel) === settled) storing.delete(channel);
        });
      storing.set(channel, settled);
      underWay.set(id, stored);
      return stored;
    },
  };
}
