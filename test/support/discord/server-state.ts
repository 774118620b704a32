import { PermissionFlagsBits, SnowflakeUtil } from "discord.js";

export const TOKEN = "stand-in.discord.bot-token";
export const BOT = { id: "900", username: "Carrel", discriminator: "0", bot: true };
export const BOT_ROLE = "901";
export const MANAGER_ROLE = "902";
export const GUILD = "100";
export const CHANNELS = { channel: "201", otherChannel: "202", forum: "203", voice: "204", privateThread: "205" };
export const USERS = ["301", "302", "303", "304", "305", "306"];
export const STRANGER = "399";

export const newId = () => SnowflakeUtil.generate().toString();
export const userOf = (id) => ({ id, username: `user${id}`, global_name: null, discriminator: "0" });
export const isThread = (channel) => channel.type === 11 || channel.type === 12;

/** An error answer of Discord's. */
export class Refusal extends Error {
  constructor(status, code, message) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export function threadOf(id, parent_id, name, type = 11) {
  const thread_metadata = { archived: false, locked: false, archive_timestamp: new Date().toISOString() };
  return { id, type, guild_id: GUILD, parent_id, name, owner_id: BOT.id, thread_metadata };
}

/** One server and its direct chats. Tests change it to set a scene. */
export function createState() {
  const channel = (id, type) => ({ id, type, guild_id: GUILD, name: `channel-${id}`, permission_overwrites: [] });
  const channels = [
    channel(CHANNELS.channel, 0),
    channel(CHANNELS.otherChannel, 0),
    channel(CHANNELS.forum, 15),
    channel(CHANNELS.voice, 2),
    threadOf(CHANNELS.privateThread, CHANNELS.channel, "private", 12),
  ];
  return {
    channels: new Map(channels.map((one) => [one.id, one])),
    messages: [],
    interactions: new Map(),
    files: new Map(),
    /** Signed addresses with a lower number have expired. */
    signature: 1,
    commands: [],
    reactions: [],
    pings: [],
    calls: [],
    violations: [],
    forbidden: new Set(),
    mayOpenThreads: true,
    mayReadHistory: true,
    hasContentIntent: true,
    botPermissions: PermissionFlagsBits.Administrator,
    joinedAt: "2020-01-01T00:00:00Z",
  };
}

export function guildOf(state) {
  const all = [...state.channels.values()].filter((channel) => channel.guild_id);
  return {
    id: GUILD,
    name: "Lab",
    owner_id: USERS[0],
    system_channel_id: CHANNELS.channel,
    joined_at: state.joinedAt,
    roles: [
      { id: GUILD, permissions: "0" },
      { id: BOT_ROLE, permissions: String(state.botPermissions), tags: { bot_id: BOT.id } },
      { id: MANAGER_ROLE, permissions: "0" },
    ],
    channels: all.filter((channel) => !isThread(channel)),
    threads: all.filter((channel) => isThread(channel) && !channel.thread_metadata.archived),
  };
}

export function directChannel(state, user) {
  const id = `7${user}`;
  if (!state.channels.has(id)) state.channels.set(id, { id, type: 1, recipients: [userOf(user)] });
  return id;
}

export function attachmentOf(state, id) {
  const { name, bytes } = state.files.get(id);
  const url = `${state.url}/attachments/${id}?hm=${state.signature}`;
  return {
    id,
    filename: name,
    size: bytes.length,
    url,
    ...(name.endsWith(".pdf") && { content_type: "application/pdf" }),
  };
}

/** A message as Discord sends it. */
export function messageJson(state, { id, channel, author, body, fileIds = [], replyTo }) {
  return {
    id,
    type: replyTo ? 19 : 0,
    channel_id: channel,
    guild_id: state.channels.get(channel).guild_id,
    author,
    content: body.content ?? "",
    mentions: [...(body.content ?? "").matchAll(/<@(\d+)>/g)].map(([, user]) => userOf(user)),
    attachments: fileIds.map((file) => attachmentOf(state, file)),
    ...(replyTo && { message_reference: { message_id: replyTo, channel_id: channel } }),
  };
}
