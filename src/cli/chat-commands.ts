import { existsSync } from "node:fs";
import type { Command } from "commander";
import { summaries } from "../wording/summaries.ts";
import { settings } from "./environment.ts";
import type { OnceOptions } from "./once.ts";

/** These need a channel, a thread or a running task, or would leave a password in the shell's history. */
const CHAT_ONLY = ["mute", "unmute", "uploads", "cancel", "unlock", "help"];
const FLAGS_IN_OWN_HELP = ["digest"];
const SURVEY_USAGE = `QUESTION [--auto] [--papers N] [--until search|table] [--style NAME]
       carrel survey continue|show|stop [ID]
       carrel survey add [ID] PAPER | drop [ID] NUMBERS | outline [ID] WISH | redo [ID] SECTION [WISH]`;
const IMPORT_USAGE = "FOLDER|PATTERN|FILE|ID|TITLE... [--tag TAG] [--fetch | --no-fetch] [--dry-run]";
const EXPORT_USAGE = "[--format bibtex|ris|csl|csv|xlsx|obsidian] [--tag TAG | --run [ID] [--all]] [--out FOLDER]";
const SCREEN_USAGE = `[FOLDER|PATTERN|FILE...] --criteria TEXT [--tag TAG] [--last-import] [--directions "A; B"] [--auto]
         [--people] [--send] [--model NAME] [--reasoning LEVEL] [--style NAME] [--dry-run | --once | --status]
       carrel screen status|show|pause|resume|retry|cancel [ID] | list | directions [ID] "A; B"
       carrel screen next [ID] | include|exclude|unsure [ID] NUMBERS`;

const mayBePath = (word: string): boolean => /[/\\*]/.test(word) || existsSync(word);

/** A command reads its own flags from its text, as it does in chat. One whose usage shows none takes none. */
async function withOwnFlags(command: Command, words: string[]): Promise<string[]> {
  const { registry } = await import("../commands/registry.ts");
  const { attachmentAt } = await import("../../adapters/terminal/inbound.ts");
  const usage = registry.commands.find(({ name }) => name === command.name())?.usage ?? "";
  const literal = process.argv.includes("--") ? process.argv.slice(process.argv.indexOf("--")) : [];
  const flag = words.find((word) => /^--?[a-z]\S*$/i.test(word) && !literal.includes(word));
  if (flag && !usage.includes("--") && !FLAGS_IN_OWN_HELP.includes(command.name()))
    command.error(`error: unknown option '${flag}'`);
  const isValue = (at: number): boolean =>
    words[at - 1]?.startsWith("--") === true && usage.includes(`[${words[at - 1]} `);
  // Unquoted, a TEXT would run on into the words after it.
  const isText = (at: number): boolean => isValue(at) && usage.includes(`[${words[at - 1]} TEXT]`);
  const isFolder = (word: string): boolean => usage.includes("FILES") && !attachmentAt(word) && mayBePath(word);
  const isTitle = (word: string): boolean => usage.includes("[PAPERS]") && !/["\n]/.test(word) && !attachmentAt(word);
  const needsQuotes = (word: string, at: number): boolean =>
    isText(at) || (/\s/.test(word) && (isValue(at) || isFolder(word) || isTitle(word)));
  return words.map((word, at) => (needsQuotes(word, at) ? `"${word}"` : word));
}

function addChatCommand(program: Command, name: string, summary: string): Command {
  return program
    .command(name)
    .description(summary)
    .argument("[words...]")
    .option("--out <folder>", "save the files that it gives in this folder")
    .allowUnknownOption()
    .action(async (given: string[], _options, command: Command) => {
      const words = await withOwnFlags(command, given);
      const options = command.optsWithGlobals<OnceOptions & { paper?: string }>();
      const text = options.paper ? [`--paper "${options.paper}"`, ...words] : words;
      process.exitCode = await (await import("./once.ts")).runOnce(await settings(), name, text, options);
    });
}

/** Gives a command with no usage of its own the one that it has in chat. That loads every command, so it is done late. */
export async function fillInUsage(command: Command): Promise<void> {
  if (!command.usage().endsWith("[words...]")) return;
  const { registry } = await import("../commands/registry.ts");
  command.usage(registry.commands.find(({ name }) => name === command.name())?.usage ?? "[options]");
}

/** The chat's commands, each run once in the terminal. */
export function addChatCommands(program: Command): void {
  for (const [name, summary] of Object.entries(summaries).filter(([name]) => !CHAT_ONLY.includes(name))) {
    const command = addChatCommand(program, name, summary.en);
    if (name === "ask")
      command
        .usage("[--paper ID] QUESTION")
        .allowUnknownOption(false)
        .option("--paper <id>", "the paper's id, arXiv id, DOI or title");
    if (name === "digest") command.usage("add|list|edit|set|now|status|remove|help ...");
    if (name === "survey") command.usage(SURVEY_USAGE);
    if (name === "import") command.usage(IMPORT_USAGE);
    if (name === "export") command.usage(EXPORT_USAGE);
    if (name === "screen") command.usage(SCREEN_USAGE);
    if (name !== "read") continue;
    command
      .usage("PAPER... [instruction]")
      .option("--send", "let a file that is confidential, or no paper, go to a remote model")
      .option("--extracts", "keep such a file on this machine, and give extracts")
      .option("--password", "read a locked file's password from standard input; a terminal is asked anyway");
  }
}
