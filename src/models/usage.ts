import type { Db } from "mongodb";
import { CarrelError } from "../errors.ts";
import { DAY_MS, defineCollection, EXPIRY_INDEX, insertOnce } from "../storage/collections.ts";
import { fingerprint } from "../storage/keys.ts";
import { modelWords } from "../wording/models.ts";

const HOUR_MS = 3_600_000;

/** Whose budget a call draws on, and where they asked. */
export interface Payer {
  personId: string;
  channel?: string;
}

export interface Usage extends Partial<Payer> {
  at: Date;
  requestId: string;
  purpose: string;
  model: string;
  inputTokens: number;
  outputTokens: number;
  /** The server gave no count. */
  estimated: boolean;
}

export const modelUsage = defineCollection<Usage>("modelUsage", [{ key: { personId: 1, at: 1 } }]);

/** What people who have since been forgotten spent today. `payers` are hashes that hold for that day only. */
const carriedTokens = defineCollection<{ _id: string; payers: string[]; tokens: number; expiresAt: Date }>(
  "carriedTokens",
  [EXPIRY_INDEX, { key: { payers: 1 } }],
);

const startOfDay = (now: number): number => now - (now % DAY_MS);
const payerHash = (personId: string, dayStart: number): string => fingerprint("payer", personId, dayStart);

async function spentSince(db: Db, personIds: string[], dayStart: number) {
  const [spent] = await modelUsage(db)
    .aggregate<{ tokens: number; latest: Date }>([
      { $match: { personId: { $in: personIds }, at: { $gte: new Date(dayStart) } } },
      { $group: { _id: null, tokens: { $sum: { $add: ["$inputTokens", "$outputTokens"] } }, latest: { $max: "$at" } } },
    ])
    .toArray();
  return spent;
}

/** Erases a person's usage but for today's total, or else being forgotten would refill the budget. */
export async function forgetUsage(db: Db, personIds: string[]): Promise<void> {
  const dayStart = startOfDay(Date.now());
  const spent = await spentSince(db, personIds, dayStart);
  if (spent) {
    const payers = personIds.map((personId) => payerHash(personId, dayStart));
    const total = { payers, tokens: spent.tokens, expiresAt: new Date(dayStart + DAY_MS) };
    await insertOnce(carriedTokens(db).insertOne({ _id: fingerprint(payers, spent.latest.getTime()), ...total }));
  }
  await modelUsage(db).deleteMany({ personId: { $in: personIds } });
}

/** Throws if `tokens` more would take the person past the day's limit. */
export async function checkBudget(db: Db, personId: string, tokens: number, limit: number): Promise<void> {
  const now = Date.now();
  const dayStart = startOfDay(now);
  const [spent, carried] = await Promise.all([
    spentSince(db, [personId], dayStart),
    carriedTokens(db)
      .find({ payers: payerHash(personId, dayStart) })
      .toArray(),
  ]);
  if (carried.reduce((sum, row) => sum + row.tokens, spent?.tokens ?? 0) + tokens <= limit) return;
  const retryAfterMs = dayStart + DAY_MS - now;
  const wording = modelWords.budgetExceeded(limit, Math.ceil(retryAfterMs / HOUR_MS));
  throw new CarrelError("budget_exceeded", wording, { retryAfterMs });
}
