import { isServed } from "../chat/access.ts";
import { channelKey } from "../chat/events.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { NOBODY } from "../library/forget/footprint.ts";
import { ownerOf } from "../library/scope.ts";
import { withLease } from "../storage/lease.ts";
import { chatWords } from "../wording/chat.ts";
import { digestFaults } from "../wording/digest-faults.ts";
import { announcementDay } from "./feeds.ts";
import { findSubscription, type Subscription, subscriptions } from "./subscriptions.ts";
import { nextSlot, WEEKDAYS } from "./timetable.ts";

const DEFAULT_TIME = "08:00";
const DEFAULT_SIZE = 5;

export async function subscriptionHere(turn: Turn): Promise<Subscription> {
  const subscription = await findSubscription(turn.services.db, turn.request.place);
  if (subscription?.interests.length) return subscription;
  throw new CarrelError("no_digest", digestFaults.noDigest(turn.commandLine("digest")));
}

function blank({ services: { now, settings }, request: { place, personId, language } }: Turn): Subscription {
  const zone = settings.CARREL_DIGEST_ZONE ?? new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
  const timetable = { time: DEFAULT_TIME, zone, days: WEEKDAYS };
  return {
    _id: channelKey(place),
    place: { ...place, thread: undefined },
    owner: ownerOf(personId, place),
    personId,
    language,
    interests: [],
    ...timetable,
    size: DEFAULT_SIZE,
    votesNeeded: 1,
    nextAt: nextSlot(timetable, now()),
    cursors: [],
    since: announcementDay(now()),
  };
}

/** What starts a digest, or starts it again: from the latest announcement, with no catch-up for the time between. */
export async function freshStart(turn: Turn): Promise<Partial<Subscription>> {
  const { place, personId, language, cursors, since } = blank(turn);
  const allowedAsPlace = !place.direct && (await isServed(turn.services, NOBODY, place));
  return { place, personId, allowedAsPlace, language, cursors, since, paused: false, refusals: 0 };
}

/** Applies an admin's change once, however often the request runs, and returns the result. */
export async function changeSubscription(
  turn: Turn,
  changeOf: (current: Subscription) => Promise<Partial<Subscription>> | Partial<Subscription>,
): Promise<Subscription> {
  if (!(await turn.isAdmin())) throw new CarrelError("not_allowed", chatWords.adminsOnly);
  const { db, now, settings } = turn.services;
  const { id, place } = turn.request;
  const lease = { key: `digest settings ${channelKey(place)}`, leaseMs: settings.CARREL_LEASE_MS, signal: turn.signal };
  return withLease(db, lease, async () => {
    const stored = await findSubscription(db, place);
    const current = stored ?? blank(turn);
    if (current.changedIn === id) return current;
    const change = { ...(await changeOf(current)), changedIn: id };
    if (change.time || change.zone || change.days || change.paused === false)
      change.nextAt = nextSlot({ ...current, ...change }, now());
    // Only the changed fields are written, as a delivery may be moving the others on.
    const written = Object.entries(stored ? change : { ...current, ...change });
    const $set = Object.fromEntries(written.filter(([, value]) => value !== undefined));
    const cleared = written.filter(([, value]) => value === undefined).map(([field]) => [field, true]);
    await subscriptions(db).updateOne(
      { _id: current._id },
      { $set, $unset: Object.fromEntries(cleared) },
      { upsert: true },
    );
    return { ...current, ...change };
  });
}
