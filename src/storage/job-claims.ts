import type { MongoBackend } from "@agendajs/mongo-backend";
import { type Db, ObjectId } from "mongodb";
import { jobRows } from "./job.ts";

/**
 * Agenda drops a job whose lock it thinks is old, and never frees that job's place, so a slow database would leave a
 * worker idle for good. It is shown a lock that never ages, and `runJob` keeps the real one.
 */
const AGELESS = new Date("9999-01-01");

interface Places {
  free: number;
  /** Agenda locks all that it can before it starts any, so it is stopped after each job. */
  hasJustClaimed?: boolean;
  /** Tries made at once would all fight over the first row. */
  isClaiming?: boolean;
  wasRefused?: boolean;
}

export interface Worker {
  /** How many jobs of each name may run at once. */
  places: Map<string, number>;
  /** Has Agenda look for a job of this name. */
  wake(name: string): void;
  isStopping(): boolean;
}

/** Changes how Agenda locks jobs, to suit many names and many processes. Returns the way to free a job's place. */
export function tuneClaims(db: Db, { repository }: MongoBackend, worker: Worker): (name: string) => void {
  const lockNext = repository.getNextJobToRun.bind(repository);
  const all = new Map<string, Places>([...worker.places].map(([name, free]) => [name, { free }]));
  let batch: { names: Set<string>; due: Promise<string[]> } | undefined;

  async function namesDue(names: Set<string>, lockDeadline: Date): Promise<string[]> {
    await new Promise(setImmediate);
    batch = undefined;
    if (names.size <= 2) return [...names];
    const $or = [{ nextRunAt: { $lte: new Date() } }, { lockedAt: { $lte: lockDeadline } }];
    return jobRows(db).distinct("name", { name: { $in: [...names] }, $or });
  }

  /** At each poll Agenda tries every name, which on an idle server is dozens of writes. They share one read. */
  async function mayBeDue(name: string, lockDeadline: Date): Promise<boolean> {
    const names = (batch?.names ?? new Set<string>()).add(name);
    batch ??= { names, due: namesDue(names, lockDeadline) };
    return (await batch.due).includes(name);
  }

  async function claim(name: string, lockDeadline: Date) {
    if (!(await mayBeDue(name, lockDeadline)) || worker.isStopping()) return undefined;
    // Agenda would also lock what falls due before its next poll, and waiting jobs would then fill its places.
    const job = await lockNext(name, new Date(), lockDeadline, undefined, undefined);
    if (!job || !worker.isStopping()) return job;
    await repository.unlockJobs([String(job._id)]);
    return undefined;
  }

  // Agenda's own writes are not fenced: one from a process that has lost the job would undo the new holder's.
  repository.saveJobState = async () => {};

  // A job that was taken over has no next run, so with Agenda's own unlocking it would never be found again.
  repository.unlockJobs = async (ids) => {
    const free = { lockedAt: null, nextRunAt: { $ifNull: ["$nextRunAt", new Date()] } };
    await jobRows(db).updateMany({ _id: { $in: ids.map((id) => new ObjectId(String(id))) } }, [{ $set: free }]);
  };

  repository.getNextJobToRun = async (name, _nextScanAt, lockDeadline) => {
    const places = all.get(name);
    if (!places) return undefined;
    if (places.hasJustClaimed) {
      places.hasJustClaimed = false;
      setImmediate(() => worker.wake(name));
      return undefined;
    }
    places.wasRefused = places.isClaiming;
    if (places.isClaiming || places.free === 0) return undefined;
    places.isClaiming = true;
    const job = await claim(name, lockDeadline).finally(() => {
      places.isClaiming = false;
    });
    // Whoever was refused meanwhile may have come for a job that this try was too early to see.
    if (!job && places.wasRefused) setImmediate(() => worker.wake(name));
    if (!job) return undefined;
    places.free--;
    places.hasJustClaimed = true;
    return { ...job, nextRunAt: null, lockedAt: AGELESS, data: job.lockedAt };
  };

  return (name) => {
    const places = all.get(name);
    if (places) places.free++;
    setImmediate(() => worker.wake(name));
  };
}
