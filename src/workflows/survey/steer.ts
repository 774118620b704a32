import { intents } from "../../chat/buttons.ts";
import { notice } from "../../chat/cards.ts";
import { conversationKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import { progressWords, surveyWords } from "../../wording/survey.ts";
import { surveyFaults } from "../../wording/survey-faults.ts";
import { addPapers, dropPapers } from "./edit-list.ts";
import { enqueueSurvey, inThreadOf, progressEnvelope, retryAction, surveyTag } from "./job.ts";
import { showPause } from "./show.ts";
import { type Choice, loadSurvey, type Pause, type Survey, surveys, updateSurvey } from "./store.ts";

const MOST_LISTED = 10;

/** The asker's surveys in this place, the latest first. */
export async function ownSurveys(turn: Turn, name?: string): Promise<Survey[]> {
  const { personId, home } = await turn.scope();
  return surveys(turn.services.db)
    .find({ personId, home, ...(name && { name }) })
    .sort({ startedAt: -1 })
    .limit(MOST_LISTED)
    .toArray();
}

function hereOrLatest(turn: Turn, own: Survey[]): Survey | undefined {
  const here = conversationKey(turn.request.place);
  return own.find(({ request }) => conversationKey(request.place) === here) ?? own[0];
}

/** The one that is named, else the one of this thread, else the latest. */
export async function surveyMeant(turn: Turn, name: string | undefined): Promise<Survey> {
  const survey = hereOrLatest(turn, await ownSurveys(turn, name));
  if (!survey) throw new CarrelError("not_found", surveyFaults.noSuchSurvey(turn.commandLine("survey"), name));
  return survey;
}

/** The pause at which nobody has yet decided. A request that runs again still finds the one that it decided. */
function openPause({ request }: Turn, { pause, decision }: Survey): Pause | undefined {
  return decision && decision.serial === pause?.serial && decision.requestId !== request.id ? undefined : pause;
}

function pausedAt(turn: Turn, survey: Survey, at: "papers" | "outline" | "draft"): Pause {
  const pause = openPause(turn, survey);
  if (pause?.at === at && (at !== "draft" || survey.parts.length > 0)) return pause;
  throw new CarrelError("not_now", surveyFaults.notAt(at, turn.commandLine("survey"), survey.name));
}

/** A button's question that was never answered would else take the person's next message, or their `cancel`. */
async function withdrawQuestion({ services }: Turn, { _id, personId }: Survey): Promise<void> {
  await intents(services.db).deleteMany({ awaitedFrom: personId, "data.surveyId": _id });
}

async function decide(turn: Turn, survey: Survey, { serial }: Pause, choice: Choice): Promise<void> {
  const requestId = turn.request.id;
  // A request that runs again after a crash may find that its decision has already led to the next pause.
  if (survey.decision?.requestId === requestId && survey.decision.serial !== serial) return;
  const undecided = [{ "decision.serial": { $ne: serial } }, { "decision.requestId": requestId }];
  const { matchedCount } = await surveys(turn.services.db).updateOne(
    { _id: survey._id, "pause.serial": serial, $or: undecided },
    { $set: { decision: { serial, choice, requestId }, status: "working" } },
  );
  if (matchedCount === 0) throw new CarrelError("not_now", surveyFaults.movedOn);
  await enqueueSurvey(turn, survey);
  await withdrawQuestion(turn, survey);
}

const isRunning = async ({ services }: Turn, survey: Survey): Promise<boolean> =>
  (await services.queue.countOpen([surveyTag(survey)])) > 0;

async function goOn(turn: Turn, survey: Survey): Promise<unknown> {
  const pause = openPause(turn, survey);
  if (pause && survey.status !== "done") return decide(turn, survey, pause, { kind: "go" });
  if (pause || (await isRunning(turn, survey))) return show(turn, survey);
  return retryAction.run(turn, { surveyId: survey._id }, "");
}

/** Posts again the card at which it stands, or says why it has none. */
async function show(turn: Turn, survey: Survey): Promise<unknown> {
  if (openPause(turn, survey)) return enqueueSurvey(turn, survey);
  const stopped = progressWords.interrupted(turn.commandLine("survey"), survey.name);
  return turn.whisper((await isRunning(turn, survey)) ? surveyWords.stillWorking : stopped);
}

async function stop(turn: Turn, survey: Survey): Promise<unknown> {
  const { db, outbox, queue } = turn.services;
  // A job that is cancelled says so itself.
  if (survey.status === "working" && (await queue.cancel([surveyTag(survey)])) > 0) return undefined;
  if (survey.status === "done") return turn.whisper(surveyWords.alreadyDone);
  await updateSurvey(db, survey, { status: "stopped" });
  await withdrawQuestion(turn, survey);
  const inThread = inThreadOf(turn, survey);
  await outbox.show(progressEnvelope(inThread, survey._id), notice(inThread.say(progressWords.stopped)));
  const words = inThread.say(surveyWords.stopped(turn.commandLine("survey"), survey.name));
  return turn.reply({ ...notice(words), result: { survey: survey.name, stage: "stopped" } });
}

/** For `cancel`, as a survey that waits has no job: stops the one of this thread, else the latest, if there is one. */
export async function stopWaitingSurvey(turn: Turn): Promise<boolean> {
  const waiting = (await ownSurveys(turn)).filter(({ status }) => status === "waiting");
  const survey = hereOrLatest(turn, waiting);
  if (survey) await stop(turn, survey);
  return survey !== undefined;
}

const editing = (edit: typeof addPapers) => async (turn: Turn, survey: Survey, text: string) => {
  const pause = pausedAt(turn, survey, "papers");
  await edit(turn, survey, text);
  await showPause(inThreadOf(turn, survey), await loadSurvey(turn.services.db, survey._id), pause);
};

function outline(turn: Turn, survey: Survey, wish: string): Promise<void> {
  const pause = pausedAt(turn, survey, "outline");
  if (!wish) throw new CarrelError("bad_option", surveyFaults.whatOutline(turn.commandLine("survey")));
  return decide(turn, survey, pause, { kind: "outline", wish });
}

function redo(turn: Turn, survey: Survey, text: string): Promise<void> {
  const pause = pausedAt(turn, survey, "draft");
  const sections = survey.outline?.sections.length ?? 0;
  const [, number, wish = ""] = /^(?:section |第 ?)?(\d+)(?: ?节)?[\s,.:，：]*(.*)$/is.exec(text) ?? [];
  const section = Number(number) - 1;
  if (!(section >= 0 && section < sections)) throw new CarrelError("bad_option", surveyFaults.whichSection(sections));
  return decide(turn, survey, pause, { kind: "redo", section, wish });
}

/** What a person can do with a survey, by command or by button. */
export const moves = {
  continue: goOn,
  show,
  stop,
  add: editing(addPapers),
  drop: editing(dropPapers),
  outline,
  redo,
} satisfies Record<string, (turn: Turn, survey: Survey, text: string) => Promise<unknown>>;

export type Move = keyof typeof moves;

export interface Pressed {
  surveyId: string;
  serial: number;
  move: Move;
}

/** A button that needs words first asks for them, and is run again with the reply. */
export const moveAction: Action<Pressed> = {
  name: "survey.move",
  takesPapers: ({ move }) => move === "add",
  async run(turn, pressed, text) {
    const { surveyId, serial, move } = pressed;
    const survey = await loadSurvey(turn.services.db, surveyId);
    if (openPause(turn, survey)?.serial !== serial) return turn.whisper(surveyFaults.movedOn);
    if (text || move === "continue" || move === "stop" || move === "show") return moves[move](turn, survey, text);
    await turn.awaitReply(moveAction, pressed);
    return turn.with({ language: survey.request.language }).reply(surveyWords.prompts[move]);
  },
};
