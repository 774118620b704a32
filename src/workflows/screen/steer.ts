/** What people can do with a run that exists. */
import { list, notice, paragraph, prose } from "../../chat/cards.ts";
import { conversationKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import { CarrelError } from "../../errors.ts";
import { modelUsage } from "../../models/usage.ts";
import { screenWords } from "../../wording/screen.ts";
import { screenFaults } from "../../wording/screen-faults.ts";
import { smallPrint, titleOf } from "./cards.ts";

import { runTag, showStanding } from "./job.ts";
import { BEAT_MS, progressLine } from "./progress.ts";
import { articlesOf, runsIn } from "./reach.ts";
import { type Run, replyIds, rows, texts, updateRun } from "./store.ts";
import { tally } from "./verdicts.ts";

const MISSED_BEATS = 10;
const CRITERIA_CHARACTERS = 80;

/** The one that is named, else the one of this thread, else the latest. */
export async function runMeant(turn: Turn, name: string | undefined): Promise<Run> {
  const found = await runsIn(turn.services.db, await turn.scope(), name ? { name } : {});
  const { place } = turn.request;
  const here = found.find(({ request }) => place.thread && conversationKey(request.place) === conversationKey(place));
  const run = here ?? found[0];
  if (!run) throw new CarrelError("not_found", screenFaults.noSuchRun(turn.commandLine("screen"), name));
  return run;
}

export async function checkMaySteer(turn: Turn, { personId }: Run): Promise<void> {
  if (personId !== (await turn.scope()).personId && !(await turn.isAdmin()))
    throw new CarrelError("not_allowed", screenFaults.notYours);
}

/** A run whose process was killed still says that it is working. */
async function statusOf({ services }: Turn, run: Run): Promise<Run["status"] | "interrupted"> {
  if (run.status !== "working") return run.status;
  const isAlive = Date.now() - (run.beatAt?.getTime() ?? 0) < MISSED_BEATS * BEAT_MS;
  return isAlive || (await services.queue.countOpen([runTag(run)])) > 0 ? "working" : "interrupted";
}

export async function listRuns(turn: Turn): Promise<unknown> {
  const screen = turn.commandLine("screen");
  const found = await runsIn(turn.services.db, await turn.scope());
  if (found.length === 0) throw new CarrelError("no_criteria", screenFaults.needsCriteria(screen));
  const listed = await Promise.all(
    found.map(async (run) => ({ id: run.name, criteria: run.criteria, status: await statusOf(turn, run) })),
  );
  const lines = listed.map(({ id, criteria, status }) => [
    `${id}: ${shortened(criteria, CRITERIA_CHARACTERS)} (${turn.say(screenWords.statuses[status])})`,
  ]);
  const blocks = [paragraph(...prose(turn.say(screenWords.runs(screen)))), list(lines)];
  return turn.reply({ blocks, result: { runs: listed } });
}

export async function showStatus(turn: Turn, run: Run): Promise<unknown> {
  const { db } = turn.services;
  const [status, counts] = [await statusOf(turn, run), tally(await articlesOf(db, await turn.scope(), run))];
  const [spent] = await modelUsage(db)
    .aggregate<{ tokens: number }>([
      { $match: { personId: run.personId, at: { $gte: run.startedAt }, requestId: { $in: replyIds(run) } } },
      { $group: { _id: null, tokens: { $sum: { $add: ["$inputTokens", "$outputTokens"] } } } },
    ])
    .toArray();
  const progress = status === "working" ? run.progress : undefined;
  const mayResume = !["working", "done", "cancelled"].includes(status);
  const blocks = [
    titleOf(turn, run),
    paragraph(turn.say(progress ? progressLine(progress) : screenWords.status(screenWords.statuses[status]))),
    ...smallPrint(turn, [
      screenWords.counts(counts),
      spent && screenWords.spent(spent.tokens),
      counts.failed > 0 && screenWords.failed(turn.commandLine("screen"), run.name),
      mayResume && screenWords.howToResume(turn.commandLine("screen"), run.name),
    ]),
  ];
  const result = {
    run: run.name,
    stage: "status",
    status,
    counts,
    progress: progress ?? null,
    tokens: spent?.tokens ?? 0,
  };
  return turn.reply({ blocks, result });
}

/** Gives the files again, and sets nothing going. */
export async function show(turn: Turn, run: Run): Promise<void> {
  await showStanding(turn, run, await articlesOf(turn.services.db, await turn.scope(), run));
}

/** A worker in another process sees at its next beat that the run is no longer its own. */
export async function halt(turn: Turn, run: Run, status: "paused" | "cancelled"): Promise<unknown> {
  const { db, queue } = turn.services;
  if (run.status === "done" || (status === "paused" && run.status !== "working")) return showStatus(turn, run);
  await updateRun(db, run, { status, worker: undefined, progress: undefined });
  await queue.cancel([runTag(run)]);
  const words = screenWords[status](turn.commandLine("screen"), run.name);
  return turn.reply({ ...notice(turn.say(words)), result: { run: run.name, stage: "status", status } });
}

/** Opens again whatever the model failed at. */
export async function reopenFailures({ services: { db } }: Turn, run: Run): Promise<Partial<Run>> {
  const runId = run._id;
  await rows(db).updateMany({ runId, state: "failed" }, { $set: { state: "waiting" }, $unset: { failure: true } });
  await rows(db).updateMany({ runId, "sorted.by": "words" }, { $unset: { sorted: true } });
  await texts(db).deleteMany({ runId, hasFailed: true });
  return { retries: run.retries + 1 };
}
