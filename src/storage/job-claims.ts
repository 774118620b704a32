import type { MongoBackend } from "@agendajs/mongo-backend";
import { type Db, ObjectId } from "mongodb";
import { jobRows } from "./job.ts";

/** Changes how Agenda locks jobs, to suit many job names and many processes. */
export function tuneClaims(db: Db, { repository }: MongoBackend, isStopping: () => boolean): void {
  const lockNext = repository.getNextJobToRun.bind(repository);
  let batch: { names: string[]; due: Promise<string[]> } | undefined;

  /** At each poll Agenda tries every name, which on an idle server is dozens of writes. They share this one read. */
  async function namesDue(names: string[], lockDeadline: Date): Promise<string[]> {
    await new Promise(setImmediate);
    batch = undefined;
    if (names.length === 1) return names;
    const $or = [{ nextRunAt: { $lte: new Date() } }, { lockedAt: { $lte: lockDeadline } }];
    return jobRows(db).distinct("name", { name: { $in: names }, $or });
  }

  // Agenda does not wait for this, so it must not reject, and its own leaves a job that was taken over locked.
  repository.unlockJob = async ({ _id, nextRunAt }) => {
    const free = { lockedAt: null, nextRunAt: nextRunAt ?? new Date() };
    await jobRows(db)
      .updateOne({ _id: new ObjectId(String(_id)) }, { $set: free })
      .catch(() => {});
  };

  repository.getNextJobToRun = async (name, _nextScanAt, lockDeadline, ...rest) => {
    const names = batch?.names ?? [];
    names.push(name);
    batch ??= { names, due: namesDue(names, lockDeadline) };
    if (!(await batch.due).includes(name) || isStopping()) return undefined;
    // Agenda would also lock what falls due before its next poll, and waiting jobs would then fill its places.
    const job = await lockNext(name, new Date(), lockDeadline, ...rest);
    if (!job || !isStopping()) return job;
    await repository.unlockJob(job);
    return undefined;
  };
}
