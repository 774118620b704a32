import type { CommandListing } from "../../src/chat/adapter.ts";
import { commandListings } from "../../src/commands/registry.ts";
import { shorten } from "../shared/split.ts";
import type { TelegramClient } from "./client.ts";
import { MENU_COMMANDS, MENU_DESCRIPTION_LENGTH } from "./limits.ts";

/** Telegram's command names have no hyphens. */
export const menuName = (name: string): string => name.replaceAll("-", "_");

export function listingNamed(typed: string): CommandListing | undefined {
  return commandListings().find(({ name }) => menuName(name) === typed);
}

/** English is the menu for every language but Chinese. Commands work without a menu, so a failure is only logged. */
export async function publishMenu(client: TelegramClient): Promise<void> {
  for (const language of ["en", "zh"] as const) {
    const commands = commandListings()
      .slice(0, MENU_COMMANDS)
      .map(({ name, summary }) => ({
        command: menuName(name),
        description: shorten(summary[language], MENU_DESCRIPTION_LENGTH),
      }));
    const language_code = language === "en" ? undefined : language;
    await client
      .call((api, signal) => api.setMyCommands({ commands, language_code }, signal))
      .catch((error: unknown) => client.log.warn({ err: error, language }, "Telegram's command menu was not set"));
  }
}
