import pLimit, { type LimitFunction } from "p-limit";
import { channelKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Source } from "../../citations/citation.ts";
import { clearFiles, type HeldFile } from "../../library/holdings.ts";
import { openSources } from "../../library/shelf.ts";
import type { ChatModel } from "../../models/chat-model.ts";
import type { Services } from "../../services.ts";
import type { Settings } from "../../settings/settings.ts";
import type { ModelEnv } from "../grounding/env.ts";
import { inParallel, withinContext } from "../grounding/model-calls.ts";
import { withheld } from "../read/model-access.ts";
import type { Meter } from "./progress.ts";
import type { Article } from "./reach.ts";
import { type Progress, type Run, replyId } from "./store.ts";

/** What the rounds have before them. */
export interface Desk {
  turn: Turn;
  run: Run;
  meter: Meter;
  /** Do one item, then stop. */
  once: boolean;
}

/** The one item that was asked for is done. */
export class OneDone extends Error {
  /** Set if the item was an article. */
  article: Article | undefined;
}

const RESERVED_SHARE = 0.25;
const limits = new WeakMap<Services, LimitFunction>();

/** All runs together leave some of the model's calls free, so that a question never queues behind hundreds of articles. */
export function callsAtOnce({ CARREL_MODEL_CALLS_AT_ONCE: calls }: Settings): number {
  return Math.max(1, calls - Math.ceil(calls * RESERVED_SHARE));
}

export function behindOthers<Result>({ services, signal }: Turn, work: () => Promise<Result>): Promise<Result> {
  const limit = limits.get(services) ?? pLimit(callsAtOnce(services.settings));
  limits.set(services, limit);
  return limit(() => {
    signal.throwIfAborted();
    return work();
  });
}

/** Works through the items that are left of `total`, a few at a time. `later` of the total belong to a later call. */
export async function eachItem<Item>(
  { turn, meter, once }: Desk,
  { step, total, later = 0 }: Pick<Progress, "step" | "total"> & { later?: number },
  left: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  if (left.length === 0) return;
  let done = total - later - left.length;
  meter.report({ step, done, total });
  const one = async (item: Item): Promise<void> => {
    await behindOthers(turn, () => work(item));
    meter.report({ step, done: ++done, total });
  };
  await inParallel(once ? left.slice(0, 1) : left, one, callsAtOnce(turn.services.settings));
  if (once) throw new OneDone();
}

export const isWithheld = (turn: Turn, file: HeldFile | undefined): boolean =>
  file !== undefined && withheld(turn, [file]).length > 0;

export function modelOf({ services, request }: Turn, run: Pick<Run, "model">): ChatModel | undefined {
  const payer = { personId: request.personId, channel: channelKey(request.place) };
  return run.model === "people" ? undefined : services.models.writerFor(payer, run.model);
}

/** Those whose words may go to the run's model. With no model, none. */
export function readableBy({ turn, run }: Pick<Desk, "turn" | "run">, articles: Article[]): Article[] {
  return modelOf(turn, run) ? articles.filter(({ file }) => file && !isWithheld(turn, file)) : [];
}

/** Lets the guarded files that the asker added go to the model. Other people's stay withheld. */
export async function clearOwnFiles({ turn, run }: Desk, articles: Article[]): Promise<void> {
  const [scope, model] = [await turn.scope(), modelOf(turn, run)];
  const own = articles.flatMap(({ file }) => (file?.guard && file.addedBy === scope.personId ? file.fileId : []));
  if (model?.remote) await clearFiles(turn.services.db, scope, own, model.provider);
}

/** The only way in which a round gets the model. `shown` are the articles whose words go to it. */
export function withModel<Result>(desk: Desk, shown: Article[], work: (env: ModelEnv) => Promise<Result>) {
  const { turn, run } = desk;
  const model = modelOf(turn, run);
  if (!model || readableBy(desk, shown).length < shown.length) throw new RangeError("No model may read these articles");
  const env = { db: turn.services.db, log: turn.log, model, requestId: replyId(run), signal: turn.signal };
  return withinContext(env, model, work);
}

export async function sourceOf({ services, signal }: Turn, { shelved, file }: Article): Promise<Source | undefined> {
  return file && (await openSources(services, shelved, [file], signal))[0];
}
