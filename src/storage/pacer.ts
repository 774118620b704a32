import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "mongodb";
import { DAY_MS, defineCollection, EXPIRY_INDEX, UNCONFIRMED } from "./collections.ts";

export interface Rate {
  key: string;
  intervalMs: number;
  burst: number;
}

/** `freeAt` is when the bucket would be full again, by the database's clock, which all processes share. */
const buckets = defineCollection<{ _id: string; freeAt: Date; waitMs: number; expiresAt: Date }>("paces", [
  EXPIRY_INDEX,
]);

const booked = { $max: ["$freeAt", "$$NOW"] };
const expiresAt = { $add: ["$$NOW", DAY_MS] };

async function book(db: Db, { key, intervalMs, burst }: Rate, onlyIfFree: boolean): Promise<number> {
  const waitMs = { $max: [0, { $subtract: [{ $subtract: [booked, "$$NOW"] }, (burst - 1) * intervalMs] }] };
  const next = { $add: [booked, intervalMs] };
  const freeAt = onlyIfFree ? { $cond: [{ $gt: [waitMs, 0] }, booked, next] } : next;
  const bucket = await buckets(db).findOneAndUpdate({ _id: key }, [{ $set: { waitMs, freeAt, expiresAt } }], {
    ...UNCONFIRMED,
    upsert: true,
    returnDocument: "after",
  });
  return Number(bucket?.waitMs ?? 0);
}

/** Waits for a turn under a rate that holds across all processes. */
export async function awaitTurn(db: Db, rate: Rate, signal?: AbortSignal): Promise<void> {
  const waitMs = await book(db, rate, false);
  if (waitMs > 0) await sleep(waitMs, undefined, { signal });
}

/** Takes a turn if one is free now and returns 0; otherwise takes none and returns how long until one is. */
export function tryTurn(db: Db, rate: Rate): Promise<number> {
  return book(db, rate, true);
}

/** Makes everyone wait, after a service has said to slow down. */
export async function holdBack(db: Db, { key, intervalMs, burst }: Rate, waitMs: number): Promise<void> {
  const freeAt = { $max: ["$freeAt", { $add: ["$$NOW", Math.ceil(waitMs) + (burst - 1) * intervalMs] }] };
  await buckets(db).updateOne({ _id: key }, [{ $set: { freeAt, expiresAt } }], { upsert: true });
}

export async function forgetRates(db: Db, keys: RegExp): Promise<void> {
  await buckets(db).deleteMany({ _id: keys });
}
