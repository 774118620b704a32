import type { Db } from "mongodb";
import { workspaceKey } from "../library/channels.ts";
import { currentPerson, type Person } from "../library/people.ts";
import type { Settings } from "../settings/settings.ts";
import { defineCollection, insertOnce } from "../storage/collections.ts";
import { accountKey, channelKey, type Place } from "./events.ts";
import type { Request } from "./turn.ts";

/** Anyone can find a bot here. A Slack app is installed by its workspace, and the API asks for a token. */
export const OPEN_PLATFORMS = ["discord", "telegram"];

/** Servers, chats and people, as PLATFORM:ID. */
export const allowances = defineCollection<{ _id: string; allowedBy: string; allowedAt: Date }>("allowances");
export const strangersTold = defineCollection<{ _id: string; requestId: string }>("strangersTold");

interface Gate {
  db: Db;
  settings: Settings;
}

/** Whoever can use the terminal can read the settings, so they run this Carrel, under any linked account. */
export function isOperator(settings: Settings, { accounts }: Pick<Person, "accounts">): boolean {
  return accounts.some((account) => account.startsWith("terminal:") || settings.CARREL_OPERATORS.includes(account));
}

export async function askerIsOperator({ db, settings }: Gate, personId: string): Promise<boolean> {
  const person = await currentPerson(db, personId);
  return person !== null && isOperator(settings, person);
}

/**
 * An allowed server or chat is served whoever speaks. An allowed person is served anywhere, and someone who has been
 * seen in an allowed server or group is served in their direct chat too.
 */
export async function isServed({ db, settings }: Gate, personId: string, place: Place): Promise<boolean> {
  if (!OPEN_PLATFORMS.includes(place.platform)) return true;
  const person = await currentPerson(db, personId);
  if (person && isOperator(settings, person)) return true;
  const memberships = place.direct ? (person?.workspaces ?? []) : [];
  if (memberships.some((key) => key.startsWith("slack:"))) return true;
  const keys = [channelKey(place), workspaceKey(place) ?? [], person?.accounts ?? [], memberships].flat();
  return (
    keys.some((key) => settings.CARREL_ALLOW.includes(key)) ||
    (await allowances(db).findOne({ _id: { $in: keys } })) !== null
  );
}

/** What the operator should allow for this place to be served. */
export function allowanceFor({ place, sender }: Pick<Request, "place" | "sender">): string {
  return place.direct ? accountKey(sender) : (workspaceKey(place) ?? channelKey(place));
}

/** True for the first request from a stranger, however often it is handled, and for no later one. */
export async function isFirstRefusal(db: Db, request: Request): Promise<boolean> {
  const row = { _id: allowanceFor(request), requestId: request.id };
  return (await insertOnce(strangersTold(db).insertOne(row))) || (await strangersTold(db).findOne(row)) !== null;
}
