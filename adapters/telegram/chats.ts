import type { Db } from "mongodb";
import { DeliveryError } from "../../src/chat/adapter.ts";
import type { Place } from "../../src/chat/events.ts";
import { defineCollection } from "../../src/storage/collections.ts";
import { type Call, Refusal, type TelegramClient } from "./client.ts";

/**
 * A group that becomes a supergroup gets a new id and numbers its messages from 1 again. The core goes on seeing the
 * first id, so shelves, settings and the allow-list need no rewriting, and later message ids carry a prefix.
 */
const migrations = defineCollection<{ _id: string; to: string }>("telegramMigrations");
const groups = defineCollection<{ _id: string; title: string }>("telegramGroups");

const AFTER_MIGRATION = "s";
const SUPERGROUPS_BELOW = -1_000_000_000_000;

export interface Chat {
  /** The id that the core knows. */
  channel: string;
  /** The id that Telegram knows. */
  id: number;
}

const hasMigrated = (chat: Chat): boolean => chat.channel !== String(chat.id);

export async function recordMigration(db: Db, from: number, to: number): Promise<void> {
  await migrations(db).updateOne({ _id: String(from) }, { $set: { to: String(to) } }, { upsert: true });
  await groups(db).deleteOne({ _id: String(to) });
}

export async function chatWithId(db: Db, id: number): Promise<Chat> {
  const migration = id < 0 ? await migrations(db).findOne({ to: String(id) }) : null;
  return { channel: migration?._id ?? String(id), id };
}

async function chatOfChannel(db: Db, channel: string): Promise<Chat> {
  const migration = channel.startsWith("-") ? await migrations(db).findOne({ _id: channel }) : null;
  return { channel, id: Number(migration?.to ?? channel) };
}

export function messageKey(chat: Chat, messageId: number): string {
  return `${hasMigrated(chat) ? AFTER_MIGRATION : ""}${messageId}`;
}

/** Telegram's number for a message, unless it was left behind in the group before it migrated. */
export function messageNumber(chat: Chat, key: string | undefined): number | undefined {
  if (key === undefined || key.startsWith(AFTER_MIGRATION) !== hasMigrated(chat)) return undefined;
  return Number(key.replace(AFTER_MIGRATION, ""));
}

export function reachableMessage(chat: Chat, key: string): { chat_id: number; message_id: number } {
  const number = messageNumber(chat, key);
  if (number === undefined) throw new DeliveryError("gone", "the message is from before the group was upgraded");
  return { chat_id: chat.id, message_id: number };
}

/** Calls Telegram about a channel, and follows it if the answer is that it has migrated. */
export async function callIn<Result>(
  client: TelegramClient,
  channel: string,
  request: (chat: Chat) => Call<Result>,
  extraMs = 0,
): Promise<{ chat: Chat; result: Result }> {
  const attempt = async (chat: Chat) => ({ chat, result: await client.call(request(chat), { extraMs }) });
  try {
    return await attempt(await chatOfChannel(client.db, channel));
  } catch (error) {
    if (!(error instanceof Refusal) || error.migratedTo === undefined) throw error;
    await recordMigration(client.db, Number(channel), error.migratedTo);
    return attempt({ channel, id: error.migratedTo });
  }
}

export async function membership(
  client: TelegramClient,
  channel: string,
  user_id: number,
): Promise<{ isAdmin: boolean; isMember: boolean; canPost: boolean }> {
  const { result: member } = await callIn(
    client,
    channel,
    (chat) => (api, signal) => api.getChatMember({ chat_id: chat.id, user_id }, signal),
  );
  const isSilenced = member.status === "restricted" && !member.can_send_messages;
  return {
    isAdmin: member.status === "administrator" || member.status === "creator",
    isMember: member.status === "restricted" ? member.is_member : !["left", "kicked"].includes(member.status),
    canPost: !isSilenced && member.status !== "left" && member.status !== "kicked",
  };
}

/** Only a supergroup's messages have addresses. */
export async function permalink(db: Db, { channel, topic, thread }: Place): Promise<string | undefined> {
  const chat = await chatOfChannel(db, channel);
  const message = messageNumber(chat, thread);
  if (!message || chat.id > SUPERGROUPS_BELOW) return undefined;
  return `https://t.me/c/${[SUPERGROUPS_BELOW - chat.id, topic, message].filter(Boolean).join("/")}`;
}

/** Telegram cannot list a bot's groups, so `carrel doctor` checks those that Carrel has heard from. */
export async function rememberGroup(db: Db, { channel }: Chat, title = channel): Promise<void> {
  await groups(db).updateOne({ _id: channel }, { $set: { title } }, { upsert: true });
}

export async function forgetGroup(db: Db, { channel }: Chat): Promise<void> {
  await groups(db).deleteOne({ _id: channel });
}

export async function knownGroups(db: Db): Promise<{ channel: string; title: string }[]> {
  return (await groups(db).find().toArray()).map(({ _id, title }) => ({ channel: _id, title }));
}
