import type { Adapter } from "../chat/adapter.ts";
import { CarrelError } from "../errors.ts";
import type { Services } from "../services.ts";
import type { Settings } from "../settings/settings.ts";
import { setupWords } from "../wording/setup.ts";

interface Platform {
  name: string;
  isSetUp(settings: Settings): boolean;
  /** Imports the platform's SDK, which is slow, so only those in use are loaded. */
  create(base: Pick<Services, "db" | "settings" | "log">): Promise<Adapter>;
}

const PLATFORMS: Platform[] = [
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

/** The platforms that the operator meant to run. One with a faulty setting is among them, and fails when it is made. */
export function platformsSetUp(settings: Settings): Pick<Platform, "name" | "create">[] {
  return PLATFORMS.flatMap(({ name, isSetUp, create }) => {
    const faults = settings.platformFaults?.[name];
    if (!faults) return isSetUp(settings) ? [{ name, create }] : [];
    return [{ name, create: () => Promise.reject(new CarrelError("bad_setting", setupWords.badSettings(faults))) }];
  });
}
