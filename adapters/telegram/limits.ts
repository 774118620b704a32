import type { Effect, Pace } from "../../src/chat/adapter.ts";
import type { Place } from "../../src/chat/events.ts";

export const MEGABYTE = 1024 * 1024;
export const MESSAGE_LENGTH = 4096;
/** Formatting past this many entities is silently dropped. */
export const ENTITIES_PER_MESSAGE = 100;
export const RICH_MESSAGE_BYTES = 32_768;
export const RICH_MESSAGE_BLOCKS = 500;
export const FILE_NAME_LENGTH = 60;
export const BUTTON_LABEL_LENGTH = 64;
export const BUTTONS_PER_ROW = 3;
/** What a phone shows of one row's labels. */
export const BUTTON_ROW_LENGTH = 30;
export const MENU_COMMANDS = 100;
export const MENU_DESCRIPTION_LENGTH = 256;
export const DOWNLOAD_MB = 20;
export const UPLOAD_MB = 50;
export const PHOTO_BYTES = 10 * MEGABYTE;
export const PHOTO_WIDTH_PLUS_HEIGHT = 10_000;
export const PHOTO_ASPECT_RATIO = 20;

/** Each burst, with what follows it, stays within 30 calls a second in all and 20 a minute in a group. */
export function telegramPaces(effect: Effect, { channel, direct }: Place): Pace[] {
  const chat = { key: `chat ${channel}`, intervalMs: 1000, burst: 3 };
  const all = { key: "all", intervalMs: 40, burst: 5 };
  if (direct || effect === "remove") return [chat, all];
  return [{ key: `${effect === "edit" ? "edits" : "posts"} ${channel}`, intervalMs: 4000, burst: 5 }, chat, all];
}
