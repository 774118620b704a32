import { CarrelError } from "../errors.ts";
import { askWords } from "../wording/ask.ts";
import { summaries } from "../wording/summaries.ts";
import { ask as askAbout, askInConversation } from "../workflows/converse/ask.ts";
import { startReading } from "../workflows/read/start.ts";
import type { Command } from "./command.ts";
import { namedPaper } from "./named-paper.ts";

/** Phones and Slack turn two hyphens into a dash, and straight quotes into curly ones. */
const PAPER_OPTION = /^(?:--|[–—])paper[\s=]+(?:["“]([^"”]+)["”]|(\S+))\s*/;

export const ask: Command = {
  name: "ask",
  summary: summaries.ask,
  usage: "[--paper ID] QUESTION",
  async run(turn, { text, files }) {
    const [option = "", quoted, bare] = PAPER_OPTION.exec(text) ?? [];
    const question = text.slice(option.length);
    const name = quoted ?? bare;
    if (question === "") throw new CarrelError("no_question", askWords.noQuestion(turn.commandLine("ask")));
    if (files.length > 0)
      return startReading(
        turn,
        files.map((upload) => ({ upload })),
        question,
      );
    if (name === undefined) return askInConversation(turn, question);
    await askAbout(turn, { question, paperIds: [(await namedPaper(turn, name)).paper._id] });
  },
};
