import { isDeepStrictEqual } from "node:util";
import { ApplicationCommandOptionType, InteractionContextType, Routes } from "discord.js";
import { z } from "zod";
import type { CommandListing } from "../../src/chat/adapter.ts";
import { discordWords } from "../../src/wording/discord.ts";
import type { Phrase } from "../../src/wording/phrase.ts";
import type { Call } from "./client.ts";
import { LISTING_LENGTH } from "./limits.ts";
import { oneLine } from "./render.ts";

export const TEXT_OPTION = "text";
const FILE_OPTION = "file";

const named = z.object({
  name: z.string(),
  description: z.string(),
  description_localizations: z.record(z.string(), z.string()).nullish(),
});

/** The fields that Carrel sets, with those that Discord leaves out when they are empty. */
const definition = named.extend({
  contexts: z.array(z.number()).nullish(),
  options: z.array(named.extend({ type: z.number(), autocomplete: z.boolean().optional() })).default([]),
});
type Definition = z.infer<typeof definition>;

function described(name: string, { en, zh }: Phrase): z.infer<typeof named> {
  const chinese = oneLine(zh, LISTING_LENGTH);
  return {
    name,
    description: oneLine(en, LISTING_LENGTH),
    description_localizations: { "zh-CN": chinese, "zh-TW": chinese },
  };
}

/** No option is required: a command that lacks something says what, better than Discord's form can. */
function definitionOf({ name, summary, usage, takesFile, takesPaper }: CommandListing): Definition {
  const text = {
    ...described(TEXT_OPTION, discordWords.textOption(usage)),
    type: ApplicationCommandOptionType.String,
    ...(takesPaper && { autocomplete: true }),
  };
  const file = { ...described(FILE_OPTION, discordWords.fileOption), type: ApplicationCommandOptionType.Attachment };
  return {
    ...described(name, summary),
    contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
    options: [...(usage ? [text] : []), ...(takesFile ? [file] : [])],
  };
}

const byName = (list: Definition[]): Map<string, Definition> => new Map(list.map((one) => [one.name, one]));

/** Discord caps how many commands may be created in a day, so an unchanged list is not sent. */
export function registerCommands(call: Call, applicationId: string, listings: CommandListing[]): Promise<void> {
  const wanted = listings.map(definitionOf);
  const route = Routes.applicationCommands(applicationId);
  return call(async (rest) => {
    const query = new URLSearchParams({ with_localizations: "true" });
    const known = z.array(definition).parse(await rest.get(route, { query }));
    if (!isDeepStrictEqual(byName(known), byName(wanted))) await rest.put(route, { body: wanted });
  });
}
