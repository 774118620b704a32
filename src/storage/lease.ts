import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "mongodb";
import { DAY_MS, defineCollection, EXPIRY_INDEX, UNCONFIRMED } from "./collections.ts";
import { randomId } from "./keys.ts";
import { duringTenure } from "./tenure.ts";

const leases = defineCollection<{ _id: string; holder: string; until: Date; expiresAt: Date }>("leases", [
  EXPIRY_INDEX,
]);

const POLL_MS = 40;

export interface Lease {
  /** Unique to this tenure. Writes that must not come from a former holder are made conditional on it. */
  fence: string;
  /** Aborts when another process has taken the lease over. */
  signal: AbortSignal;
}

interface Claim {
  holder: string;
  since: number;
}

/** Takes the lease if it is free, by the database's clock. */
async function claim(db: Db, { key, leaseMs }: LeaseRequest): Promise<Claim | undefined> {
  const [holder, since] = [randomId(), Date.now()];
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
  return row?.holder === holder ? { holder, since } : undefined;
}

export interface LeaseRequest {
  key: string;
  leaseMs: number;
  signal?: AbortSignal;
}

async function hold<Result>(
  db: Db,
  { key, leaseMs, signal }: LeaseRequest,
  { holder, since }: Claim,
  work: (lease: Lease) => Promise<Result>,
): Promise<Result> {
  const lost = new AbortController();
  const renew = async (): Promise<boolean> => {
    const until = { $add: ["$$NOW", leaseMs] };
    return (await leases(db).updateOne({ _id: key, holder }, [{ $set: { until } }], UNCONFIRMED)).matchedCount > 0;
  };
  try {
    return await duringTenure({ key, since, leaseMs, renewEveryMs: leaseMs / 3, renew, abort: lost }, () =>
      work({ fence: holder, signal: signal ? AbortSignal.any([signal, lost.signal]) : lost.signal }),
    );
  } finally {
    await leases(db).deleteOne({ _id: key, holder }, UNCONFIRMED);
  }
}

/** Runs `work` while no other process runs work under the same key, waiting for the lease if need be. */
export async function withLease<Result>(
  db: Db,
  request: LeaseRequest,
  work: (lease: Lease) => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    const claimed = await claim(db, request);
    if (claimed) return hold(db, request, claimed, work);
    await sleep(Math.min(tries, 10) * POLL_MS, undefined, { signal: request.signal });
  }
}

/** Runs `work` if the lease is free, and says whether it was. */
export async function ifLeaseFree(db: Db, request: LeaseRequest, work: (lease: Lease) => Promise<void>) {
  const claimed = await claim(db, request);
  if (claimed) await hold(db, request, claimed, work);
  return claimed !== undefined;
}
