import { conversationKey } from "../../../chat/events.ts";
import type { Turn } from "../../../chat/turn.ts";
import { latestTurn } from "../../ask/turns.ts";
import { conversationOf } from "../../converse/focus.ts";

const CLAIMED =
  "claimed|said|show(?:ed|n)|proposed|found|suggested|reported|observed|introduced|stated|argued|discovered|noticed|described|demonstrated|proved|came up with";
const QUESTIONS = [
  `^(?:who|which paper) (?:(?:first|originally) |was (?:the )?first to )(?:${CLAIMED}|claim|say|show|propose|find|suggest|report|observe|introduce)\\b(.*)`,
  `^who (?:${CLAIMED}) (.*) first$`,
  "^where (?:does|did) (?:this|that|the) (?:claim|idea|statement)\\b(.*) (?:come from|originate)$",
  "^trace (?:this|that|the) (?:claim|statement)\\b(.*)",
  "^是?谁(?:最早|最先|首先|首次|第一个)(?:提出|发现|声称|证明|报告)[了的]?(.*)",
  "^(.*?)(?:最早)?是谁(?:最早|最先|首先|首次)(?:提出|发现)的?$",
  "^(.*?)最早是谁(?:提出|发现)的?$",
].map((pattern) => new RegExp(pattern, "is"));
const POINTING =
  /^(?:(?:this|that|it)(?: (?:claim|idea|statement|result|finding))?\b|[这那][个一]?(?:说法|观点|结论|点))?[\s?？:：,，]*(?:that\s+)?/i;

/** The statement in "who first claimed that…?", which is empty for "this". Nothing, for any other text. */
export function statementIn(text: string): string | undefined {
  const plain = text.trim().replace(/[?？.。!！]+$/, "");
  const asked = QUESTIONS.map((pattern) => pattern.exec(plain)?.[1]).find((words) => words !== undefined);
  return asked
    ?.trim()
    .replace(POINTING, "")
    .replace(/^["“「]|["”」]$/g, "");
}

/** What "this" points to: the first quote of the last answer here. */
export async function lastQuote(turn: Turn): Promise<{ quote: string; paperId: string } | undefined> {
  const { place, personId } = turn.request;
  const here = { conversationId: conversationKey(place), personId, since: (await conversationOf(turn))?.focusedAt };
  const answered = await latestTurn(turn.services.db, here);
  return answered?.answer.claims.flatMap(({ citations }) => citations).find(({ cell }) => !cell);
}
