import { GatewayDispatchEvents as Dispatch, MessageType } from "discord.js";
import { z } from "zod";
import type { Account, ChatEvent, Place } from "../../src/chat/events.ts";
import { type Channels, placeIn, takesThreads } from "./channels.ts";
import { attachmentOf, filesIn } from "./files.ts";
import * as payloads from "./payloads.ts";
import { nameOf, readTyped } from "./typed-text.ts";

/** Every connection lists every server. Only one joined this lately is greeted, and its event's id makes that once. */
const NEWLY_JOINED_MS = 60 * 60_000;

export interface Packet {
  t: string;
  s: number;
  d: unknown;
}

export function accountOf(user: payloads.User, locale?: string): Account {
  const name = nameOf(user);
  return { platform: "discord", id: user.id, ...(name && { name }), ...(locale && { locale }) };
}

export const directPlace = (channel: string): Place => ({ platform: "discord", channel, direct: true });

/** Reads the gateway's packets, not the SDK's cache, so a message from before a restart is like any other. */
export function createTranslator(channels: Channels): (packet: Packet) => Promise<ChatEvent | undefined> {
  const ownIds = new Set<string>();
  let session = "";

  async function placeOf(channel: string, guild: string | undefined): Promise<Place> {
    return guild ? placeIn(await channels.get(channel), guild) : directPlace(channel);
  }

  async function fromMessage(message: payloads.Message): Promise<ChatEvent | undefined> {
    const { id, type, author, channel_id: channel } = message;
    if (author.bot || message.webhook_id || (type !== MessageType.Default && type !== MessageType.Reply)) return;
    const typed = readTyped(message.content, message.mentions, ownIds);
    const forwarded = message.message_snapshots.map((snapshot) => readTyped(snapshot.message.content, [], ownIds).text);
    const replyTo = type === MessageType.Reply ? message.message_reference?.message_id : undefined;
    return {
      kind: "message",
      id: `message:${id}`,
      place: await placeOf(channel, message.guild_id),
      sender: accountOf(author),
      messageId: id,
      ...typed,
      text: [typed.text, ...forwarded].join("\n").trim(),
      files: filesIn(message).map((file) => attachmentOf(file, { channel, message: id })),
      ...(replyTo && { replyTo }),
    };
  }

  async function fromReaction({ t, s, d }: Packet): Promise<ChatEvent | undefined> {
    const { user_id: id, member, emoji, ...on } = payloads.reaction.parse(d);
    if (ownIds.has(id) || member?.user.bot || !emoji.name) return;
    return {
      kind: "reaction",
      // A reaction has no id, and may be added again after it was removed. A replay keeps its number in the session.
      id: `reaction:${session}:${s}`,
      place: await placeOf(on.channel_id, on.guild_id),
      sender: accountOf(member?.user ?? { id }),
      messageId: on.message_id,
      emoji: emoji.name.replace(/\ufe0f|\p{Emoji_Modifier}/gu, ""),
      added: t === Dispatch.MessageReactionAdd,
    };
  }

  function fromGuild(guild: payloads.Guild): ChatEvent | undefined {
    for (const known of [...guild.channels, ...guild.threads]) channels.learn(known);
    for (const role of guild.roles) if (ownIds.has(role.tags?.bot_id ?? "")) ownIds.add(role.id);
    const channel = guild.system_channel_id ?? guild.channels.find(takesThreads)?.id;
    const joinedAt = Date.parse(guild.joined_at ?? "");
    if (!channel || !(Date.now() - joinedAt < NEWLY_JOINED_MS)) return;
    return {
      kind: "joined",
      id: `joined:${guild.id}:${joinedAt}`,
      place: { platform: "discord", workspace: guild.id, channel, direct: false },
      // Only the audit log says who invited a bot.
      sender: accountOf({ id: guild.owner_id }),
    };
  }

  return async (packet) => {
    switch (packet.t) {
      case Dispatch.Ready: {
        const ready = z.object({ session_id: z.string(), user: payloads.user }).parse(packet.d);
        session = ready.session_id;
        ownIds.add(ready.user.id);
        return undefined;
      }
      case Dispatch.GuildCreate:
        // A server in an outage comes as an id alone.
        return z.object({ unavailable: z.literal(true) }).safeParse(packet.d).success
          ? undefined
          : fromGuild(payloads.guild.parse(packet.d));
      case Dispatch.ChannelCreate:
      case Dispatch.ThreadCreate:
        channels.learn(payloads.channel.parse(packet.d));
        return undefined;
      case Dispatch.MessageCreate:
        return fromMessage(payloads.message.parse(packet.d));
      case Dispatch.MessageReactionAdd:
      case Dispatch.MessageReactionRemove:
        return fromReaction(packet);
      default:
        return undefined;
    }
  };
}
