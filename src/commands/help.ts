import { type Card, code, context, list, paragraph, prose } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { commandWords } from "../wording/commands.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

/** Usages are left out: with them the list would fill several messages. */
function overview(turn: Turn): Card {
  const lines = turn.services.registry.commands.map(({ name, summary }) => [
    code(turn.commandLine(name)),
    ` ${turn.say(summary)}`,
  ]);
  return {
    blocks: [
      paragraph(turn.say(commandWords.helpOpening)),
      list(lines),
      context(...prose(turn.say(commandWords.helpOnOne(turn.commandLine("help"))))),
      context(turn.say(commandWords.helpClosing)),
    ],
    collapsed: true,
  };
}

function usageOf(turn: Turn, { name, usage, summary }: Command): Card {
  const line = [turn.commandLine(name), usage].filter(Boolean).join(" ");
  return { blocks: [paragraph(code(line)), paragraph(turn.say(summary))] };
}

export const help: Command = {
  name: "help",
  summary: summaries.help,
  usage: "[COMMAND]",
  meantBy: (text) => /^\/?[a-z]+$/i.test(text),
  run(turn, { text }) {
    const wanted = text.toLowerCase().replace(/^\/|@\w+$/g, "");
    const command = turn.services.registry.commands.find(({ name }) => name === wanted);
    return turn.reply(command ? usageOf(turn, command) : overview(turn));
  },
};
