import { type Block, bold, type Card, code, context, list, paragraph, prose, type Span } from "../chat/cards.ts";
import { isGreeting, isJustHello } from "../chat/language.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { chatWords } from "../wording/chat.ts";
import { commandWords } from "../wording/commands.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

/** Usages are left out: with them the list would fill several messages. */
function overview(turn: Turn): Card {
  const groups: Block[] = [];
  let lines: Span[][] = [];
  for (const { name, summary } of turn.services.registry.commands) {
    const title = commandWords.helpGroupFrom[name];
    if (title) {
      lines = [];
      groups.push(paragraph(bold(turn.say(title))), list(lines));
    }
    lines.push([code(turn.commandLine(name)), ` ${turn.say(summary)}`]);
  }
  return {
    blocks: [
      paragraph(turn.say(commandWords.helpOpening)),
      ...groups,
      context(...prose(turn.say(commandWords.helpOnOne(turn.commandLine("help"))))),
      context(turn.say(commandWords.helpClosing)),
    ],
    collapsed: true,
  };
}

/** A usage parts its forms with " | ". */
function usageOf(turn: Turn, { name, usage = "", summary }: Command): Card {
  const forms = usage.split(" | ").map((form) => paragraph(code(`${turn.commandLine(name)} ${form}`.trim())));
  return { blocks: [...forms, paragraph(turn.say(summary))] };
}

const hasOwnHelp = ({ usage = "" }: Command): boolean => /\| ?help\b/.test(usage);

export const help: Command = {
  name: "help",
  summary: summaries.help,
  usage: "[COMMAND]",
  meantBy: (text) => /^\/?[a-z]+$/i.test(text),
  async run(turn, { text, isSpoken }) {
    if (isJustHello(text)) return turn.reply(chatWords.greeting(turn.commandLine("read"), turn.commandLine("help")));
    const wanted = text.toLowerCase().replace(/^\/|@\w+$/g, "");
    const command = turn.services.registry.commands.find(({ name }) => name === wanted);
    if (command && hasOwnHelp(command)) return command.run(turn, { text: "help", files: [] });
    if (command) return turn.reply(usageOf(turn, command));
    // "help me" asks for the list, while "/help serach" is a slip.
    if (isSpoken || isGreeting(text) || !/^[a-z]{3,20}$/.test(wanted)) return turn.reply(overview(turn));
    throw new CarrelError("unknown_command", chatWords.unknownCommand(wanted, turn.commandLine("help")));
  },
};
