import { notice } from "../../chat/cards.ts";
import { channelKey } from "../../chat/events.ts";
import { reportFailure, tellThenClear } from "../../chat/failure.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import type { Services } from "../../services.ts";
import { type Job, PRIORITY } from "../../storage/job.ts";
import { chatWords } from "../../wording/chat.ts";
import { progressWords, screenWords } from "../../wording/screen.ts";
import { screenFaults } from "../../wording/screen-faults.ts";
import { isAwaitingApproval, showOne, showRun, smallPrint } from "./cards.ts";
import { clearOwnFiles, type Desk, OneDone } from "./desk.ts";
import { keyOfDirections, proposeDirections, readDirections } from "./directions.ts";
import { estimatePapers, estimateWords } from "./estimate.ts";
import { listArticles } from "./inputs.ts";
import { sweepAfterErasure } from "./keeping.ts";
import { startMeter } from "./progress.ts";
import { type Article, articlesOf } from "./reach.ts";
import { leftToRead, roundOne } from "./round-one.ts";
import { roundThree } from "./round-three.ts";
import { roundTwo } from "./round-two.ts";
import { loadRun, type Run, runs, updateRun } from "./store.ts";
import { isIncluded, tally } from "./verdicts.ts";
import { offerNext } from "./voting.ts";

/** What holds for one request, and not for the run. */
interface Manner {
  once?: boolean | undefined;
  /** The asker lets their guarded files go to a remote model. */
  send?: boolean | undefined;
}

interface Order extends Manner {
  request: Request;
  runId: string;
}

export const runTag = ({ _id }: Pick<Run, "_id">): string => `screen:${_id}`;
const progressEnvelope = (turn: Turn) => ({ ...turn.envelope({ label: "screen progress" }), replyHandle: undefined });

/** Makes this request the run's worker, whoever was before, and queues its job. */
export async function takeUp(
  turn: Turn,
  run: Run,
  change: Partial<Run> = {},
  { once, send }: Manner = {},
): Promise<void> {
  const { db, queue } = turn.services;
  if (run.status === "cancelled") throw new CarrelError("not_now", screenFaults.isCancelled);
  const { place, language } = run.request;
  const { request } = turn.with({ language, ...(channelKey(place) === channelKey(turn.request.place) && { place }) });
  await updateRun(db, run, {
    ...change,
    status: "working",
    worker: request.id,
    beatAt: new Date(),
    progress: undefined,
  });
  const options = { key: `${request.id} ${run._id}`, tags: [...turn.tags, runTag(run)], priority: PRIORITY.bulk };
  await queue.enqueue(screenJob, { request, runId: run._id, once, send }, options);
}

async function showEstimate(desk: Desk, articles: Article[]): Promise<void> {
  const { turn, run } = desk;
  const left = leftToRead(desk, articles).map(({ shelved }) => shelved);
  const estimate = estimatePapers(turn, run, left);
  const card = {
    blocks: smallPrint(turn, estimateWords(turn, estimate)),
    result: { run: run.name, stage: "estimate", estimate },
  };
  await turn.reply(card, { label: "screen estimate" });
}

/** Each step looks at the rows for what is left to do, so the same code starts, resumes and brings up to date. */
async function advance(desk: Desk, load: () => Promise<Article[]>, send: boolean): Promise<void> {
  const { turn, run } = desk;
  if (!run.isListed) {
    await listArticles(desk);
    if (run.importId) await showEstimate(desk, await load());
  }
  if (send) await clearOwnFiles(desk, await load());
  await roundOne(desk, await load());
  const articles = await load();
  const included = articles.filter(isIncluded);
  if (included.length === 0) return;
  if (!run.directions?.length) await proposeDirections(desk, included);
  if (run.auto || run.directions?.length === 0) await updateRun(turn.services.db, run, { isApproved: true });
  if (!run.isApproved) return;
  await roundTwo(desk, articles);
  await roundThree(desk, await load());
}

function approvalButtons(turn: Turn, run: Run) {
  const data = { runId: run._id, among: keyOfDirections(run) };
  const offer = { action: approveAction, onlyFor: run.personId };
  return Promise.all([
    turn.button({ ...offer, label: screenWords.approve, data: { ...data, isOwn: false }, style: "primary" }),
    turn.button({ ...offer, label: screenWords.change, data: { ...data, isOwn: true } }),
  ]);
}

export async function showStanding(turn: Turn, run: Run, articles: Article[]): Promise<void> {
  await showRun(turn, run, articles, isAwaitingApproval(run) ? await approvalButtons(turn, run) : []);
}

