import { ChannelType, Routes } from "discord.js";
import type { Place } from "../../src/chat/events.ts";
import type { Call } from "./client.ts";
import { type Channel, channel } from "./payloads.ts";

const MOST_REMEMBERED = 10_000;

export const isForum = ({ type }: Channel): boolean =>
  type === ChannelType.GuildForum || type === ChannelType.GuildMedia;

export const takesThreads = ({ type }: Channel): boolean =>
  type === ChannelType.GuildText || type === ChannelType.GuildAnnouncement;

/** A private thread counts as a channel of its own, or its papers would reach the shelf of its parent. */
export function placeIn({ id, type, parent_id: parent }: Channel, workspace: string): Place {
  const isOpenThread = type === ChannelType.PublicThread || type === ChannelType.AnnouncementThread;
  const where = isOpenThread && parent ? { channel: parent, thread: id } : { channel: id };
  return { platform: "discord", workspace, ...where, direct: false };
}

export const fetchChannel = (call: Call, id: string): Promise<Channel> =>
  call(async (rest) => channel.parse(await rest.get(Routes.channel(id))));

/** Remembers each channel's kind and parent. Its name and permissions change, so fetch those. */
export interface Channels {
  get(id: string): Promise<Channel>;
  learn(known: Channel): void;
}

export function createChannels(call: Call): Channels {
  const remembered = new Map<string, Promise<Channel>>();

  function keep(id: string, found: Promise<Channel>): Promise<Channel> {
    const [oldest] = remembered.keys();
    if (oldest && remembered.size >= MOST_REMEMBERED) remembered.delete(oldest);
    remembered.set(id, found);
    found.catch(() => remembered.delete(id));
    return found;
  }

  return {
    get: (id) => remembered.get(id) ?? keep(id, fetchChannel(call, id)),
    learn: (known) => void keep(known.id, Promise.resolve(known)),
  };
}
