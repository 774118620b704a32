import { notice } from "../chat/cards.ts";
import { CarrelError } from "../errors.ts";
import { findChannel, UPLOAD_POLICIES, updateChannel } from "../library/channels.ts";
import { chatWords } from "../wording/chat.ts";
import { commandWords } from "../wording/commands.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

export const uploads: Command = {
  name: "uploads",
  summary: summaries.uploads,
  usage: "read|ask|ignore",
  async run(turn, { text }) {
    const { db } = turn.services;
    const { place } = turn.request;
    if (place.direct) return turn.reply(commandWords.uploadsNeedChannel);
    const chosen = UPLOAD_POLICIES.find((policy) => policy === text.toLowerCase().replace(/\s+first$/, ""));
    if (!chosen) {
      const current = commandWords.uploadPolicy[(await findChannel(db, place)).uploads ?? "read"];
      return turn.reply(
        notice(`${turn.say(current)} ${turn.say(commandWords.uploadChoices(turn.commandLine("uploads")))}`),
      );
    }
    if (!(await turn.isAdmin())) throw new CarrelError("not_allowed", chatWords.adminsOnly);
    await updateChannel(db, place, { uploads: chosen });
    return turn.reply(commandWords.uploadPolicy[chosen]);
  },
};
