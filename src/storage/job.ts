import { MongoError, MongoNetworkError, MongoServerSelectionError, type ObjectId } from "mongodb";
import { defineCollection, EXPIRY_INDEX } from "./collections.ts";

/** Lower numbers wait for higher ones of the same job. */
export const PRIORITY = { interactive: 10, queued: 0, bulk: -10 } as const;

export interface Attempt {
  /** Aborts when the job is cancelled, taken over by another process, or this process is stopping. */
  signal: AbortSignal;
}

/** Work that outlives a crash. `run` may be called again for the same data, so its effects carry keys. */
export interface Job<Context, Data> {
  name: string;
  /** How many one process runs at once. */
  concurrency(context: Context): number;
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
  /** Also the fence: a run whose number is no longer the latest has lost the job. */
  starts: number;
  /** Runs that ended in order. The rest ended with their process. */
  stops: number;
  failures: number;
  cancelled?: true;
  open: boolean;
  expiresAt?: Date;
}

export const JOBS_COLLECTION = "jobs";

export const jobRows = defineCollection<JobRow>(JOBS_COLLECTION, [
  { key: { key: 1 }, unique: true },
  { key: { name: 1, priority: -1, nextRunAt: 1, lockedAt: 1 } },
  { key: { name: 1, lockedAt: 1 } },
  { key: { tags: 1 }, partialFilterExpression: { open: true } },
  EXPIRY_INDEX,
]);

/** Trouble with the database or a platform, which passes, as against a fault in the request. */
export function isPassingTrouble(error: unknown): boolean {
  if (error instanceof MongoNetworkError || error instanceof MongoServerSelectionError) return true;
  if (error instanceof MongoError)
    return error.hasErrorLabel("RetryableWriteError") || error.hasErrorLabel("ResetPool");
  return error instanceof Error && "fault" in error && (error.fault === "temporary" || error.fault === "throttled");
}
