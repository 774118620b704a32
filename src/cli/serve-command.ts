import { once } from "node:events";
import { type Command, Option } from "commander";
import { settings } from "./environment.ts";
import type { Role } from "./wiring.ts";

async function serveUntilStopped({ role }: { role: Role }): Promise<void> {
  // The handlers stay, because the launcher passes on a signal that the terminal has already sent.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  const told = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const [{ serve }, { createLog }, loaded] = await Promise.all([import("./serve.ts"), import("../log.ts"), settings()]);
  const running = await serve(loaded, createLog(loaded, "stderr"), { role });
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
