import { CommanderError } from "commander";
import { CarrelError } from "../errors.ts";
import { createProgram } from "./program.ts";

function report(error: unknown, wantsJson: boolean): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  process.exitCode = error instanceof CommanderError ? 2 : 1;
  const code = error instanceof CarrelError ? error.code : error instanceof CommanderError ? "usage" : "internal";
  const message = error instanceof Error ? error.message : String(error);
  if (wantsJson) process.stdout.write(`${JSON.stringify({ error: { code, message } })}\n`);
  else if (error instanceof CarrelError && process.env.CARREL_LANGUAGE === "zh") console.error(error.wording.zh);
  else if (code !== "usage") console.error(code === "internal" ? error : message);
}

const wantsJson = process.argv.includes("--json");
// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());
await createProgram(wantsJson)
  .parseAsync()
  .catch((error) => report(error, wantsJson));
// Agenda leaves timers behind, which would hold the process for many seconds.
process.stdout.write("", () => process.exit());
