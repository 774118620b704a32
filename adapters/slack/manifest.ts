import type { CommandListing } from "../../src/chat/adapter.ts";
import { slackWords } from "../../src/wording/slack.ts";

export const BOT_NAME = "Carrel";
/** Slack's slash commands share one list among all apps, so only `read` has its own; the rest go through this one. */
export const MAIN_COMMAND = "carrel";
export const OWN_COMMAND = "read";

export const BOT_SCOPES = [
  "app_mentions:read",
  "channels:history",
  "channels:read",
  "chat:write",
  "commands",
  "files:read",
  "files:write",
  "groups:history",
  "groups:read",
  "im:history",
  "mpim:history",
  "reactions:read",
  "reactions:write",
  "users:read",
];

export const BOT_EVENTS = [
  "app_mention",
  "member_joined_channel",
  "message.channels",
  "message.groups",
  "message.im",
  "message.mpim",
  "reaction_added",
  "reaction_removed",
];

/** The app's manifest for Socket Mode, ready to be written as YAML or JSON. */
export function slackManifest(commands: CommandListing[]): object {
  const own = commands
    .filter(({ name }) => name === OWN_COMMAND)
    .map(({ name, summary, usage }) => ({ command: `/${name}`, description: summary.en, usage_hint: usage }));
  const main = { command: `/${MAIN_COMMAND}`, description: slackWords.mainCommand.en, usage_hint: "help" };
  return {
    display_information: { name: BOT_NAME, description: slackWords.appDescription.en },
    features: {
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      bot_user: { display_name: BOT_NAME, always_online: true },
      slash_commands: [...own, main].map((command) => ({ ...command, should_escape: true })),
    },
    oauth_config: { scopes: { bot: BOT_SCOPES } },
    settings: {
      event_subscriptions: { bot_events: BOT_EVENTS },
      interactivity: { is_enabled: true },
      socket_mode_enabled: true,
      org_deploy_enabled: false,
      token_rotation_enabled: false,
    },
  };
}
