import { summaries } from "../wording/summaries.ts";
import { startTask } from "../workflows/search/job.ts";
import { statementIn } from "../workflows/search/trace/statement.ts";
import type { Command } from "./command.ts";

const DIRECTION = /(?:^|\s)(?:(references|refs|参考文献)|citers|citations|cited by|被引)$/i;

export const related: Command = {
  name: "related",
  summary: summaries.related,
  usage: "[PAPER] [references|citers]",
  takesPaper: true,
  // "Related work: what does it say?" is about a section.
  meantBy: (text) => !/^(?:works?|papers)\b/i.test(text),
  run(turn, { text }) {
    const statement = statementIn(text);
    if (statement !== undefined) return startTask(turn, { trace: { statement } });
    const named = DIRECTION.exec(text);
    const paper = text
      .slice(0, named?.index)
      .replace(/^to\s+/i, "")
      .replace(/^["“]|["”]$/g, "");
    return startTask(turn, { related: { paper, ...(named && { direction: named[1] ? "references" : "citers" }) } });
  },
};
