import { conversationKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { literatureWords } from "../../wording/search.ts";
import { latestTurn } from "../ask/turns.ts";
import { conversationOf } from "../converse/focus.ts";
import type { Target } from "../read/reading.ts";
import { startReading } from "../read/start.ts";
import { amended, readAmendment } from "./amend.ts";
import { startSearch } from "./job.ts";
import { lastList } from "./last-search.ts";

const NUMBERS = /^(?:#|no\.? ?|number |第)?\d\d?(?:(?:, ?| and | |[、，和–-])#?\d\d?)*篇?$/i;
const READ = /^(?:read\s+|阅?读\s*)/i;
const OF_RESULTS = /\b(?:papers|results)\b|论文|结果/i;

export const isListNumbers = (text: string): boolean => NUMBERS.test(text);

function numbersIn(text: string): number[] {
  return [...text.matchAll(/(\d+)(?:[–-]#?(\d+))?/g)].flatMap(([, first, last = first]) => {
    const ends = [Number(first), Number(last)];
    return Array.from({ length: Math.max(...ends) - Math.min(...ends) + 1 }, (_, at) => Math.min(...ends) + at);
  });
}

/** The papers that "2", "1 and 3" or "1-3" pick from the last list here. Nothing for other words, or with no list. */
export async function listedTargets(turn: Turn, text: string): Promise<Target[] | undefined> {
  const list = NUMBERS.test(text) ? await lastList(turn) : null;
  if (!list?.targets.length) return undefined;
  return [...new Set(numbersIn(text))].map((number) => {
    const target = list.targets[number - 1];
    if (!target) throw new CarrelError("not_found", literatureWords.noSuchNumber(String(number), list.targets.length));
    return target;
  });
}

async function hasTalkMovedOn(turn: Turn, since: Date): Promise<boolean> {
  const { place, personId } = turn.request;
  if (((await conversationOf(turn))?.focusedAt ?? since) > since) return true;
  return (await latestTurn(turn.services.db, { conversationId: conversationKey(place), personId, since })) !== null;
}

/** The papers of the last list in this thread or direct chat, while "these" still means them. */
export async function justListed(turn: Turn): Promise<Target[]> {
  const { direct, thread } = turn.request.origin;
  const list = direct || thread ? await lastList(turn) : null;
  return list && !(await hasTalkMovedOn(turn, list.at)) ? list.targets : [];
}

/** What to do about a message that goes on from a list of papers: "more, but after 2023", or "read 2". */
export async function searchFollowUp(turn: Turn, text: string): Promise<(() => Promise<void>) | undefined> {
  const numbers = text.replace(READ, "");
  if (numbers !== text && NUMBERS.test(numbers) && (await lastList(turn))) {
    return async () => startReading(turn, (await listedTargets(turn, numbers)) ?? [], "");
  }
  const amendment = readAmendment(text, turn.services.now());
  const last = amendment && (await lastList(turn, "search"));
  if (!amendment || !last?.next) return undefined;
  // After a paper has been read or asked about, "more on pruning" and "and in 2020?" are about that paper.
  const { from, until, authors, order } = amendment.change;
  const isPlainly = OF_RESULTS.test(text) || (amendment.more && Boolean(from || until || order || authors.length > 0));
  if (!isPlainly && (await hasTalkMovedOn(turn, last.at))) return undefined;
  const page = amended(last.next, amendment);
  return () => startSearch(turn, page);
}
