import { CarrelError } from "../errors.ts";
import { literatureWords } from "../wording/search.ts";
import { summaries } from "../wording/summaries.ts";
import { amended, readAmendment } from "../workflows/search/amend.ts";
import { startSearch, startTask } from "../workflows/search/job.ts";
import { lastList } from "../workflows/search/last-search.ts";
import { statementIn } from "../workflows/search/trace/statement.ts";
import { checkWish, readWish } from "../workflows/search/wish.ts";
import type { Command } from "./command.ts";

/** These are for the agent, or about a paper at hand, whose words must not go out as a query. */
const NO_LITERATURE_SEARCH =
  /^(?:arxiv|it)\b|\b(?:(?:my|our|the) (?:library|shelf|notes?)|(?:my|our) papers|(?:this|that|the) (?:paper|pdf|file|text|appendix|draft|manuscript))\b|(?:,|\band|\bthen) (?:read|summari[sz]e|save|compare)\b/i;

export const search: Command = {
  name: "search",
  summary: summaries.search,
  usage: "QUESTION",
  meantBy: (text) => !NO_LITERATURE_SEARCH.test(text),
  async run(turn, { text }) {
    const statement = statementIn(text);
    if (statement !== undefined) return startTask(turn, { trace: { statement } });
    const now = turn.services.now();
    const amendment = readAmendment(text, now);
    const last = amendment && (await lastList(turn, "search"))?.next;
    if (amendment?.more && !last) {
      throw new CarrelError("no_topic", literatureWords.searchForgotten(turn.commandLine("search")));
    }
    const page = amendment && last ? amended(last, amendment) : { wish: readWish(text, now), exclude: [] };
    checkWish(page.wish, turn.commandLine("search"));
    await startSearch(turn, page);
  },
};
