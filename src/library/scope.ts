import type { Db } from "mongodb";
import { channelKey, type Place } from "../chat/events.ts";
import { channels, workspaceKey } from "./channels.ts";
import { currentPerson } from "./people.ts";

/** What one request may see (design rule 3). Every read of the library takes one, and applies it in its query. */
export interface Scope {
  personId: string;
  /** The asker's private library. In a channel only its public papers are reached, and only by pointing to one. */
  library: string;
  /** The library or shelf of the place itself: where what is read here is kept. */
  home: string;
  /** Every library and shelf that may be drawn on, `home` first. */
  owners: string[];
}

export const libraryOf = (personId: string): string => `person:${personId}`;
const shelfOf = (channel: string): string => `channel:${channel}`;

export function ownerOf(personId: string, place: Place): string {
  return place.direct ? libraryOf(personId) : shelfOf(channelKey(place));
}

export async function scopeOf(db: Db, askerId: string, place: Place): Promise<Scope> {
  const person = await currentPerson(db, askerId);
  const personId = person?._id ?? askerId;
  const here = workspaceKey(place);
  const workspaces = place.direct ? (person?.workspaces ?? []) : [here].filter((key) => key !== undefined);
  const shared = await channels(db)
    .find({ workspace: { $in: workspaces }, shared: true })
    .toArray();
  const home = ownerOf(personId, place);
  const owners = [...new Set([home, ...shared.map(({ _id }) => shelfOf(_id))])];
  return { personId, library: libraryOf(personId), home, owners };
}
