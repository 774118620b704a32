import { readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Services } from "../services.ts";
import { type Job, PRIORITY } from "../storage/job.ts";
import { ifLeaseFree } from "../storage/lease.ts";
import { backUp, backupFolder, timeInName } from "./backup.ts";
import { lastDone, periodOf, recordDone } from "./rounds.ts";

const SCHEDULED_NAME = /^carrel-scheduled-\d{4}-\d\d-\d\dT\d{6}Z\.backup$/;

async function isDue({ db, settings, now }: Services): Promise<boolean> {
  const hours = settings.CARREL_BACKUP_HOURS;
  if (hours === undefined) return false;
  const last = await lastDone(db, "backup");
  return !last || periodOf(last, hours) !== periodOf(now(), hours);
}

/** The new one stays, even if a wrong clock has given others later names. */
async function keepLatest(newest: string, count: number): Promise<void> {
  const others = (await readdir(dirname(newest))).filter(
    (name) => SCHEDULED_NAME.test(name) && name !== basename(newest),
  );
  for (const name of others
    .sort()
    .reverse()
    .slice(count - 1))
    await rm(join(dirname(newest), name), { force: true });
}

async function backUpIfDue(services: Services, signal: AbortSignal): Promise<void> {
  if (!(await isDue(services))) return;
  const { db, log, settings, now } = services;
  const [madeAt, startedAt, folder] = [now(), performance.now(), backupFolder(settings)];
  const file = join(folder, `carrel-scheduled-${timeInName(madeAt)}.backup`);
  const { bytes, rows, consistent } = await backUp(db, file, { madeAt, signal });
  await recordDone(db, "backup", madeAt);
  const latencyMs = Math.round(performance.now() - startedAt);
  log.info({ requestId: "backup", step: "backup", latencyMs, file, bytes, rows, consistent }, "a backup was made");
  await keepLatest(file, settings.CARREL_BACKUP_KEEP);
}

export const backupJob: Job<Services, undefined> = {
  name: "upkeep.backup",
  concurrency: () => 1,
  async run(services, _, { signal }) {
    const lease = { key: "backup", leaseMs: services.settings.CARREL_LEASE_MS, signal };
    await ifLeaseFree(services.db, lease, (held) => backUpIfDue(services, held.signal));
    return undefined;
  },
  async giveUp(services, _, error) {
    services.log.error({ errorKind: "backup_failed", err: error, recovery: "try again in an hour" }, "a backup failed");
  },
};

/** Once a period, and again each hour until that has worked. */
export async function enqueueBackup(services: Services): Promise<void> {
  if (!(await isDue(services))) return;
  const key = String(periodOf(services.now(), 1));
  await services.queue.enqueue(backupJob, undefined, { key, priority: PRIORITY.bulk });
}
