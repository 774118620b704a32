import type { Effect, Pace } from "../../src/chat/adapter.ts";
import type { Place } from "../../src/chat/events.ts";

export const BLOCKS_PER_MESSAGE = 50;
/**
 * Undocumented: `msg_blocks_too_long` is reported near 13,200 characters, and sooner for rich text
 * (slackapi/bolt-js#2509, #2867). Nobody knows what Slack counts, so this counts the most it could: the blocks' JSON.
 */
export const BYTES_PER_MESSAGE = 13_000;
export const CHARACTERS_PER_BLOCK = 3000;
export const BUTTONS_PER_BLOCK = 25;
export const BUTTON_LABEL_LENGTH = 75;
export const FILE_NAME_LENGTH = 200;
export const ALT_TEXT_LENGTH = 1000;
/** Beside blocks, `text` shows only in notifications. `chat.update` refuses more than 4,000. */
export const NOTIFICATION_LENGTH = 300;

const POST_INTERVAL_MS = 1000;
/** 50 calls a minute for each method, in the whole workspace. */
const TIER_3_INTERVAL_MS = 1200;

export function slackPaces(effect: Effect, place: Place): Pace[] {
  return effect === "post"
    ? [{ key: `post:${place.channel}`, intervalMs: POST_INTERVAL_MS, burst: 3 }]
    : [{ key: `${effect}:${place.workspace ?? ""}`, intervalMs: TIER_3_INTERVAL_MS, burst: 5 }];
}
