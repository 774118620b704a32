import { type Card, notice } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { compareWords } from "../../wording/compare.ts";
import { idsOf } from "../converse/focus.ts";
import type { Chosen } from "./choose.ts";
import { dimensionsFor, MOST_DIMENSIONS } from "./dimensions.ts";
import { enqueueComparison } from "./job.ts";

export const MOST_PAPERS = 20;
const LONGEST_COLUMN = 100;

export const isEnough = ({ papers, outside, unknown }: Chosen): boolean =>
  unknown.length === 0 && papers.length + outside.length >= 2;

/** Checks the request, posts its progress message and queues the work. `label` tells apart those of one request. */
export async function startComparison(turn: Turn, chosen: Chosen, columns: string[], label = ""): Promise<Card> {
  const { papers, outside, unknown, order } = chosen;
  const total = papers.length + outside.length;
  if (unknown[0] !== undefined) {
    throw new CarrelError("not_found", compareWords.notFound(unknown[0], turn.commandLine("read")));
  }
  if (total < 2) throw new CarrelError("too_few_papers", compareWords.tooFew(total, turn.commandLine("compare")));
  if (total > MOST_PAPERS) throw new CarrelError("too_many_papers", compareWords.tooMany(total, MOST_PAPERS));
  const dimensions = dimensionsFor(columns, turn.request.language);
  if (dimensions.length > MOST_DIMENSIONS || dimensions.some((one) => one.label.length > LONGEST_COLUMN)) {
    throw new CarrelError("bad_columns", compareWords.columnLimits(MOST_DIMENSIONS, LONGEST_COLUMN));
  }
  const card = turn.envelope({ label: `compare ${label}` });
  const working = { ...notice(turn.say(compareWords.comparing(0, total))), working: true };
  const cardId = await turn.services.outbox.post(card, working);
  const { place } = turn.request;
  const thread = place.direct ? place : { ...place, thread: place.thread ?? cardId };
  const task = { paperIds: idsOf(papers), outside, order, dimensions, card, thread, firstRequestId: turn.request.id };
  await enqueueComparison(turn, task);
  return working;
}