async function showEnd(turn: Turn, run: Run, articles: Article[]): Promise<Run["status"]> {
  const { include, unsure, unscreened } = tally(articles);
  const isUndecided = unsure + unscreened > 0;
  await showStanding(turn, run, articles);
  // A script takes the last line for the result.
  if (isUndecided && !["terminal", "http"].includes(turn.request.place.platform)) await offerNext(turn, run);
  return isAwaitingApproval(run) || (include === 0 && isUndecided) ? "waiting" : "done";
}

async function work(asked: Turn, run: Run, { once = false, send = false }: Manner): Promise<void> {
  const { services, request } = asked;
  const { db, outbox } = services;
  const envelope = progressEnvelope(asked);
  await outbox.show(envelope, { ...notice(asked.say(progressWords.working)), working: true });
  const meter = startMeter(asked, run, envelope.key);
  const turn = new Turn(services, request, AbortSignal.any([asked.signal, meter.signal]));
  const desk = { turn, run, meter, once };
  const seen = new Set<string>();
  const load = async (): Promise<Article[]> => {
    const articles = await articlesOf(db, await turn.scope(), run);
    for (const { _id } of articles) seen.add(_id);
    return articles;
  };
  let status: Run["status"] = "paused";
  try {
    try {
      await advance(desk, load, send);
      status = await showEnd(turn, run, await load());
    } catch (error) {
      if (!(error instanceof OneDone)) throw error;
      await showOne(turn, run, await load(), error.article);
    }
  } catch (error) {
    if (!meter.signal.aborted) throw error;
  } finally {
    await meter.close();
    await sweepAfterErasure(db, run, [...seen]);
  }
  const ended = { $set: { status }, $unset: { worker: true, progress: true } } as const;
  const { matchedCount } = await runs(db).updateOne({ _id: run._id, worker: request.id }, ended);
  if (request.place.platform === "terminal" && matchedCount > 0) return;
  const isPaused = matchedCount === 0 && (await runs(db).findOne({ _id: run._id, status: "paused" }));
  const stopped = isPaused ? progressWords.interrupted(asked.commandLine("screen"), run.name) : progressWords.relieved;
  await outbox.show(envelope, notice(asked.say(matchedCount > 0 ? progressWords.finished : stopped)));
}

/** It ends whenever people must decide, so waiting for them holds no worker. */
export const screenJob: Job<Services, Order> = {
  name: "screen",
  concurrency: ({ settings }) => settings.CARREL_SCREENS_AT_ONCE,

  async run(services, { request, runId, ...manner }, { signal }) {
    const run = await runs(services.db).findOne({ _id: runId, worker: request.id });
    if (run) await work(new Turn(services, request, signal), run, manner);
    return undefined;
  },

  async giveUp(services, { request, runId }, error) {
    const turn = new Turn(services, request);
    const stopped = { $set: { status: "stopped" }, $unset: { worker: true } } as const;
    const ours = { _id: runId, worker: request.id };
    const run = await runs(services.db).findOne(ours);
    const words = run ? progressWords.interrupted(turn.commandLine("screen"), run.name) : progressWords.relieved;
    // Where Carrel cannot post, the report below finds another way.
    await services.outbox.show(progressEnvelope(turn), notice(turn.say(words))).catch(() => {});
    if (!run) return;
    const again = { label: chatWords.tryAgain, action: resumeAction, data: { runId }, onlyFor: request.personId };
    const buttons = [await turn.button({ ...again, onceIn: `${request.id} ${runId}` })];
    const telling = reportFailure(turn, error, { envelope: turn.envelope({ label: "screen failure" }), buttons });
    await tellThenClear(telling, () => runs(services.db).updateOne(ours, stopped));
  },
};

/** Goes on after a failure, and approves nothing. */
export const resumeAction: Action<{ runId: string }> = {
  name: "screen.resume",
  run: async (turn, { runId }) => takeUp(turn, await loadRun(turn.services.db, runId)),
};

export function ownDirections(text: string): Partial<Run> {
  return { directions: readDirections(text), directionsBy: "person", directionsFrom: undefined, isApproved: true };
}

export const approveAction: Action<{ runId: string; among: string; isOwn: boolean }> = {
  name: "screen.approve",
  async run(turn, pressed, text) {
    const run = await loadRun(turn.services.db, pressed.runId);
    const isOpen = isAwaitingApproval(run) && keyOfDirections(run) === pressed.among;
    // A request that runs again finds the directions approved by itself.
    if (!isOpen && run.worker !== turn.request.id) return turn.whisper(screenFaults.movedOn);
    if (!pressed.isOwn) return takeUp(turn, run, { isApproved: true });
    if (text) return takeUp(turn, run, ownDirections(text));
    await turn.awaitReply(approveAction, pressed);
    return turn.reply(screenWords.askDirections);
  },
};
