import type { Effect, Pace } from "../../src/chat/adapter.ts";
import type { Place } from "../../src/chat/events.ts";

export const CONTENT_LENGTH = 2000;
export const EMBED_LENGTH = 4096;
export const ALL_EMBEDS_LENGTH = 6000;
export const BUTTON_LABEL_LENGTH = 80;
export const BUTTONS_PER_ROW = 5;
export const ROWS_PER_MESSAGE = 5;
export const MENTIONS_PER_MESSAGE = 100;
export const THREAD_NAME_LENGTH = 100;
export const NONCE_LENGTH = 25;

export const MEGABYTE = 1024 * 1024;
/** For one file. A request may hold more, but one figure keeps both rules. */
export const UPLOAD_BYTES = 10 * MEGABYTE;
export const FILES_PER_MESSAGE = 10;
export const FILE_NAME_LENGTH = 200;
export const ALT_TEXT_LENGTH = 1024;

/** A command's description, and the name and value of a suggestion. */
export const LISTING_LENGTH = 100;
export const SUGGESTIONS = 25;

export const ACKNOWLEDGE_WITHIN_MS = 3000;
export const INTERACTION_LIFE_MS = 15 * 60_000;

/** Discord publishes only its global limit. The SDK also obeys the limits that each answer's headers give. */
export function discordPaces(effect: Effect, { channel, thread, direct }: Place): Pace[] {
  const key = `${effect}:${direct ? channel : (thread ?? channel)}`;
  const local = effect === "react" ? { intervalMs: 300, burst: 1 } : { intervalMs: 1200, burst: 4 };
  return [
    { key, ...local },
    { key: "global", intervalMs: 40, burst: 20 },
  ];
}
