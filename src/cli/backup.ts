import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { connectDatabase, type Database } from "../storage/database.ts";
import { backUp, backupFolder, timeInName } from "../upkeep/backup.ts";
import { checkBackup, restore } from "../upkeep/restore.ts";
import type { OnProgress } from "../upkeep/summary.ts";
import { backupWords } from "../wording/backup.ts";
import type { Phrase } from "../wording/phrase.ts";

export interface BackupFlags {
  json?: boolean;
  replace?: boolean;
}

export interface RestoreFlags extends BackupFlags {
  check?: boolean;
  resume?: boolean;
}

const PROGRESS_EVERY_MS = 5000;

const tell = (line: string): void => void process.stderr.write(`${line}\n`);

function progress(settings: Settings, words: (rows: number) => Phrase): OnProgress {
  let shownAt = Date.now();
  return (rows) => {
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = Date.now();
    tell(words(rows)[settings.CARREL_LANGUAGE]);
  };
}

function print(settings: Settings, { json }: BackupFlags, result: object, lines: (Phrase | false)[]): void {
  const text = lines.flatMap((line) => (line ? line[settings.CARREL_LANGUAGE] : [])).join("\n");
  process.stdout.write(`${json ? JSON.stringify(result) : text}\n`);
}

async function withDatabase<Result>(settings: Settings, work: (database: Database) => Promise<Result>) {
  const database = await connectDatabase(settings, tell);
  return work(database).finally(database.close);
}

async function targetOf(given: string, madeAt: Date, { replace }: BackupFlags): Promise<string> {
  const found = await stat(given).catch(() => undefined);
  if (found?.isDirectory() || /[/\\]$/.test(given)) return resolve(given, `carrel-${timeInName(madeAt)}.backup`);
  if (found && !found.isFile()) throw new CarrelError("bad_file", backupWords.notAFile(given));
  if (found && !replace) throw new CarrelError("file_exists", backupWords.exists(given));
  return resolve(given);
}

export async function backupCommand(settings: Settings, given: string | undefined, flags: BackupFlags): Promise<void> {
  const madeAt = new Date();
  const file = await targetOf(given || join(backupFolder(settings), "/"), madeAt, flags);
  const summary = await withDatabase(settings, async ({ db }) => {
    const stopping = new AbortController();
    const stop = (): void => stopping.abort(new CarrelError("stopped", backupWords.stopped));
    const onProgress = progress(settings, backupWords.progress.backup);
    // Dying at once would leave the half-written file.
    process.on("SIGINT", stop).on("SIGTERM", stop);
    return backUp(db, file, { madeAt, signal: stopping.signal, onProgress }).finally(() =>
      process.off("SIGINT", stop).off("SIGTERM", stop),
    );
  });
  const lines = [backupWords.made(file, summary), !summary.consistent && backupWords.severalSnapshots];
  print(settings, flags, { file, ...summary }, lines);
}

export async function restoreCommand(settings: Settings, given: string, flags: RestoreFlags): Promise<void> {
  const backup = await checkBackup(given, progress(settings, backupWords.progress.check));
  const { summary } = backup;
  const result = { file: resolve(given), ...summary };
  try {
    if (flags.check) return print(settings, flags, result, [backupWords.whole(given, summary)]);
    const options = { ...flags, now: new Date(), onProgress: progress(settings, backupWords.progress.restore) };
    const jobs = await withDatabase(settings, (database) => restore(database, backup, options));
    const lines = [backupWords.restored(summary), jobs.jobsDropped > 0 && backupWords.jobsDropped(jobs.jobsDropped)];
    print(settings, flags, { ...result, ...jobs }, lines);
  } finally {
    await backup.file.close();
  }
}
