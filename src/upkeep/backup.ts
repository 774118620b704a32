import { mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Db } from "mongodb";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { randomId } from "../storage/keys.ts";
import { backupWords } from "../wording/backup.ts";
import { encodeFrames, type Frame } from "./backup-file.ts";
import { dump } from "./dump.ts";
import { HOUR_MS } from "./rounds.ts";
import { addToSummary, emptySummary, type OnProgress, type Summary } from "./summary.ts";

export interface BackupOptions {
  madeAt: Date;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

export const backupFolder = (settings: Settings): string =>
  resolve(settings.CARREL_BACKUP_DIR ?? join(settings.CARREL_DATA_DIR, "backups"));

/** Such as 2026-03-01T080000Z: it sorts as time does, and has no colon, which Windows forbids. */
export const timeInName = (time: Date): string => time.toISOString().replace(/:|\.\d+/g, "");

const PARTIAL_NAME = /^carrel-[0-9a-f]{24}\.partial$/;

/** A killed process leaves its half-written file, which may be what fills the disk. */
async function deleteAbandoned(folder: string): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  for (const path of names.filter((name) => PARTIAL_NAME.test(name)).map((name) => join(folder, name))) {
    const found = await stat(path).catch(() => undefined);
    if (found && found.mtimeMs < Date.now() - HOUR_MS) await rm(path, { force: true }).catch(() => {});
  }
}

async function writeWhole(path: string, chunks: AsyncIterable<Buffer>): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await deleteAbandoned(dirname(path));
  const partial = join(dirname(path), `carrel-${randomId()}.partial`);
  const file = await open(partial, "wx", 0o600);
  try {
    try {
      for await (const chunk of chunks) await file.writeFile(chunk);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Writes the database to `path`, where nothing appears until all of it is on the disk. */
export async function backUp(db: Db, path: string, options: BackupOptions): Promise<Summary & { bytes: number }> {
  const summary = emptySummary();
  async function* frames(): AsyncGenerator<Frame> {
    for await (const frame of dump(db, options.madeAt)) {
      options.signal?.throwIfAborted();
      addToSummary(summary, frame);
      options.onProgress?.(summary.rows);
      yield frame;
    }
  }
  try {
    await writeWhole(path, encodeFrames(frames()));
    return { ...summary, bytes: (await stat(path)).size };
  } catch (cause) {
    options.signal?.throwIfAborted();
    if (cause instanceof CarrelError || !(cause instanceof Error)) throw cause;
    const isDisk = "path" in cause || ("syscall" in cause && cause.name === "Error");
    const wording = isDisk ? backupWords.unwritable(path, cause.message) : backupWords.unread(cause.message);
    throw new CarrelError("backup_failed", wording, { cause });
  }
}
