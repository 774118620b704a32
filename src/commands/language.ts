import { CarrelError } from "../errors.ts";
import { updateChannel } from "../library/channels.ts";
import { people } from "../library/people.ts";
import { chatWords } from "../wording/chat.ts";
import { commandWords } from "../wording/commands.ts";
import type { Language } from "../wording/phrase.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

function chosenIn(text: string): Language | undefined {
  const name = text.replace(/\bchannel\b/i, "").trim();
  if (/^(zh(-\w+)?|cn|chinese|中文|汉语)$/i.test(name)) return "zh";
  return /^(en(-\w+)?|english|英文|英语)$/i.test(name) ? "en" : undefined;
}

export const language: Command = {
  name: "language",
  summary: summaries.language,
  usage: "en|zh [channel]",
  // "Language models are…" is a question, not a choice.
  meantBy: (text) => chosenIn(text) !== undefined,
  async run(turn, { text }) {
    const { db } = turn.services;
    const { place, personId } = turn.request;
    const chosen = chosenIn(text);
    if (!chosen) throw new CarrelError("bad_language", commandWords.languageChoices(turn.commandLine("language")));
    const forChannel = /\bchannel\b/i.test(text) && !place.direct;
    if (forChannel && !(await turn.isAdmin())) throw new CarrelError("not_allowed", chatWords.adminsOnly);
    if (forChannel) await updateChannel(db, place, { language: chosen });
    else await people(db).updateOne({ _id: personId }, { $set: { language: chosen } });
    return turn.with({ language: chosen }).reply(commandWords.languageSet(forChannel));
  },
};
