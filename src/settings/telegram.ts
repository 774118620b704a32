import { z } from "zod";
import { address, flag, wholeNumber } from "./fields.ts";

export const telegramSettings = {
  TELEGRAM_BOT_TOKEN: z
    .string()
    .regex(/^\d+:[\w-]+$/, "must be the whole token from @BotFather: digits, a colon, then letters and digits")
    .optional()
    .describe("Starts Telegram. @BotFather issues it."),
  TELEGRAM_WEBHOOK_URL: address("A public https address for Telegram to call. Without it, Carrel polls.").optional(),
  TELEGRAM_HOST: z.string().default("127.0.0.1").describe("The address that listens for Telegram's webhook."),
  TELEGRAM_PORT: wholeNumber("The port that listens for Telegram's webhook.")
    .max(65_535, "must be at most 65535")
    .default(3002),
  TELEGRAM_RICH_NOTES: flag("Sends a long note as one rich message. If false, it is split.").default(true),
  TELEGRAM_ALBUM_WAIT_MS: wholeNumber("How long to wait for the next file of an album.").default(1500),
  TELEGRAM_TIMEOUT_MS: wholeNumber("How long one call to Telegram may take.").default(15_000),
  TELEGRAM_API_URL: address("Telegram's Bot API.").default("https://api.telegram.org"),
};
