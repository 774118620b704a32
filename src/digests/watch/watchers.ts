import type { Db, WithId } from "mongodb";
import { isServed } from "../../chat/access.ts";
import type { Place } from "../../chat/events.ts";
import { posts } from "../../chat/outbox.ts";
import { findChannel } from "../../library/channels.ts";
import { type HeldFile, type Holding, holdings } from "../../library/holdings.ts";
import { papers } from "../../library/papers.ts";
import { currentPerson } from "../../library/people.ts";
import { isShelf } from "../../library/scope.ts";
import type { Services } from "../../services.ts";
import type { Language } from "../../wording/phrase.ts";
import { isStillServed } from "../delivery/daily.ts";
import { findSubscription, getsDeliveries } from "../subscriptions.ts";

/** A library or a shelf that holds a paper, and where it is told of it. */
export interface Watcher {
  holding: WithId<Holding>;
  place: Place;
  /** The latest of the arXiv versions that it holds. */
  held?: { version: number; fileId: string } | undefined;
  /** The latest version that it holds or has been looked at for. 0 when neither is known. */
  known: number;
}

function heldVersion(files: HeldFile[], arxivId: string): Watcher["held"] {
  return files
    .map(({ fileId, url, private: sent }) => ({ fileId, version: sent ? 0 : Number(url?.split(`/${arxivId}v`)[1]) }))
    .filter(({ version }) => version > 0)
    .sort((a, b) => b.version - a.version)[0];
}

async function directChat(db: Db, owner: string, platforms: string[]): Promise<Place | undefined> {
  const inChat = { owner, "place.direct": true, "place.platform": { $in: platforms } };
  const latest = isShelf(owner) ? null : await posts(db).findOne(inChat, { sort: { postedAt: -1 } });
  if (!latest) return undefined;
  const { thread: _, ...place } = latest.place;
  return place;
}

/** The watchers of each arXiv id that someone in a chat holds. A paper with no thread goes to its owner's direct chat. */
export async function findWatchers({ db, outbox }: Services): Promise<Map<string, Watcher[]>> {
  const reachable = (place?: Place) => place && getsDeliveries(place) && outbox.connected(place.platform);
  const platforms = ["slack", "discord", "telegram"].filter((platform) => outbox.connected(platform));
  const onArxiv = await papers(db)
    .find({ arxivId: { $type: "string" }, importedBy: { $exists: false } }, { projection: { arxivId: 1 } })
    .toArray();
  const arxivIdOf = new Map(onArxiv.map(({ _id, arxivId }) => [_id, arxivId]));
  const chats = new Map<string, Place | undefined>();
  const watchers = new Map<string, Watcher[]>();
  for await (const holding of holdings(db).find({}, { projection: { reads: 0 } })) {
    const { owner, paperId, files, thread, starredIn, watchedVersion } = holding;
    const arxivId = arxivIdOf.get(paperId);
    if (!arxivId) continue;
    const inThread = [thread, starredIn].find(reachable);
    if (!inThread && !chats.has(owner)) chats.set(owner, await directChat(db, owner, platforms));
    const place = inThread ?? chats.get(owner);
    if (!place) continue;
    const held = heldVersion(files, arxivId);
    const watcher = { holding, place, held, known: Math.max(held?.version ?? 0, watchedVersion ?? 0) };
    watchers.set(arxivId, [...(watchers.get(arxivId) ?? []), watcher]);
  }
  return watchers;
}

/** The language to speak there, or nothing if the place is no longer served. */
export async function languageFor(services: Services, { holding, place }: Watcher): Promise<Language | undefined> {
  const { db, settings } = services;
  const subscription = await findSubscription(db, place);
  // Only a subscription records that a place was allowed in its own right.
  const served = subscription?.allowedAsPlace
    ? isStillServed(services, subscription)
    : isServed(services, holding.addedBy, place);
  if (!(await served)) return undefined;
  const [channel, person] = await Promise.all([findChannel(db, place), currentPerson(db, holding.addedBy)]);
  const preferred = place.direct ? [person, channel] : [channel, person];
  return preferred.find((it) => it?.language)?.language ?? settings.CARREL_LANGUAGE;
}
