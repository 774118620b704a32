import { readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hideSecrets } from "../log.ts";
import type { Services } from "../services.ts";
import { secretsOf } from "../settings/settings.ts";
import { inDays, insertOnce } from "../storage/collections.ts";
import { type Job, PRIORITY } from "../storage/job.ts";
import { ifLeaseFree } from "../storage/lease.ts";
import { backupWords } from "../wording/backup.ts";
import { backUp, backupFolder, timeInName } from "./backup.ts";
import { lastDone, periodOf, recordDone } from "./rounds.ts";

const ALERT_DAYS = 2;
const SCHEDULED_NAME = /^carrel-scheduled-\d{4}-\d\d-\d\dT\d{6}Z\.backup$/;

async function isDue({ db, settings, now }: Services): Promise<boolean> {
  const hours = settings.CARREL_BACKUP_HOURS;
  if (hours === undefined) return false;
  const last = await lastDone(db, "backup");
  return !last || periodOf(last, hours) !== periodOf(now(), hours);
}

/** The server that sends alerts takes up any row of theirs, and the id makes it one a day. */
async function alertOperators({ db, settings }: Services, error: unknown): Promise<void> {
  const at = new Date();
  const reason = hideSecrets(error instanceof Error ? error.message : String(error), secretsOf(settings));
  const alert = { wording: backupWords.scheduledFailed(reason), at, told: [], expiresAt: inDays(ALERT_DAYS) };
  const _id = `backup ${at.toISOString().slice(0, 10)}`;
  await insertOnce(db.collection<{ _id: string }>("alerts").insertOne({ _id, ...alert }));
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
    await alertOperators(services, error);
  },
};

/** Once a period, and again each hour until that has worked. */
export async function enqueueBackup(services: Services): Promise<void> {
  if (!(await isDue(services))) return;
  const key = String(periodOf(services.now(), 1));
  await services.queue.enqueue(backupJob, undefined, { key, priority: PRIORITY.bulk });
}
