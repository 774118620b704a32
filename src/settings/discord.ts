import { z } from "zod";
import { address, wholeNumber } from "./fields.ts";

export const discordSettings = {
  // The portal also shows a client secret and a public key, which fail later with a bare 401.
  DISCORD_BOT_TOKEN: z
    .string()
    .regex(/^(Bot )?[\w-]+\.[\w-]+\.[\w-]+$/, "must be the token from the Bot page, three parts joined by dots")
    .transform((token) => token.replace(/^Bot /, ""))
    .optional()
    .describe("Starts Discord. It is on the Bot page of the developer portal."),
  DISCORD_TIMEOUT_MS: wholeNumber("How long one call to Discord may take.").default(15_000),
  DISCORD_API_URL: address("Discord's API, without the version.").default("https://discord.com/api"),
};
