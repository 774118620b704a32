import type { Job as AgendaJob } from "agenda";
import { type Db, ObjectId } from "mongodb";
import type { Logger } from "pino";
import type { Settings } from "../settings/settings.ts";
import { inDays } from "./collections.ts";
import { isPassingTrouble, type Job, JobCancelled, type JobRow, JobSetAside, jobRows, MOST_CRASHES } from "./job.ts";
import { LeaseLostError } from "./lease.ts";

const MOST_FAILURES = 8;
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
  failed?: boolean;
}

async function attempt<Context extends RunnerContext>(
  context: Context,
  job: Job<Context, unknown>,
  row: JobRow,
  signal: AbortSignal,
): Promise<Outcome> {
  const { log, settings } = context;
  const retry = (): Outcome => ({ againInMs: settings.CARREL_RETRY_MS * 2 ** row.failures, failed: true });
  try {
    if (row.cancelled) throw new JobCancelled();
    if (row.starts - row.stops > MOST_CRASHES) throw new JobSetAside();
    return (await job.run(context, row.payload, { signal })) ?? {};
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (error instanceof LeaseLostError) return { againInMs: settings.CARREL_LEASE_MS };
    if (signal.aborted && !(error instanceof JobCancelled)) return { againInMs: 0 };
    const mayRetry = row.failures < MOST_FAILURES;
    if (isPassingTrouble(error) && mayRetry) {
      log.warn({ job: row.key, err: error, recovery: "retry" }, "job failed");
      return retry();
    }
    try {
      await job.giveUp(context, row.payload, error);
    } catch (unsaid) {
      if (isPassingTrouble(unsaid) && mayRetry) return retry();
      log.error({ job: row.key, err: unsaid }, "a job's failure could not be reported");
    }
    return {};
  }
}

/** One run of a job that Agenda has locked. Agenda runs it again if `nextRunAt` is set when this returns. */
export async function runJob<Context extends RunnerContext>(
  context: Context,
  job: Job<Context, unknown>,
  held: AgendaJob,
  abort: AbortController,
): Promise<void> {
  const { db, log, settings } = context;
  const _id = new ObjectId(String(held.attrs._id));
  try {
    const update = { $inc: { starts: 1 } };
    const row = await jobRows(db).findOneAndUpdate({ _id, open: true }, update, { returnDocument: "after" });
    if (!row) return;
    const startedAt = performance.now();
    const stopBeating = keepAlive(context, row, held, abort);
    const { againInMs, failed } = await attempt(context, job, row, abort.signal).finally(stopBeating);
    if (againInMs === undefined) {
      const closed = { open: false, expiresAt: inDays(REMEMBERED_DAYS) };
      await jobRows(db).updateOne({ _id }, { $set: closed, $unset: { payload: true } });
      log.info({ job: row.key, latencyMs: Math.round(performance.now() - startedAt) }, "job ended");
    } else {
      held.attrs.nextRunAt = new Date(Date.now() + againInMs);
      await jobRows(db).updateOne({ _id }, { $inc: { stops: 1, failures: failed ? 1 : 0 } });
    }
  } catch (error) {
    held.attrs.nextRunAt = new Date(Date.now() + settings.CARREL_RETRY_MS);
    log.warn({ err: error, recovery: "retry" }, "a job's state could not be stored");
  }
}
