import { type Command, InvalidArgumentError, Option } from "commander";
import { settings } from "./environment.ts";

function parseSeconds(given: string): number {
  const seconds = Number(given);
  if (seconds > 0 && seconds <= 3600) return seconds;
  throw new InvalidArgumentError("It takes seconds, up to 3600.");
}

export function addUpkeepCommands(program: Command): void {
  program
    .command("init")
    .description("Ask for a model and the platforms' tokens, check them, and write .env")
    .option("--timeout <seconds>", "how long one check may take", parseSeconds, 45)
    .action(async (_options, command: Command) => {
      process.exitCode = await (await import("./init/init.ts")).init(command.optsWithGlobals());
    });
  program
    .command("doctor")
    .description("Check the database, the model and each platform, and say how to mend any fault")
    .option("--timeout <seconds>", "how long one check may take", parseSeconds, 45)
    .action(async (_options, command: Command) => {
      const { json = false, timeout } = command.optsWithGlobals<{ json?: boolean; timeout: number }>();
      process.exitCode = await (await import("./doctor.ts")).doctor(await settings(), {
        json,
        timeoutSeconds: timeout,
      });
    });
  program
    .command("backup")
    .description("Save the whole database to one file, also while Carrel runs")
    .argument("[path]", "a file or a folder; by default, the folder for backups")
    .option("--replace", "write over a file of that name")
    .action(async (path: string | undefined, _options, command: Command) => {
      await (await import("./backup.ts")).backupCommand(await settings(), path, command.optsWithGlobals());
    });
  const check = new Option("--check", "only check that the file is whole; needs no database");
  program
    .command("restore")
    .description("Fill the database from a backup")
    .argument("<file>")
    .option("--replace", "first delete all that the database holds")
    .option("--resume", "keep the work that was waiting; for a move, when Carrel has not run since the backup")
    .addOption(check.conflicts(["replace", "resume"]))
    .action(async (file: string, _options, command: Command) => {
      await (await import("./backup.ts")).restoreCommand(await settings(), file, command.optsWithGlobals());
    });
}
