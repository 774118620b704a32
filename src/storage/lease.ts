import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "mongodb";
import { DAY_MS, defineCollection, EXPIRY_INDEX, UNCONFIRMED } from "./collections.ts";
import { randomId } from "./keys.ts";

const leases = defineCollection<{ _id: string; holder: string; until: Date; expiresAt: Date }>("leases", [
  EXPIRY_INDEX,
]);

const POLL_MS = 40;

export class LeaseLostError extends Error {
  override readonly name = "LeaseLostError";
}

export interface Lease {
  /** Unique to this tenure. Writes that must not come from a former holder are made conditional on it. */
  fence: string;
  /** Aborts when another process has taken the lease over. */
  signal: AbortSignal;
}

/** Takes or renews the lease, by the database's clock. */
async function claim(db: Db, key: string, holder: string, leaseMs: number): Promise<boolean> {
  const open = { $or: [{ $eq: ["$holder", holder] }, { $lte: [{ $ifNull: ["$until", "$$NOW"] }, "$$NOW"] }] };
  const update = {
    holder: { $cond: [open, holder, "$holder"] },
    until: { $cond: [open, { $add: ["$$NOW", leaseMs] }, "$until"] },
    expiresAt: { $add: ["$$NOW", DAY_MS] },
  };
  const row = await leases(db).findOneAndUpdate({ _id: key }, [{ $set: update }], {
    ...UNCONFIRMED,
    upsert: true,
    returnDocument: "after",
  });
  return row?.holder === holder;
}

export interface LeaseRequest {
  key: string;
  leaseMs: number;
  signal?: AbortSignal;
}

async function hold<Result>(
  db: Db,
  { key, leaseMs, signal }: LeaseRequest,
  holder: string,
  work: (lease: Lease) => Promise<Result>,
): Promise<Result> {
  const lost = new AbortController();
  const renew = async (): Promise<void> => {
    const until = { $add: ["$$NOW", leaseMs] };
    const { matchedCount } = await leases(db).updateOne({ _id: key, holder }, [{ $set: { until } }], UNCONFIRMED);
    if (matchedCount === 0) lost.abort(new LeaseLostError(key));
  };
  // A renewal that cannot reach the database is tried again at the next tick.
  const timer = setInterval(() => renew().catch(() => {}), leaseMs / 3);
  try {
    return await work({ fence: holder, signal: signal ? AbortSignal.any([signal, lost.signal]) : lost.signal });
  } finally {
    clearInterval(timer);
    await leases(db).deleteOne({ _id: key, holder }, UNCONFIRMED);
  }
}

/** Runs `work` while no other process runs work under the same key, waiting for the lease if need be. */
export async function withLease<Result>(
  db: Db,
  request: LeaseRequest,
  work: (lease: Lease) => Promise<Result>,
): Promise<Result> {
  const holder = randomId();
  for (let tries = 1; !(await claim(db, request.key, holder, request.leaseMs)); tries++) {
    await sleep(Math.min(tries, 10) * POLL_MS, undefined, { signal: request.signal });
  }
  return hold(db, request, holder, work);
}

/** Runs `work` if the lease is free, and says whether it was. */
export async function ifLeaseFree(db: Db, request: LeaseRequest, work: (lease: Lease) => Promise<void>) {
  const holder = randomId();
  if (!(await claim(db, request.key, holder, request.leaseMs))) return false;
  await hold(db, request, holder, work);
  return true;
}
