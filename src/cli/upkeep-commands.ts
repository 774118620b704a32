import { type Command, Option } from "commander";
import { settings } from "./environment.ts";

export function addUpkeepCommands(program: Command): void {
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
