import type { Db } from "mongodb";
import type { Logger } from "pino";
import type { Settings } from "../settings/settings.ts";
import { UNCONFIRMED } from "./collections.ts";
import { throughFailover } from "./failover.ts";
import {
  closing,
  isPassingTrouble,
  type Job,
  JobCancelled,
  type JobRow,
  JobSetAside,
  jobRows,
  kindOf,
  MOST_CRASHES,
} from "./job.ts";
import type { Quarantine } from "./quarantine.ts";
import { duringTenure, LeaseLostError, type Tenure } from "./tenure.ts";

const MOST_FAILURES = 8;
/** While the asker cannot be told either, the job goes on trying at the longest wait: by default, for a day. */
const MOST_UNTOLD_FAILURES = 176;
const LONGEST_HEARTBEAT_MS = 2000;

export interface RunnerContext {
  db: Db;
  log: Logger;
  settings: Settings;
}

/** Matches while this run holds the job. */
const heldBy = ({ _id, holder }: JobRow) => ({ _id, holder, lockedAt: { $ne: null } });

/** The job's lock. A renewal also notices a cancellation. */
function lockOn({ db, settings }: RunnerContext, row: JobRow, abort: AbortController): Tenure {
  async function renew(): Promise<boolean> {
    const options = { projection: { cancelled: 1 }, ...UNCONFIRMED };
    const now = await jobRows(db).findOneAndUpdate(heldBy(row), { $max: { lockedAt: new Date() } }, options);
    if (now?.cancelled) abort.abort(new JobCancelled());
    return now !== null;
  }
  const leaseMs = settings.CARREL_LEASE_MS;
  const renewEveryMs = Math.min(leaseMs / 3, LONGEST_HEARTBEAT_MS);
  return { key: row.key, since: row.lockedAt?.getTime() ?? 0, leaseMs, renewEveryMs, renew, abort };
}

interface Outcome {
  againInMs?: number;
  /** Counts towards `MOST_FAILURES`. */
  failed?: boolean;
  error?: unknown;
  recovery?: string;
}

async function attempt<Context extends RunnerContext>(
  context: Context,
  job: Job<Context, unknown>,
  row: JobRow,
  signal: AbortSignal,
  quarantine: Quarantine,
): Promise<Outcome> {
  const { log, settings } = context;
  const againInMs = settings.CARREL_RETRY_MS * 2 ** Math.min(row.failures, MOST_FAILURES);
  const retry = (error: unknown): Outcome => ({ againInMs, failed: true, error, recovery: "retry" });
  const deaths = Math.min(row.starts - row.stops - 1, job.isNeverSetAside ? MOST_CRASHES - 1 : MOST_CRASHES);
  const leave = quarantine.admit(deaths, settings.CARREL_LEASE_MS);
  if (!leave) return { againInMs: (0.5 + Math.random()) * settings.CARREL_RETRY_MS };
  try {
    if (row.cancelled) throw new JobCancelled();
    if (deaths >= MOST_CRASHES) throw new JobSetAside();
    return (await job.run(context, row.payload, { signal, waits: row.stops })) ?? {};
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (error instanceof LeaseLostError) return { againInMs: settings.CARREL_RETRY_MS, error, recovery: "hand over" };
    if (signal.aborted && !(error instanceof JobCancelled)) return { againInMs: 0, recovery: "hand back" };
    if (isPassingTrouble(error) && row.failures < MOST_FAILURES) return retry(error);
    try {
      await job.giveUp(context, row.payload, error);
    } catch (unsaid) {
      if (isPassingTrouble(unsaid) && row.failures < MOST_UNTOLD_FAILURES) return retry(unsaid);
      log.error({ job: row.key, err: unsaid }, "a job's failure could not be reported");
    }
    return { error, recovery: error instanceof JobSetAside ? "set aside" : "give up" };
  } finally {
    leave();
  }
}

function logStep(log: Logger, name: string, row: JobRow, latencyMs: number, outcome: Outcome): void {
  const { error, recovery, againInMs, failed } = outcome;
  const requestId = row.tags.find((tag) => tag.startsWith("request:"))?.slice("request:".length);
  const isTakenOver = row.starts - row.stops > 1;
  const why = isTakenOver ? "an earlier try ended with its process" : undefined;
  const errorKind = error === undefined ? undefined : kindOf(error);
  const step = { requestId, step: "job", route: name, why, latencyMs, errorKind, recovery };
  if (failed || error instanceof JobSetAside) log.warn({ ...step, err: error }, "job failed");
  else if (againInMs === undefined || recovery) log.info(step, "job ended");
}

/** Closes the job or sets its next run. A lock that is left behind would count as a death, so this insists. */
async function release({ db }: RunnerContext, row: JobRow, { againInMs, failed }: Outcome): Promise<void> {
  const update =
    againInMs === undefined
      ? closing()
      : {
          $set: { lockedAt: null, nextRunAt: new Date(Date.now() + againInMs) },
          $inc: { stops: 1, failures: failed ? 1 : 0 },
        };
  const { matchedCount } = await throughFailover(() => jobRows(db).updateOne(heldBy(row), update, UNCONFIRMED));
  // It was taken over, but its process did not die.
  if (matchedCount === 0)
    await jobRows(db).updateOne({ _id: row._id, starts: { $gt: row.starts } }, { $inc: { stops: 1 } });
}

export interface Run {
  /** As this process has locked it. */
  row: JobRow;
  abort: AbortController;
  quarantine: Quarantine;
}

/** One run of a job that Agenda has locked. Returns how long until the next, if there is to be one. */
export async function runJob<Context extends RunnerContext>(
  context: Context,
  job: Job<Context, unknown>,
  { row, abort, quarantine }: Run,
): Promise<number | undefined> {
  const { log } = context;
  try {
    const startedAt = performance.now();
    const lock = lockOn(context, row, abort);
    const outcome = await duringTenure(lock, () => attempt(context, job, row, abort.signal, quarantine));
    logStep(log, job.name, row, Math.round(performance.now() - startedAt), outcome);
    await release(context, row, outcome);
    return outcome.againInMs;
  } catch (error) {
    log.warn({ err: error, recovery: "take over after the lease" }, "a job's state could not be stored");
    return undefined;
  }
}
