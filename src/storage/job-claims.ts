import type { MongoBackend } from "@agendajs/mongo-backend";
import { toJobId } from "agenda";
import { type Db, ObjectId } from "mongodb";
import { UNCONFIRMED } from "./collections.ts";
import { CLAIM_INDEX, type JobRow, jobRows } from "./job.ts";
import { randomId } from "./keys.ts";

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
  const all = new Map<string, Places>([...worker.places].map(([name, free]) => [name, { free }]));
  let batch: { names: Set<string>; due: Promise<string[]> } | undefined;

  async function namesDue(names: Set<string>, lockDeadline: Date): Promise<string[]> {
    await Promise.resolve();
    batch = undefined;
    if (names.size === 1) return [...names];
    const $or = [{ nextRunAt: { $lte: new Date() } }, { lockedAt: { $lte: lockDeadline } }];
    return jobRows(db).distinct("name", { name: { $in: [...names] }, open: true, $or });
  }

  /** At each poll Agenda tries every name, which on an idle server is dozens of writes. They share one read. */
  async function mayBeDue(name: string, lockDeadline: Date): Promise<boolean> {
    const names = (batch?.names ?? new Set<string>()).add(name);
    batch ??= { names, due: namesDue(names, lockDeadline) };
    return (await batch.due).includes(name);
  }

  async function handBack(ids: ObjectId[]): Promise<void> {
    const free = { $set: { lockedAt: null, nextRunAt: new Date() }, $inc: { stops: 1 } };
    await jobRows(db).updateMany({ _id: { $in: ids }, lockedAt: { $ne: null } }, free);
  }

  /** Agenda's own would not count the start, and would fill its places with jobs that are not yet due. */
  async function claim(name: string, lockDeadline: Date): Promise<JobRow | null> {
    if (!(await mayBeDue(name, lockDeadline)) || worker.isStopping()) return null;
    const now = new Date();
    const row = await jobRows(db).findOneAndUpdate(
      { name, open: true, $or: [{ lockedAt: null, nextRunAt: { $lte: now } }, { lockedAt: { $lte: lockDeadline } }] },
      { $set: { lockedAt: now, nextRunAt: null, holder: randomId() }, $inc: { starts: 1 } },
      { ...UNCONFIRMED, sort: { priority: -1, nextRunAt: 1 }, hint: CLAIM_INDEX, returnDocument: "after" },
    );
    if (!row || !worker.isStopping()) return row;
    await handBack([row._id]);
    return null;
  }

  // Agenda's own writes are not fenced: one from a process that has lost the job would undo the new holder's.
  repository.saveJobState = async () => {};

  repository.unlockJobs = (ids) => handBack(ids.map((id) => new ObjectId(String(id))));

  repository.getNextJobToRun = async (name, _nextScanAt, lockDeadline) => {
    const places = all.get(name);
    if (!places) return undefined;
    if (places.hasJustClaimed) {
      places.hasJustClaimed = false;
      queueMicrotask(() => worker.wake(name));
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
    const { _id, type, priority } = job;
    return { _id: toJobId(String(_id)), name, type, priority, nextRunAt: null, lockedAt: AGELESS, data: job };
  };

  return (name) => {
    const places = all.get(name);
    if (places && places.free++ === 0) setImmediate(() => worker.wake(name));
  };
}
