import { CarrelError } from "../../errors.ts";
import { agentWords } from "../../wording/agent.ts";
import { inOwnWords } from "../agent/papers.ts";
import type { Outcome, ToolUse } from "../agent/tool.ts";
import type { Shown } from "./job.ts";
import { openThread } from "./last-search.ts";

/** Words that a model chose after reading a private file go to no service. */
export function refuseBorrowedWords(use: ToolUse, words: string): void {
  if (use.sawPrivate && !inOwnWords(use, words)) throw new CarrelError("not_allowed", agentWords.ownWordsOnly);
}

export async function outcomeOf({ turn }: ToolUse, { card, papers, held }: Shown): Promise<Outcome> {
  const { thread } = turn.request.place;
  if (thread) await openThread(turn, thread);
  return {
    card,
    papers: held,
    found: papers.map((paper) => paper.paperId ?? paper.arxivId ?? paper.doi ?? paper.title),
  };
}
