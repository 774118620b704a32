import type { Command } from "commander";
import { settings } from "./environment.ts";

export function addTraceCommand(program: Command): void {
  program
    .command("trace")
    .description("Show what one request did, step by step; alone, list the latest requests")
    .argument("[id]", "the request's id, or its first characters")
    .action(async (id: string | undefined) => {
      const { showTrace } = await import("./trace.ts");
      process.stdout.write(await showTrace(await settings(), id, program.opts<{ json?: boolean }>()));
    });
}
