import type { Command, Registry } from "./command.ts";

/** Whole messages that mean a command, and that command's line. */
const SAYINGS: [RegExp, string][] = [
  [/^(?:stop|停止|取消)$/i, "cancel"],
  [/^(?:delete|remove) (?:this|the) paper$|^删除这篇(?:论文)?$/i, "remove"],
  [/^(?:我的)?文库$/, "library"],
  [/^star (?:it|this(?: paper)?)$|^(?:给这篇(?:论文)?加星|收藏这篇(?:论文)?)$/i, "library star"],
  [/^导出(?:文库)?$/, "export"],
  [/^引用这篇(?:论文)?$/, "cite"],
];

/** With more words, any other name may open a question or a remark: "library size", "remove the router and…". */
const PLAIN_WITH_WORDS = ["verify", "cite", "help"];

/** The command that a message means although it has no mention or slash: "verify note" in a thread, or "停止". */
export function shorthandIn({ commands }: Registry, message: string): { command: Command; text: string } | undefined {
  const said = message.replace(/[\s.!。！]+$/, "");
  const [name = "", ...words] = (SAYINGS.find(([saying]) => saying.test(said))?.[1] ?? said).split(/\s+/);
  const command = commands.find((known) => known.name === name.toLowerCase() && !known.secret);
  const text = words.join(" ");
  const isSaying = SAYINGS.some(([saying]) => saying.test(said));
  const isMeant =
    isSaying || text === "" || (PLAIN_WITH_WORDS.includes(command?.name ?? "") && command?.meantBy?.(text));
  return command && isMeant ? { command, text } : undefined;
}
