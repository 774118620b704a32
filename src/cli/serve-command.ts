import { once } from "node:events";
import { constants, getPriority, setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "commander";
import { settings } from "./environment.ts";
import type { Role } from "./wiring.ts";

/** The last two are how Windows ends a program: by Ctrl-Break, or by closing its console. */
const STOP_SIGNALS = ["SIGINT", "SIGTERM", ...(process.platform === "win32" ? ["SIGBREAK", "SIGHUP"] : [])];
const START_GRACE_MS = 3000;

async function serveUntilStopped({ role }: { role: Role }): Promise<void> {
  // On a shared machine the gateway goes first, as platforms wait only three seconds for it.
  if (role === "worker") setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  const [{ serve }, { createLog }, loaded] = await Promise.all([import("./serve.ts"), import("../log.ts"), settings()]);
  // The handlers stay, because the launcher passes on a signal that the terminal has already sent.
  for (const signal of STOP_SIGNALS) process.on(signal, () => {});
  const told = Promise.race(STOP_SIGNALS.map((signal) => once(process, signal)));
  // A start may take minutes, if it downloads mongod.
  const gaveUp = told.then(() => sleep(START_GRACE_MS));
  const running = await Promise.race([serve(loaded, createLog(loaded, "stderr"), { role }), gaveUp]);
  if (!running) return;
  await told;
  await running.stop(loaded.CARREL_DRAIN_MS);
}

export function addServeCommand(program: Command): void {
  const role = new Option("--role <role>", "gateway receives from the platforms, worker does the work, all does both");
  program
    .command("serve")
    .description("Run every platform that has a token")
    .addOption(role.choices(["gateway", "worker", "all"]).default("all"))
    .action(serveUntilStopped);
}
