import type { Job as AgendaJob } from "agenda";
import { type Db, ObjectId } from "mongodb";
import type { Logger } from "pino";
import type { Settings } from "../settings/settings.ts";
import { inDays } from "./collections.ts";
import {
  isPassingTrouble,
  type Job,
  JobCancelled,
  type JobRow,
  JobSetAside,
  jobRows,
  kindOf,
  MOST_CRASHES,
} from "./job.ts";
import { LeaseLostError } from "./lease.ts";
import type { Quarantine } from "./quarantine.ts";

const MOST_FAILURES = 8;
/** While the asker cannot be told either, the job goes on trying at the longest wait: by default, for a day. */
const MOST_UNTOLD_FAILURES = 176;
/** A finished job's key is kept this long, so that a late repeat of it is dropped. */
const REMEMBERED_DAYS = 7;
const LONGEST_HEARTBEAT_MS = 2000;

export interface RunnerContext {
  db: Db;
  log: Logger;
  settings: Settings;
}

/** Renews Agenda's lock, which Agenda does not do itself, and notices a cancellation or a takeover. */
function keepAlive({ db, settings }: RunnerContext, row: JobRow, held: AgendaJob, abort: AbortController) {
  let beat = Promise.resolve();
  const check = async (): Promise<void> => {
    const now = await jobRows(db).findOne({ _id: row._id }, { projection: { starts: 1, cancelled: 1 } });
    if (now?.starts !== row.starts) return abort.abort(new LeaseLostError(row.key));
    if (now.cancelled) abort.abort(new JobCancelled());
    await held.touch();
  };
  const timer = setInterval(
    () => {
      // A beat that cannot reach the database is made up for by the next.
      beat = beat.then(check).catch(() => {});
    },
    Math.min(settings.CARREL_LEASE_MS / 3, LONGEST_HEARTBEAT_MS),
  );
  return (): Promise<void> => {
    clearInterval(timer);
    return beat;
  };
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
  const deaths = row.starts - row.stops - 1;
  const leave = quarantine.admit(deaths, settings.CARREL_LEASE_MS);
  if (!leave) return { againInMs: (0.5 + Math.random()) * settings.CARREL_RETRY_MS };
  try {
    if (row.cancelled) throw new JobCancelled();
    if (deaths >= MOST_CRASHES) throw new JobSetAside();
    return (await job.run(context, row.payload, { signal, waits: row.stops })) ?? {};
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (error instanceof LeaseLostError) return { againInMs: settings.CARREL_LEASE_MS, error, recovery: "hand over" };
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

/** One run of a job that Agenda has locked. Agenda runs it again if `nextRunAt` is set when this returns. */
export async function runJob<Context extends RunnerContext>(
  context: Context,
  job: Job<Context, unknown>,
  held: AgendaJob,
  { abort, quarantine }: { abort: AbortController; quarantine: Quarantine },
): Promise<void> {
  const { db, log, settings } = context;
  const _id = new ObjectId(String(held.attrs._id));
  try {
    const update = { $inc: { starts: 1 } };
    const row = await jobRows(db).findOneAndUpdate({ _id, open: true }, update, { returnDocument: "after" });
    if (!row) return;
    const startedAt = performance.now();
    const stopBeating = keepAlive(context, row, held, abort);
    const outcome = await attempt(context, job, row, abort.signal, quarantine).finally(stopBeating);
    logStep(log, job.name, row, Math.round(performance.now() - startedAt), outcome);
    if (outcome.againInMs === undefined) {
      const closed = { open: false, expiresAt: inDays(REMEMBERED_DAYS) };
      await jobRows(db).updateOne({ _id }, { $set: closed, $unset: { payload: true } });
    } else {
      held.attrs.nextRunAt = new Date(Date.now() + outcome.againInMs);
      await jobRows(db).updateOne({ _id }, { $inc: { stops: 1, failures: outcome.failed ? 1 : 0 } });
    }
  } catch (error) {
    held.attrs.nextRunAt = new Date(Date.now() + settings.CARREL_RETRY_MS);
    log.warn({ err: error, recovery: "retry" }, "a job's state could not be stored");
  }
}
