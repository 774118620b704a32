import type { Adapter } from "../chat/adapter.ts";
import type { Services } from "../services.ts";
import type { Settings } from "../settings/settings.ts";

interface Platform {
  name: string;
  isSetUp(settings: Settings): boolean;
  /** Imports the platform's SDK, which is slow, so only those in use are loaded. */
  create(base: Pick<Services, "db" | "settings" | "log">): Promise<Adapter>;
}

export const PLATFORMS: Platform[] = [
  {
    name: "slack",
    isSetUp: (settings) => settings.SLACK_BOT_TOKEN !== undefined,
    create: async (base) => (await import("../../adapters/slack/adapter.ts")).createSlackAdapter(base),
  },
  {
    name: "discord",
    isSetUp: (settings) => settings.DISCORD_BOT_TOKEN !== undefined,
    create: async (base) => (await import("../../adapters/discord/adapter.ts")).createDiscordAdapter(base),
  },
  {
    name: "telegram",
    isSetUp: (settings) => settings.TELEGRAM_BOT_TOKEN !== undefined,
    create: async (base) => (await import("../../adapters/telegram/adapter.ts")).createTelegramAdapter(base),
  },
  {
    name: "http",
    isSetUp: (settings) => settings.CARREL_HTTP_PORT !== undefined,
    create: async (base) => (await import("../../adapters/http/adapter.ts")).createHttpAdapter(base),
  },
];
