import { Command, Help, type HelpConfiguration } from "commander";
import { addChatCommands, fillInUsage } from "./chat-commands.ts";
import { settings } from "./environment.ts";
import type { OnceOptions } from "./once.ts";
import { addServeCommand } from "./serve-command.ts";
import { rankOf, topicOf } from "./topics.ts";
import { addTraceCommand } from "./trace-command.ts";
import { addUpkeepCommands } from "./upkeep-commands.ts";

const HELP_BY_TOPIC: HelpConfiguration = {
  showGlobalOptions: true,
  subcommandTerm: (command) => command.name(),
  visibleCommands: (command) => new Help().visibleCommands(command).sort((a, b) => rankOf(a.name()) - rankOf(b.name())),
  groupItems: (_all, visible, groupOf) => Map.groupBy(visible, groupOf),
};

function refuseUnknown(program: Command, name: string): never {
  return program.error(`Carrel has no command called "${name}". \`carrel --help\` lists them.`);
}

async function showHelp(program: Command, name: string | undefined): Promise<void> {
  if (name === undefined) return program.help();
  const command = program.commands.find((one) => one.name() === name) ?? refuseUnknown(program, name);
  await fillInUsage(command);
  command.help();
}

/** Each action imports what it needs, so that `--help` and `parse` start quickly. */
export function createProgram(wantsJson: boolean): Command {
  const program = new Command("carrel")
    .description("Reads research papers and answers with quotes found on the pages they name. Alone, it opens a chat.")
    .option("--json", "print JSON alone, one line a result")
    .option("--user <name>", "whose library to use", "me")
    .exitOverride()
    .configureOutput({ writeErr: (text) => (wantsJson ? undefined : process.stderr.write(text)) })
    .configureHelp(HELP_BY_TOPIC)
    .helpCommand(false)
    .hook("preSubcommand", (_program, command) => fillInUsage(command));

  program
    .command("chat", { isDefault: true })
    .description("Chat in the terminal")
    .allowExcessArguments()
    .action(async (_options, command: Command) => {
      const [unknown] = command.args;
      if (unknown) refuseUnknown(program, unknown);
      await (await import("./chat.ts")).chat(await settings(), program.opts<OnceOptions>().user);
    });
  addChatCommands(program);
  program
    .command("parse")
    .description("Show the structure of PDFs; needs no database")
    .argument("<files...>")
    .option("--markdown <folder>", "write each paper there as Markdown, with its pictures")
    .option("--no-ocr", "leave scanned pages unread")
    .option("--password", "ask for the files' password, or read it from standard input")
    .action(async (files: string[], flags: object) => {
      const { parseFiles } = await import("./parse.ts");
      process.exitCode = await parseFiles(await settings(), files, { ...flags, json: wantsJson });
    });
  program
    .command("mcp")
    .description("Serve the library to an editor, over MCP on standard input and output")
    .option("--send", "let the editor's model see files that are confidential, or no paper")
    .action(async (_options, command: Command) => {
      await (await import("./mcp.ts")).serveEditor(await settings(), command.optsWithGlobals());
    });
  program
    .command("help")
    .description("Show the commands, or what one of them takes")
    .argument("[command]")
    .action((name: string | undefined) => showHelp(program, name));
  addServeCommand(program);
  addTraceCommand(program);
  addUpkeepCommands(program);
  for (const command of program.commands) command.helpGroup(`${topicOf(command.name())}:`);
  return program;
}
