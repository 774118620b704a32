import type { Command, Option } from "commander";
import { registry } from "../../commands/registry.ts";
import { fillInUsage } from "../chat-commands.ts";
import { createProgram } from "../program.ts";
import { rankOf, topicOf } from "../topics.ts";
import { code, GENERATED, page, table } from "./markdown.ts";

/** Where the manual says more. */
const PAGES: Record<string, string[]> = {
  reading: ["read", "note", "uploads"],
  answers: ["ask", "verify", "clear", "feedback"],
  pictures: ["show"],
  scans: ["unlock"],
  parser: ["parse"],
  library: ["library", "remove", "forget"],
  import: ["import"],
  export: ["export"],
  "search-index": ["index"],
  search: ["search", "related"],
  compare: ["compare"],
  references: ["cite"],
  survey: ["survey"],
  screen: ["screen"],
  digest: ["digest", "queue"],
  access: ["allow", "deny", "link"],
  api: ["token"],
  mcp: ["mcp"],
  costs: ["usage"],
  monitoring: ["trace"],
  settings: ["init"],
  backups: ["backup", "restore"],
};

/** Every command of the chat takes it in the terminal, so it is listed once. */
const OUT = "--out";

function optionRow({ flags, description, argChoices, defaultValue }: Option): string[] {
  const choices = argChoices ? ` One of ${argChoices.map(code).join(", ")}.` : "";
  const byDefault = defaultValue === undefined ? "" : ` By default, ${code(String(defaultValue))}.`;
  return [code(flags), `${description.replace(/^./, (first) => first.toUpperCase())}.${choices}${byDefault}`];
}

function sectionOn(name: string, inTerminal: Command | undefined): string[] {
  const inChat = registry.commands.find((command) => command.name === name);
  const more = Object.keys(PAGES).find((file) => PAGES[file]?.includes(name));
  const summary = `${inChat?.summary.en ?? inTerminal?.description()}.${more ? ` [More](${more}.md).` : ""}`;
  const own = inTerminal
    ?.usage()
    .replace("[options]", "")
    .replace(/\n {7}/g, "\n")
    .trim();
  const usages = [inChat && `/${name} ${inChat.usage ?? ""}`, inTerminal && `carrel ${name} ${own}`];
  const options = inTerminal?.options.filter(({ long }) => long !== OUT) ?? [];
  return [
    `### ${name}`,
    summary,
    ["```", ...usages.flatMap((usage) => usage?.trim() ?? []), "```"].join("\n"),
    options.length > 0 ? table(["In the terminal", "Does"], options.map(optionRow)) : "",
  ];
}

export async function commandsPage(): Promise<string> {
  const program = createProgram(false);
  await Promise.all(program.commands.map(fillInUsage));
  const inTerminal = new Map(program.commands.map((command) => [command.name(), command]));
  const names = [...new Set([...inTerminal.keys(), ...registry.commands.map(({ name }) => name)])];
  const topics = [
    ...Map.groupBy(
      names.toSorted((a, b) => rankOf(a) - rankOf(b)),
      topicOf,
    ),
  ];
  const shared = [...program.options, ...(inTerminal.get("read")?.options.filter(({ long }) => long === OUT) ?? [])];
  return page([
    "# Commands",
    GENERATED,
    "A line that starts with `/` is typed in chat, and one that starts with `carrel` in the terminal. On [Slack](slack.md),\nall but `/read` follow `/carrel`, as in `/carrel library`.",
    table(
      ["Topic", "Commands"],
      topics.map(([topic, own]) => [topic, own.map((name) => `[${name}](#${name})`).join(", ")]),
    ),
    `Every terminal command takes the first two of these, and those that chat has take ${code(OUT)} too. With \`--json\`, a\nfailure is \`{"error": {"code", "message"}}\`. The exit code is 1 for a failure, and 2 for a mistake in usage.`,
    table(["Option", "Does"], shared.map(optionRow)),
    ...topics.flatMap(([topic, own]) => [
      `## ${topic}`,
      ...own.flatMap((name) => sectionOn(name, inTerminal.get(name))),
    ]),
  ]);
}
