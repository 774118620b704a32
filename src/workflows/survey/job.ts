import { notice } from "../../chat/cards.ts";
import { channelKey } from "../../chat/events.ts";
import { explain, isWorthRetrying, reportFailure } from "../../chat/failure.ts";
import type { Envelope } from "../../chat/outbox.ts";
import { showProgress } from "../../chat/progress.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { withLease } from "../../storage/lease.ts";
import { chatWords } from "../../wording/chat.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { progressWords } from "../../wording/survey.ts";
import { loadGraphLibrary } from "../grounding/graph-library.ts";
import { startingState, surveyGraph } from "./graph.ts";
import { showEnd, showPause, showTable } from "./show.ts";
import { loadSurvey, type Pause, type Survey, surveys, threadOf, updateSurvey } from "./store.ts";

/** The longest run between two pauses, and what each search for a gap may add to it. */
const STEPS = { most: 20, perGap: 5 };

export const surveyTag = ({ _id }: Survey): string => `survey:${_id}`;

/** Answers go to the survey's thread, unless the person has taken it up from another of their accounts. */
export function inThreadOf(turn: Turn, { request: { place, language } }: Survey): Turn {
  return turn.with({ language, ...(channelKey(place) === channelKey(turn.request.place) && { place }) });
}

export function enqueueSurvey(turn: Turn, survey: Survey): Promise<void> {
  const { request } = inThreadOf(turn, survey);
  const options = { key: `${request.id} ${survey._id}`, tags: [...turn.tags, surveyTag(survey)] };
  return turn.services.queue.enqueue(surveyJob, { request, surveyId: survey._id }, options);
}

/** One message for the whole survey, whichever request moves it on. */
export function progressEnvelope(turn: Turn, surveyId: string): Envelope {
  return { ...turn.envelope(), key: `survey ${surveyId} ${channelKey(turn.request.place)}`, replyHandle: undefined };
}

/** The person asked for no more than this. */
function isGoal({ options }: Survey, { at, serial }: Pause): boolean {
  return options.until === "search" ? serial === 1 : at === "table";
}

/** Runs the graph on from its last checkpoint. It gives the pause that it came to, or for the end, a last one. */
async function runOn(turn: Turn, first: Survey, report: (step: Phrase) => void): Promise<Pause & { isEnd?: true }> {
  const { db, settings } = turn.services;
  // Replies are kept by request, so all the work counts as the first one's, whichever request takes it up again.
  const worker = new Turn(turn.services, { ...turn.request, id: first.request.id }, turn.signal);
  const [graph, { Command }] = await Promise.all([surveyGraph(worker, first, report), loadGraphLibrary()]);
  const config = {
    configurable: { thread_id: threadOf(first) },
    durability: "sync" as const,
    recursionLimit: STEPS.most + STEPS.perGap * settings.CARREL_SURVEY_GAP_SEARCHES,
  };
  for (;;) {
    turn.signal.throwIfAborted();
    const [{ values, tasks }, survey] = await Promise.all([graph.getState(config), loadSurvey(db, first._id)]);
    const { decision, options } = survey;
    const pause = tasks.flatMap(({ interrupts }) => interrupts)[0]?.value as Pause | undefined;
    if (!values.surveyId && tasks.length === 0) await graph.invoke(startingState(survey._id), config);
    else if (pause) {
      const isDecided = decision?.serial === pause.serial;
      if (!isDecided && (!options.auto || isGoal(survey, pause))) return pause;
      if (!isDecided && pause.at === "outline") await showTable(turn, survey);
      await graph.invoke(new Command({ resume: isDecided ? decision.choice.kind : "go" }), config);
    } else if (tasks.length > 0) await graph.invoke(null, config);
    else if (decision && decision.serial > values.passed) {
      await graph.invoke({ chosen: decision.choice.kind, passed: decision.serial }, config);
    } else return { at: "draft", serial: values.passed + 1, isEnd: true };
  }
}

async function work(turn: Turn, surveyId: string): Promise<void> {
  const { db, outbox } = turn.services;
  const envelope = progressEnvelope(turn, surveyId);
  await outbox.show(envelope, { ...notice(turn.say(progressWords.working)), working: true });
  const progress = showProgress(turn.services, envelope.key);
  const report = (step: Phrase): void => progress.report(turn.say(step));
  const { isEnd, ...pause } = await runOn(turn, await loadSurvey(db, surveyId), report).finally(() => progress.close());
  const survey = await loadSurvey(db, surveyId);
  const status = isEnd ? "done" : isGoal(survey, pause) ? "stopped" : "waiting";
  await updateSurvey(db, survey, { status, pause });
  await outbox.show(envelope, notice(turn.say(status === "waiting" ? progressWords.waiting : progressWords.finished)));
  await (isEnd ? showEnd(turn, survey, pause) : showPause(turn, survey, pause));
}

/** Goes on after a failure or a cancellation, and decides nothing. */
export const retryAction: Action<{ surveyId: string }> = {
  name: "survey.retry",
  async run(turn, { surveyId }) {
    const survey = await loadSurvey(turn.services.db, surveyId);
    await updateSurvey(turn.services.db, survey, { status: "working" });
    await enqueueSurvey(turn, survey);
  },
};

/** It ends at each pause, so waiting for people holds no worker and no lease. */
export const surveyJob: Job<Services, { request: Request; surveyId: string }> = {
  name: "survey",
  concurrency: ({ settings }) => settings.CARREL_SURVEYS_AT_ONCE,

  async run(services, { request, surveyId }, { signal }) {
    const lease = { key: `survey ${surveyId}`, leaseMs: services.settings.CARREL_LEASE_MS, signal };
    await withLease(services.db, lease, (held) => work(new Turn(services, request, held.signal), surveyId));
    return undefined;
  },

  async giveUp(services, { request, surveyId }, error) {
    const turn = new Turn(services, request);
    const failure = explain(error, request.id);
    const survey = await surveys(services.db).findOneAndUpdate({ _id: surveyId }, { $set: { status: "stopped" } });
    const mayGoOn = survey && (isWorthRetrying(failure) || ["cancelled", "set_aside"].includes(failure.code));
    const words = mayGoOn ? progressWords.interrupted(turn.commandLine("survey"), survey.name) : progressWords.stopped;
    // Where Carrel cannot post, the report below finds another way.
    await services.outbox.show(progressEnvelope(turn, surveyId), notice(turn.say(words))).catch(() => {});
    const retry = { label: chatWords.tryAgain, action: retryAction, data: { surveyId } };
    const buttons = mayGoOn
      ? [await turn.button({ ...retry, onlyFor: request.personId, onceIn: `${request.id} ${surveyId}` })]
      : [];
    const envelope = turn.envelope({ label: `survey ${surveyId} failure`, fileIds: survey?.privateFileIds });
    await reportFailure(turn, error, { envelope, buttons });
  },
};
