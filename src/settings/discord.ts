import { text } from "./fields.ts";

export const discordSettings = { DISCORD_BOT_TOKEN: text("Starts Discord.") };
