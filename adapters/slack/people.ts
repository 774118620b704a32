import { setTimeout as sleep } from "node:timers/promises";
import type { Account, Place } from "../../src/chat/events.ts";
import { deliveryFault, isPassing, type SlackClient } from "./client.ts";

/** A name is worth only a little of the three seconds that Slack allows for an acknowledgement. */
const PATIENCE_MS = 150;
const FORGET_AFTER_MS = 60 * 60 * 1000;

type Profile = Pick<Account, "name" | "locale">;

/** Gives a sender's name and language if Slack tells them quickly; a late answer serves their next message. */
export function createDirectory(client: SlackClient): (id: string) => Promise<Account> {
  const profiles = new Map<string, Promise<Profile>>();

  async function lookUp(id: string): Promise<Profile> {
    const { user } = await client.call((web) => web.users.info({ user: id, include_locale: true }));
    const name = user?.profile?.display_name || user?.profile?.real_name || user?.name;
    const profile = { ...(name && { name }), ...(user?.locale && { locale: user.locale }) };
    profiles.set(id, Promise.resolve(profile));
    return profile;
  }

  return async (id) => {
    if (!profiles.has(id)) {
      profiles.set(id, Promise.race([lookUp(id).catch(() => ({})), sleep(PATIENCE_MS, {}, { ref: false })]));
      setTimeout(() => profiles.delete(id), FORGET_AFTER_MS).unref();
    }
    return { platform: "slack", id, ...(await profiles.get(id)) };
  };
}

/** Slack tells apps nothing of channel managers, so this is the workspace's admins and the channel's creator. */
export async function isAdmin(client: SlackClient, place: Place, account: Account): Promise<boolean> {
  if (place.direct) return true;
  const { user } = await client.call((web) => web.users.info({ user: account.id }));
  // Someone from another organisation, in a shared channel, may be an admin of their own workspace.
  const isLocal = !place.workspace || user?.team_id === place.workspace;
  if (isLocal && (user?.is_admin || user?.is_owner)) return true;
  try {
    const { channel } = await client.call((web) => web.conversations.info({ channel: place.channel }));
    return channel?.creator === account.id;
  } catch (error) {
    if (isPassing(deliveryFault(error))) throw error;
    return false;
  }
}

/** Guests, deactivated accounts and people from another organisation in a shared channel are not members. */
export async function isMember(client: SlackClient, team: string, accountId: string): Promise<boolean> {
  try {
    const { user } = await client.call((web) => web.users.info({ user: accountId }));
    const belongs = user?.team_id === team || (user?.enterprise_user?.teams?.includes(team) ?? false);
    return belongs && !user?.deleted && !user?.is_restricted && !user?.is_ultra_restricted;
  } catch (error) {
    if (isPassing(deliveryFault(error))) throw error;
    return false;
  }
}
