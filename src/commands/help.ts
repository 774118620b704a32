import { code, context, list, paragraph } from "../chat/cards.ts";
import { commandWords } from "../wording/commands.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

export const help: Command = {
  name: "help",
  summary: summaries.help,
  run(turn) {
    const lines = turn.services.registry.commands.map(({ name, usage, summary }) => [
      code([turn.commandLine(name), usage].filter(Boolean).join(" ")),
      ` ${turn.say(summary)}`,
    ]);
    const blocks = [
      paragraph(turn.say(commandWords.helpOpening)),
      list(lines),
      context(turn.say(commandWords.helpClosing)),
    ];
    return turn.reply({ blocks });
  },
};
