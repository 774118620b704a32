import { type FileHandle, open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type Db, MongoBulkWriteError } from "mongodb";
import { CarrelError } from "../errors.ts";
import { deleteHollowBlobs } from "../storage/blobs.ts";
import { countOtherProcesses, type Database } from "../storage/database.ts";
import { refuseNewer, schema } from "../storage/migrations.ts";
import { backupWords } from "../wording/backup.ts";
import { readFrames } from "./backup-file.ts";
import { listCollections } from "./dump.ts";
import { exactRow } from "./exact-row.ts";
import { addToSummary, emptySummary, type OnProgress, type Summary } from "./summary.ts";
import { dropUnfinishedWork, releaseJobs } from "./unfinished-work.ts";

/** These rows speak of processes and moments that have passed. */
const LEFT_EMPTY = ["leases", "paces", "heralds"];
/** A Carrel that was only ever started has rows here, and they are nobody's data. */
const BOOKKEEPING = [...LEFT_EMPTY, "schema", "indexVersions", "jobs", "upkeep", "steps", "alerts", "telegramWebhooks"];
/** The server takes a moment to notice that a process has gone. */
const LOOKS_FOR_OTHERS = 5;

export interface CheckedBackup {
  path: string;
  /** It stays open, so that what is restored is what was checked. */
  file: FileHandle;
  summary: Summary;
}

export interface RestoreOptions {
  /** Deletes whatever the database holds. */
  replace?: boolean;
  /** Keeps the work that was waiting, as is right when nothing has run since the backup. */
  resume?: boolean;
  now: Date;
  onProgress?: OnProgress;
}

/** Reads the whole file, and throws unless this release can restore it. The caller closes it. */
export async function checkBackup(path: string, onProgress?: OnProgress): Promise<CheckedBackup> {
  const summary = emptySummary();
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    for await (const frame of readFrames(file, path)) {
      addToSummary(summary, frame);
      onProgress?.(summary.rows);
    }
    return { path, file, summary };
  } catch (cause) {
    await file?.close();
    if (cause instanceof CarrelError || !(cause instanceof Error && "code" in cause)) throw cause;
    throw new CarrelError("backup_unreadable", backupWords.unreadable(path, String(cause.code)), { cause });
  }
}

async function refuseIfInUse(database: Database): Promise<void> {
  for (let looks = 1; ; looks++) {
    const others = await countOtherProcesses(database);
    if (!others) return;
    if (looks === LOOKS_FOR_OTHERS) throw new CarrelError("database_in_use", backupWords.inUse(others));
    await sleep(100);
  }
}

async function refuseIfHoldingData(db: Db): Promise<void> {
  const names = (await listCollections(db)).map(({ name }) => name).filter((name) => !BOOKKEEPING.includes(name));
  const filled: string[] = [];
  for (const name of names) if (await db.collection(name).findOne({}, { projection: { _id: 1 } })) filled.push(name);
  if (filled.length > 0) throw new CarrelError("database_not_empty", backupWords.notEmpty(db.databaseName, filled));
}

async function insertRows(db: Db, name: string, rows: Uint8Array[], { consistent }: Summary): Promise<void> {
  const options = { ordered: false, forceServerObjectId: true };
  try {
    await db.collection(name).insertMany(rows.map(exactRow), options);
  } catch (error) {
    // A row that was replaced between two snapshots is in the backup twice.
    const faults = error instanceof MongoBulkWriteError ? [error.writeErrors].flat() : [];
    if (consistent || faults.length === 0 || faults.some(({ code }) => code !== 11000)) throw error;
  }
}

async function fill(db: Db, { file, path, summary }: CheckedBackup, onProgress?: OnProgress): Promise<void> {
  let [name, done] = ["", 0];
  for await (const frame of readFrames(file, path)) {
    if (frame.kind === "collection") {
      name = frame.name;
      // An index on an empty collection is ready at once, and waits for no other member of the replica set.
      await db.command({ create: name, ...frame.options });
      if (frame.indexes.length > 0) await db.command({ createIndexes: name, indexes: frame.indexes });
    } else if (frame.kind === "rows") {
      if (!LEFT_EMPTY.includes(name)) await insertRows(db, name, frame.rows, summary);
      done += frame.rows.length;
      onProgress?.(done);
    }
  }
}

/** Makes the database what the backup holds, and returns how many unfinished jobs it dropped or kept. */
export async function restore(database: Database, backup: CheckedBackup, options: RestoreOptions) {
  const { db } = database;
  const found = await schema(db).findOne({ _id: "version" });
  refuseNewer(found);
  await refuseIfInUse(database);
  // What a restore that was cut short has left is nobody's data either.
  if (!options.replace && !found?.restoring) await refuseIfHoldingData(db);

  const version = backup.summary.schema;
  try {
    await schema(db).replaceOne({ _id: "version" }, { version, restoring: true }, { upsert: true });
    for (const { name } of await listCollections(db))
      if (name !== schema(db).collectionName) await db.dropCollection(name);
    await fill(db, backup, options.onProgress);
    if (!backup.summary.consistent) await deleteHollowBlobs(db);
    const jobsDropped = options.resume ? 0 : await dropUnfinishedWork(db, options.now);
    const jobsKept = await releaseJobs(db, options.now);
    await schema(db).replaceOne({ _id: "version" }, { version });
    return { jobsDropped, jobsKept };
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new CarrelError("restore_failed", backupWords.restoreFailed(reason), { cause });
  }
}
