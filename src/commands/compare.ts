import { CarrelError } from "../errors.ts";
import { compareWords } from "../wording/compare.ts";
import { summaries } from "../wording/summaries.ts";
import { choosePapers, libraryOf } from "../workflows/compare/choose.ts";
import { isEnough, startComparison } from "../workflows/compare/start.ts";
import { isPlainlyOfPapers, readWish } from "../workflows/compare/wish.ts";
import { askInConversation } from "../workflows/converse/ask.ts";
import { papersInFocus } from "../workflows/converse/focus.ts";
import { isListNumbers } from "../workflows/search/follow-ups.ts";
import { lastList } from "../workflows/search/last-search.ts";
import type { Command } from "./command.ts";

export const compare: Command = {
  name: "compare",
  summary: summaries.compare,
  usage: "[PAPER, PAPER…] [--tag TAG] [--by COLUMN, COLUMN…]",
  async run(turn, { text, files, isSpoken }) {
    if (files.length > 0) throw new CarrelError("not_found", compareWords.readFirst(turn.commandLine("read")));
    const library = await libraryOf(turn);
    const titles = library.map(({ title }) => title);
    const wish = readWish(text, titles);
    // In a message, "compare the two baselines" is a question, unless its words turn out to name papers.
    const isNumbered = wish.names.length > 0 && wish.names.every(isListNumbers) && (await lastList(turn)) !== null;
    const mayBeQuestion = isSpoken && text !== "" && !isPlainlyOfPapers(wish) && !isNumbered;
    const isStrict = mayBeQuestion && (await papersInFocus(turn)).length > 0;
    const chosen = await choosePapers(turn, library, wish, isStrict).catch((error: unknown) => {
      if (mayBeQuestion && error instanceof CarrelError) return undefined;
      throw error;
    });
    if (!chosen || (mayBeQuestion && !isEnough(chosen))) return askInConversation(turn, `compare ${text}`);
    return startComparison(turn, chosen, wish.columns);
  },
};
