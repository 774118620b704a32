import type { Turn } from "../chat/turn.ts";
import { styleCalled } from "../citations/reference-styles.ts";
import { CarrelError } from "../errors.ts";
import { countWords } from "../retrieval/terms.ts";
import { screenFaults } from "../wording/screen-faults.ts";
import { summaries } from "../wording/summaries.ts";
import { takeFiles } from "../workflows/import/index.ts";
import { isAwaitingApproval } from "../workflows/screen/cards.ts";
import { dryRun } from "../workflows/screen/dry-run.ts";
import { lastImportId } from "../workflows/screen/inputs.ts";
import { ownDirections, takeUp } from "../workflows/screen/job.ts";
import { createRun, earlierRun, rejoin } from "../workflows/screen/start.ts";
import {
  checkMaySteer,
  halt,
  listRuns,
  reopenFailures,
  runMeant,
  show,
  showStatus,
} from "../workflows/screen/steer.ts";
import { type Run, VERDICTS, type Wish } from "../workflows/screen/store.ts";
import { offerNext, vote } from "../workflows/screen/voting.ts";
import type { Command, CommandInput } from "./command.ts";
import { type ScreenOptions, takeOptions, unquoted } from "./screen-options.ts";

const MOVE =
  /^(list|status|show|pause|resume|continue|cancel|retry|next|directions|include|exclude|unsure)(?:\s+([0-9a-f]{6})(?=\s|$))?(?:\s+(.*))?$/is;
const AT_START = ["criteria", "tag", "last-import", "model", "reasoning", "people"] as const;
const FEWEST_BARE_WORDS = 3;
const MOST_VOTES = 5000;

/** "3, 12-15". */
function numbersIn(turn: Turn, text: string): number[] {
  const ranges = text
    .split(/[\s,，、;]+/)
    .filter(Boolean)
    .map((piece) => /^#?(\d{1,6})(?:[-–](\d{1,6}))?$/.exec(piece));
  const numbers = ranges.flatMap((range) => {
    const [first, last] = [Number(range?.[1]), Number(range?.[2] ?? range?.[1])];
    if (!(last >= first && last - first < MOST_VOTES)) return [Number.NaN];
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  });
  if (numbers.length === 0 || numbers.some(Number.isNaN))
    throw new CarrelError("bad_option", screenFaults.whichArticles(turn.commandLine("screen")));
  return [...new Set(numbers)];
}

/** What any command that sets a run going may change. */
async function changesIn(turn: Turn, { auto, directions, style }: ScreenOptions): Promise<Partial<Run>> {
  const mayReadFiles = turn.request.place.platform === "terminal";
  return {
    ...(auto && { auto }),
    ...(directions !== undefined && ownDirections(directions)),
    ...(style && { style: await styleCalled(style, { mayReadFiles }) }),
  };
}

async function steer(turn: Turn, move: string, name: string | undefined, rest: string, options: ScreenOptions) {
  const fixed = AT_START.find((option) => options[option]);
  if (fixed) throw new CarrelError("bad_option", screenFaults.onlyAtStart(fixed));
  if (move === "list") return listRuns(turn);
  const run = await runMeant(turn, name);
  if (move === "status" || options.status) return showStatus(turn, run);
  if (options["dry-run"]) return dryRun(turn, run, run);
  if (move === "show") return show(turn, run);
  if (move === "next") return offerNext(turn, run);
  const verdict = VERDICTS.find((one) => one === move);
  if (verdict) return vote(turn, run, numbersIn(turn, rest), verdict);
  await checkMaySteer(turn, run);
  if (move === "pause" || move === "cancel") return halt(turn, run, move === "pause" ? "paused" : "cancelled");
  const change = {
    ...(move !== "retry" &&
      run.status === "waiting" &&
      isAwaitingApproval(run) &&
      !options.send && { isApproved: true }),
    ...(await changesIn(turn, move === "directions" ? { ...options, directions: unquoted(rest) } : options)),
    ...(move === "retry" && run.status !== "cancelled" && (await reopenFailures(turn, run))),
  };
  return takeUp(turn, run, change, options);
}

async function wishOf(turn: Turn, input: CommandInput, options: ScreenOptions, text: string): Promise<Wish> {
  const { inputs: files, rest: words } = takeFiles(turn, text, input.files);
  const { criteria = unquoted(words), people, model: name, reasoning: reasoningEffort } = options;
  // A mistyped `screen statsu` must not send the whole library to the model.
  if (!options.criteria && files.length === 0 && countWords(words) < FEWEST_BARE_WORDS)
    throw new CarrelError("no_criteria", screenFaults.needsCriteria(turn.commandLine("screen")));
  if (options.criteria && words) throw new CarrelError("bad_option", screenFaults.strayWords(words));
  if ((name || reasoningEffort) && (people || !turn.services.models.writer))
    throw new CarrelError("bad_option", screenFaults.noModelToChoose);
  if (options["last-import"] && files.length > 0) throw new CarrelError("bad_option", screenFaults.filesOrImport);
  const inputs = { files, tag: options.tag, importId: options["last-import"] && (await lastImportId(turn)) };
  return { criteria, inputs, model: people ? "people" : { name, reasoningEffort } };
}

async function start(turn: Turn, wish: Wish, options: ScreenOptions): Promise<unknown> {
  const earlier = await earlierRun(turn, wish);
  if (options["dry-run"]) return dryRun(turn, wish, earlier);
  if (options.status) {
    if (!earlier) throw new CarrelError("not_found", screenFaults.notStarted);
    return showStatus(turn, earlier);
  }
  const change = await changesIn(turn, options);
  if (!earlier) return takeUp(turn, await createRun(turn, wish), change, options);
  return takeUp(turn, earlier, { ...change, ...(await rejoin(turn, earlier)) }, options);
}

/** "include only trials" and "next generation sequencing" are criteria, while "include 3" and "next" steer a run. */
function moveIn(words: string) {
  const [, written, name, rest = ""] = MOVE.exec(words) ?? [];
  const move = written?.toLowerCase() ?? "";
  const takesRest = VERDICTS.some((verdict) => verdict === move) ? name || /^#?\d/.test(rest) : move === "directions";
  return written && (rest === "" || takesRest) ? { move, name: name?.toLowerCase(), rest } : undefined;
}

export const screen: Command = {
  name: "screen",
  summary: summaries.screen,
  usage:
    "[FILES] [--criteria TEXT] [--tag TAG] [--last-import] [--directions TEXT] [--auto] [--people] [--dry-run] [--once] [--status] [--model NAME] [--reasoning LEVEL] [--style NAME] [--send] | next|include N|exclude N|unsure N | status|pause|resume|retry|cancel|show|list",
  takesFile: true,
  // "screen time and sleep: what does it find?" is a question.
  meantBy: (text) => /(?:^|\s)(?:--|[—–])[a-z]/i.test(text) || moveIn(text) !== undefined,
  async run(turn, input) {
    const { options, words } = takeOptions(input.text, `${turn.commandLine("help")} screen`);
    const isBare = !options.criteria && input.files.length === 0 && /^(?:[0-9a-f]{6})?$/i.test(words);
    const implied = Object.keys(options).length > 0 ? "resume" : words ? "status" : "list";
    const meant =
      isBare && !AT_START.some((option) => options[option]) ? moveIn(`${implied} ${words}`.trim()) : moveIn(words);
    if (meant) return steer(turn, meant.move, meant.name, meant.rest, options);
    return start(turn, await wishOf(turn, input, options, words), options);
  },
};
