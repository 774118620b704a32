import type { Db } from "mongodb";
import { channelKey, type Place } from "../chat/events.ts";
import { inDays } from "../storage/collections.ts";
import { channels, workspaceKey } from "./channels.ts";
import { currentPerson } from "./people.ts";

/** What one request may see. Every read of the library takes one, and applies it in its query. */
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
export const isShelf = (owner: string): boolean => owner.startsWith(shelfOf(""));

/** A process that cannot ask the platform, such as the terminal's, goes by an answer for this long. */
const MEMBERSHIP_TRUSTED_DAYS = 7;

export function ownerOf(personId: string, place: Place): string {
  return place.direct ? libraryOf(personId) : shelfOf(channelKey(place));
}

/** It goes by what is known of memberships. `checkedScope` brings that up to date first. */
export async function scopeOf(db: Db, askerId: string, place: Place): Promise<Scope> {
  const person = await currentPerson(db, askerId);
  const personId = person?._id ?? askerId;
  const here = workspaceKey(place);
  const memberOf = (person?.memberships ?? [])
    .filter(({ isMember, checkedAt }) => isMember && checkedAt > inDays(-MEMBERSHIP_TRUSTED_DAYS))
    .map(({ workspace }) => workspace);
  const workspaces = place.direct ? memberOf : [here].filter((key) => key !== undefined);
  const shared = await channels(db)
    .find({ workspace: { $in: workspaces }, shared: true })
    .toArray();
  const home = ownerOf(personId, place);
  const owners = [...new Set([home, ...shared.map(({ _id }) => shelfOf(_id))])];
  return { personId, library: libraryOf(personId), home, owners };
}
