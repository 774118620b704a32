import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import { CarrelError } from "../../errors.ts";
import { insertOnce } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import { screenWords } from "../../wording/screen.ts";
import { screenFaults } from "../../wording/screen-faults.ts";
import { openImport } from "../import/index.ts";
import { smallPrint, titleOf } from "./cards.ts";
import { estimatePapers, estimateWords } from "./estimate.ts";
import { papersOf } from "./inputs.ts";
import { runsIn } from "./reach.ts";
import { type Run, runs, type Wish } from "./store.ts";

const NAME_CHARACTERS = 6;
const LONGEST_CRITERIA = 4000;
const THREAD_TITLE_CHARACTERS = 80;

async function recipeOf(turn: Turn, { criteria, inputs, model }: Wish): Promise<string> {
  if (!/[\p{L}\p{N}]/u.test(criteria))
    throw new CarrelError("no_criteria", screenFaults.needsCriteria(turn.commandLine("screen")));
  if (criteria.length > LONGEST_CRITERIA)
    throw new CarrelError("too_long", screenFaults.longCriteria(LONGEST_CRITERIA));
  const given = inputs.files.map((input) => JSON.stringify(input)).sort();
  return fingerprint(criteria, given, inputs.tag, inputs.importId, model);
}

/** The asker's run that this very command started. */
export async function earlierRun(turn: Turn, wish: Wish): Promise<Run | undefined> {
  const scope = await turn.scope();
  const same = { personId: scope.personId, recipe: await recipeOf(turn, wish), status: { $ne: "cancelled" as const } };
  return (await runsIn(turn.services.db, scope, same))[0];
}

const importOf = async (turn: Turn, { inputs: { files } }: Wish): Promise<string | undefined> =>
  files.length > 0 ? openImport(turn, files) : undefined;

/** Posts the run's one card in a channel, under which all else goes, and stores the run. */
export async function createRun(turn: Turn, wish: Wish): Promise<Run> {
  const { db, outbox } = turn.services;
  const { request } = turn;
  const _id = fingerprint(request.id, "screen");
  const name = _id.slice(0, NAME_CHARACTERS);
  const importId = await importOf(turn, wish);
  const expected = importId ? undefined : estimatePapers(turn, wish, await papersOf(turn, wish));
  const cardId = await outbox.show(turn.envelope({ label: "screen", place: request.origin }), {
    blocks: [
      titleOf(turn, { name, ...wish }),
      ...smallPrint(turn, expected ? estimateWords(turn, expected) : [screenWords.importingFirst]),
    ],
    threadTitle: shortened(wish.criteria, THREAD_TITLE_CHARACTERS),
    result: { run: name, stage: "start", criteria: wish.criteria, estimate: expected },
  });
  const { personId, home } = await turn.scope();
  const place = { ...request.origin, thread: request.origin.thread ?? cardId };
  const run: Run = {
    ...wish,
    _id,
    name,
    recipe: await recipeOf(turn, wish),
    personId,
    home,
    request: { ...request, place, replyHandle: undefined },
    auto: false,
    status: "paused",
    importId,
    isListed: false,
    retries: 0,
    isApproved: false,
    startedAt: new Date(),
  };
  await insertOnce(runs(db).insertOne(run));
  return run;
}

/** What changes in a run when its command is given again. */
export async function rejoin(turn: Turn, run: Run): Promise<Partial<Run>> {
  if (run.request.id === turn.request.id) return {};
  // The folder or the tag may have gained papers since the run came to rest.
  const mustList = !run.isListed || run.status === "done" || run.status === "waiting";
  const change = mustList ? { isListed: false, importId: await importOf(turn, run) } : {};
  const blocks = [titleOf(turn, run), ...smallPrint(turn, [screenWords.resuming])];
  await turn.reply({ blocks, result: { run: run.name, stage: "resume", criteria: run.criteria } }, { label: "screen" });
  return change;
}
