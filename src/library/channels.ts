import type { Db } from "mongodb";
import { channelKey, type Place } from "../chat/events.ts";
import { defineCollection } from "../storage/collections.ts";
import type { Language } from "../wording/phrase.ts";

export const UPLOAD_POLICIES = ["read", "ask", "ignore"] as const;

export interface Channel {
  _id: string;
  workspace?: string;
  /** What to do with a PDF that is dropped here without a word to Carrel. */
  uploads?: (typeof UPLOAD_POLICIES)[number];
  language?: Language;
  /** Its shelf is open to the whole workspace. */
  shared?: boolean;
}

export const channels = defineCollection<Channel>("channels", [{ key: { workspace: 1, shared: 1 } }]);

export function workspaceKey({ platform, workspace }: Place): string | undefined {
  return workspace ? `${platform}:${workspace}` : undefined;
}

export async function findChannel(db: Db, place: Place): Promise<Channel> {
  const _id = channelKey(place);
  return (await channels(db).findOne({ _id })) ?? { _id };
}

export async function updateChannel(db: Db, place: Place, change: Omit<Channel, "_id" | "workspace">): Promise<void> {
  const update = { $set: { ...change, workspace: workspaceKey(place) } };
  await channels(db).updateOne({ _id: channelKey(place) }, update, { upsert: true });
}
