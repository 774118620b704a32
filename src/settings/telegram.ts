import { text } from "./fields.ts";

export const telegramSettings = { TELEGRAM_BOT_TOKEN: text("Starts Telegram.") };
