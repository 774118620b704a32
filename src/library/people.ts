import type { Db } from "mongodb";
import { type Account, accountKey, type Place } from "../chat/events.ts";
import { defineCollection } from "../storage/collections.ts";
import { fingerprint } from "../storage/keys.ts";
import type { Language } from "../wording/phrase.ts";
import { workspaceKey } from "./channels.ts";

export interface Person {
  _id: string;
  accounts: string[];
  /** Where Carrel has seen them. */
  workspaces: string[];
  /** What the platform last said of each of those that has a shared shelf. */
  memberships?: { workspace: string; isMember: boolean; checkedAt: Date }[];
  /** The ids of people who were joined into this one. A job that began earlier may still carry one. */
  formerIds?: string[];
  name?: string;
  language?: Language;
}

export const people = defineCollection<Person>("people", [
  { key: { accounts: 1 }, unique: true },
  { key: { formerIds: 1 }, sparse: true },
]);

export function currentPerson(db: Db, personId: string): Promise<Person | null> {
  return people(db).findOne({ $or: [{ _id: personId }, { formerIds: personId }] });
}

/** The person who has this account, made on first sight. */
export async function personFor(db: Db, account: Account, place: Place): Promise<Person> {
  const key = accountKey(account);
  const workspace = workspaceKey(place);
  const known = await people(db).findOne({ accounts: key });
  if (known && (!workspace || known.workspaces.includes(workspace)) && (known.name || !account.name)) return known;
  const person = await people(db).findOneAndUpdate(
    { _id: known?._id ?? fingerprint("person", key) },
    {
      $addToSet: { accounts: key, workspaces: { $each: workspace ? [workspace] : [] } },
      ...(account.name ? { $set: { name: account.name } } : {}),
    },
    { upsert: true, returnDocument: "after" },
  );
  return person as Person;
}
