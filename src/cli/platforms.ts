import type { Adapter } from "../chat/adapter.ts";
import type { Services } from "../services.ts";
import type { Settings } from "../settings/settings.ts";

interface Platform {
  isSetUp(settings: Settings): boolean;
  /** Imports the platform's SDK, which is slow, so only those in use are loaded. */
  create(base: Pick<Services, "db" | "settings" | "log">): Promise<Adapter>;
}

export const PLATFORMS: Platform[] = [
  {
    isSetUp: (settings) => settings.SLACK_BOT_TOKEN !== undefined,
    create: async (base) => (await import("../../adapters/slack/adapter.ts")).createSlackAdapter(base),
  },
];
