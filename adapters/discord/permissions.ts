import { ChannelType, PermissionFlagsBits as Permission, Routes } from "discord.js";
import { z } from "zod";
import type { Account, Place } from "../../src/chat/events.ts";
import { fetchChannel } from "./channels.ts";
import { type Call, isPassing } from "./client.ts";
import { type Channel, type Guild, guild, snowflake } from "./payloads.ts";

/** Under the names that Discord's settings show. */
const NEEDED = Object.entries({
  "View Channels": Permission.ViewChannel,
  "Send Messages": Permission.SendMessages,
  "Send Messages in Threads": Permission.SendMessagesInThreads,
  "Create Public Threads": Permission.CreatePublicThreads,
  "Read Message History": Permission.ReadMessageHistory,
  "Add Reactions": Permission.AddReactions,
  "Attach Files": Permission.AttachFiles,
  "Embed Links": Permission.EmbedLinks,
});

const union = (all: bigint[]): bigint => all.reduce((sum, bits) => sum | bits, 0n);

export function missingPermissions(held: bigint): string[] {
  return held & Permission.Administrator ? [] : NEEDED.filter(([, bit]) => !(held & bit)).map(([name]) => name);
}

export function inviteLink(applicationId: string): string {
  const permissions = union(NEEDED.map(([, bit]) => bit));
  return `https://discord.com/oauth2/authorize?client_id=${applicationId}&scope=bot+applications.commands&permissions=${permissions}`;
}

/** A channel overrides the server for everyone, then for roles together, then for the person. */
function managesChannel(server: Guild, channel: Channel, userId: string, roleIds: string[]): boolean {
  const roles = server.roles.filter(({ id }) => id === server.id || roleIds.includes(id));
  let held = union(roles.map((role) => role.permissions));
  if (server.owner_id === userId || held & (Permission.Administrator | Permission.ManageGuild)) return true;
  for (const ids of [[server.id], roleIds, [userId]]) {
    const overwrites = (channel.permission_overwrites ?? []).filter(({ id }) => ids.includes(id));
    held = (held & ~union(overwrites.map(({ deny }) => deny))) | union(overwrites.map(({ allow }) => allow));
  }
  return (held & Permission.ManageChannels) !== 0n;
}

export async function isAdmin(call: Call, { direct, workspace, channel }: Place, account: Account): Promise<boolean> {
  if (direct || !workspace) return direct;
  const member = z.object({ roles: z.array(snowflake) });
  try {
    const [server, { roles }, here] = await Promise.all([
      call(async (rest) => guild.parse(await rest.get(Routes.guild(workspace)))),
      call(async (rest) => member.parse(await rest.get(Routes.guildMember(workspace, account.id)))),
      fetchChannel(call, channel),
    ]);
    const parent = here.type === ChannelType.PrivateThread && here.parent_id;
    return managesChannel(server, parent ? await fetchChannel(call, parent) : here, account.id, roles);
  } catch (error) {
    if (isPassing(error)) throw error;
    return false;
  }
}

export async function isMember(call: Call, server: string, accountId: string): Promise<boolean> {
  try {
    await call((rest) => rest.get(Routes.guildMember(server, accountId)));
    return true;
  } catch (error) {
    if (isPassing(error)) throw error;
    return false;
  }
}
