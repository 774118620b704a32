import { accessSync, constants, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CarrelError } from "../../errors.ts";
import { initWords } from "../../wording/init.ts";
import { setupWords } from "../../wording/setup.ts";
import { Interview, type Outcome } from "./interview.ts";
import { createPrompter, Interrupted } from "./prompter.ts";
import { MODEL, PLATFORMS } from "./sections.ts";

const INTERRUPTED = 130;

/** Before the first question, so that nobody fetches tokens which cannot be saved. */
function refuseIfUnwritable(path: string): void {
  const refusal = (reason: string) => new CarrelError("bad_setting", setupWords.unwritableEnvFile(path, reason));
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw refusal("EISDIR");
  try {
    accessSync(dirname(path), constants.W_OK);
  } catch {
    throw refusal("EACCES");
  }
}

const platformsIn = ({ values }: Interview): string[] =>
  PLATFORMS.filter(({ isSetUp }) => isSetUp(values)).map(({ name }) => name);

/** Says whether it came to the end. */
async function askEverything(interview: Interview, checks: Record<string, Outcome>): Promise<boolean> {
  try {
    interview.passOverFaults([MODEL, ...PLATFORMS]);
    for (const section of [MODEL, ...PLATFORMS]) checks[section.name] = await interview.settle(section);
    if (platformsIn(interview).length > 0) await interview.askForOperators(platformsIn(interview));
    return true;
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    interview.saveUnchecked();
    return false;
  }
}

/** Asks, checks and writes the settings, and returns the exit code. */
export async function init({ json, timeout }: { json?: boolean; timeout: number }): Promise<number> {
  const file = resolve(".env");
  refuseIfUnwritable(file);
  const prompter = createPrompter();
  const checks: Record<string, Outcome> = {};
  try {
    const interview = new Interview(file, prompter, timeout);
    interview.say(initWords.opening(file));
    const isFinished = await askEverything(interview, checks);
    const saved = [...interview.saved];
    const refused = Object.keys(checks).filter((name) => checks[name] === "kept" || checks[name] === "skipped");
    const failed = [...refused, ...interview.faulty];
    const closing = [
      saved.length > 0 ? initWords.saved(saved, file) : initWords.unchanged,
      ...(failed.length > 0 ? [initWords.stillFailing(failed)] : []),
      !isFinished
        ? initWords.interrupted
        : platformsIn(interview).length > 0
          ? initWords.nextServe
          : initWords.nextRead,
    ];
    process.stderr.write(isFinished ? "\n" : "\n\n");
    const text = closing.map((words) => words[interview.language]).join("\n");
    process.stdout.write(`${json ? JSON.stringify({ file, saved, checks }) : text}\n`);
    return !isFinished ? INTERRUPTED : failed.length > 0 ? 1 : 0;
  } finally {
    prompter.close();
  }
}
