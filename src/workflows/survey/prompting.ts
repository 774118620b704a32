import { channelKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import { estimateTokens } from "../../models/tokens.ts";
import type { ModelEnv } from "../grounding/env.ts";
import { oneLine } from "../grounding/keyed-passages.ts";
import { inParallel, withinContext } from "../grounding/model-calls.ts";
import { workflowEnv } from "../read/model-access.ts";
import type { Survey } from "./store.ts";

const QUESTION_CHARACTERS = 500;
/** Titles and abstracts are denser in long, rare words than the prose that the estimate was made for. */
const TITLE_MARGIN = 1.2;

export const questionLine = ({ question }: Survey): string => `Question: ${oneLine(question, QUESTION_CHARACTERS)}`;
export const languageLine = ({ request }: Survey): string =>
  `Write in ${request.language === "zh" ? "Chinese" : "English"}.`;

/** Twice as many as the model is asked at once, so that the next are fetched and opened while it answers. */
export function keepingModelBusy<Item, Result>(turn: Turn, items: Item[], work: (item: Item) => Promise<Result>) {
  return inParallel(items, work, 2 * turn.services.settings.CARREL_MODEL_CALLS_AT_ONCE);
}

/** The cheap model, for work on public listings alone. Nothing, when there is no model. */
export async function withCheapModel<Result>(turn: Turn, work: (env: ModelEnv) => Promise<Result>) {
  const { personId, place } = turn.request;
  const model = turn.services.models.cheapFor({ personId, channel: channelKey(place) });
  return model && withinContext(workflowEnv(turn, []), model, work);
}

/** Runs of items whose lines fit in `tokens`. An item that fits nowhere is left out. */
export function inBatches<Item>(items: Item[], lineOf: (item: Item) => string, tokens: number, most = items.length) {
  const batches: Item[][] = [];
  let left = 0;
  for (const item of items) {
    const cost = estimateTokens(lineOf(item)) * TITLE_MARGIN + 1;
    if (cost > tokens) continue;
    if (cost > left || batches.at(-1)?.length === most) {
      batches.push([]);
      left = tokens;
    }
    batches.at(-1)?.push(item);
    left -= cost;
  }
  return batches;
}

/** The first items, as many as fit. */
export const firstThatFit = <Item>(items: Item[], lineOf: (item: Item) => string, tokens: number): Item[] =>
  inBatches(items, lineOf, tokens)[0] ?? [];

/** Each list's first, then each one's second, so that a cut anywhere is fair to all. */
export function inTurn<Item>(lists: Item[][]): Item[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, rank) => lists.flatMap((own) => own.slice(rank, rank + 1))).flat();
}

/** Runs of at most `most`, as even as can be. */
export function evenRuns<Item>(items: Item[], most: number): Item[][] {
  const runs = Math.ceil(items.length / most);
  const edge = (run: number): number => Math.round((run * items.length) / runs);
  return Array.from({ length: runs }, (_, run) => items.slice(edge(run), edge(run + 1)));
}
