import { MongoBulkWriteError, MongoError, MongoNetworkError, MongoServerSelectionError, type ObjectId } from "mongodb";
import { defineCollection, EXPIRY_INDEX, inDays } from "./collections.ts";
import { LeaseLostError } from "./tenure.ts";

/** Lower numbers wait for higher ones of the same job. Within one of these, the queue takes turns among people. */
export const PRIORITY = { interactive: 10, queued: 0, bulk: -10 } as const;

export interface Attempt {
  /** Aborts when the job is cancelled, taken over by another process, or this process is stopping. */
  signal: AbortSignal;
  /** How often it has stepped aside or been retried. */
  waits?: number;
}

/** Work that outlives a crash. `run` may be called again for the same data, so its effects carry keys. */
export interface Job<Context, Data> {
  name: string;
  /** How many one process runs at once. */
  concurrency(context: Context): number;
  /** It sets aside its own pieces of work, and may have died over others' or while it only waited. */
  isNeverSetAside?: true;
  /** Returns `{ againInMs }` to step aside and run again later. */
  run(context: Context, data: Data, attempt: Attempt): Promise<{ againInMs: number } | undefined>;
  /** The last word when the job will not run again: it failed, was cancelled, or kept ending its process. */
  giveUp(context: Context, data: Data, error: unknown): Promise<void>;
}

export class JobCancelled extends Error {
  override readonly name = "JobCancelled";
}

/** The job's process ended under it too many times. */
export class JobSetAside extends Error {
  override readonly name = "JobSetAside";
}

export const MOST_CRASHES = 3;

/** Agenda's own row, with the fields that the queue adds to it. */
export interface JobRow {
  _id: ObjectId;
  name: string;
  type: "normal";
  priority: number;
  nextRunAt: Date | null;
  lockedAt: Date | null;
  key: string;
  tags: string[];
  payload?: unknown;
  starts: number;
  /** The fence. `starts` would not do: a failover can undo a claim, and the next then gets the same number. */
  holder?: string;
  /** Runs that ended in order. The rest ended with their process. */
  stops: number;
  failures: number;
  cancelled?: true;
  open: boolean;
  expiresAt?: Date;
}

export const JOBS_COLLECTION = "jobs";
/** It holds open jobs alone, so that finding work costs the same however many have ended. */
export const CLAIM_INDEX = { name: 1, priority: -1, nextRunAt: 1 };

export const jobRows = defineCollection<JobRow>(JOBS_COLLECTION, [
  { key: { key: 1 }, unique: true },
  { key: CLAIM_INDEX, partialFilterExpression: { open: true } },
  { key: { tags: 1 }, partialFilterExpression: { open: true } },
  EXPIRY_INDEX,
]);

/** A finished job's key is kept this long, so that a late repeat of it is dropped. */
const REMEMBERED_DAYS = 7;

/** The update that ends a job. */
export const closing = () => ({
  $set: { open: false, lockedAt: null, nextRunAt: null, expiresAt: inDays(REMEMBERED_DAYS) },
  $unset: { payload: true as const },
});

/** What a server answers while its replica set changes primary or shuts down, and when it drops a cursor for that. */
const FAILOVER_CODES = new Set<unknown>([
  6, 7, 43, 89, 91, 175, 189, 237, 262, 9001, 10107, 11600, 11602, 13435, 13436,
]);
const FAILOVER_LABELS = ["RetryableWriteError", "TransientTransactionError", "ResetPool"];

/** Trouble with the database or a platform, which passes, as against a fault in the request. */
export function isPassingTrouble(error: unknown): boolean {
  if (error instanceof LeaseLostError) return true;
  if (error instanceof MongoNetworkError || error instanceof MongoServerSelectionError) return true;
  // A bulk write hides a lost connection in an error of its own, which then has no code of the server's.
  if (error instanceof MongoBulkWriteError && typeof error.code !== "number") return true;
  if (error instanceof MongoError)
    return FAILOVER_CODES.has(error.code) || FAILOVER_LABELS.some((label) => error.hasErrorLabel(label));
  return error instanceof Error && "fault" in error && (error.fault === "temporary" || error.fault === "throttled");
}

/** A failure's kind for logs and metrics: a short name that holds nobody's words. */
export function kindOf(error: unknown): string {
  if (!(error instanceof Error)) return "internal";
  if (error instanceof MongoError) return "database";
  if ("fault" in error) return `platform_${error.fault}`;
  return "code" in error && typeof error.code === "string" ? error.code : error.name;
}
