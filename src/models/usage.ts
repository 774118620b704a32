import type { Db } from "mongodb";
import { DAY_MS, defineCollection, EXPIRY_INDEX, inDays } from "../storage/collections.ts";
import type { Tokens } from "./prices.ts";
import { linkedTallies, newTally, type Spender, tallies, tallyId, totalOf } from "./tallies.ts";

const KEPT_DAYS = 90;

/** Whose budget a call draws on, and where they asked. */
export interface Payer {
  personId: string;
  channel?: string;
}

/** One call to a model. */
export interface Usage extends Partial<Payer>, Tokens {
  at: Date;
  /** The id under which its reply is kept, which a retry or a long run shares with the request that began it. */
  requestId: string;
  /** The request that was being served, as `carrel trace` knows it. */
  traceId?: string;
  purpose: string;
  model: string;
  /** The server gave no count. */
  estimated: boolean;
  /** Absent when the model had no price. */
  cost?: number;
  expiresAt?: Date;
}

export const modelUsage = defineCollection<Usage>("modelUsage", [{ key: { personId: 1, at: 1 } }, EXPIRY_INDEX]);
export const usageExpiry = (): Date => inDays(KEPT_DAYS);

async function tokensSince(db: Db, personIds: string[], since: Date): Promise<number> {
  const [spent] = await modelUsage(db)
    .aggregate<{ tokens: number }>([
      { $match: { personId: { $in: personIds }, at: { $gte: since } } },
      { $group: { _id: null, tokens: { $sum: { $add: ["$inputTokens", "$outputTokens"] } } } },
    ])
    .toArray();
  return spent?.tokens ?? 0;
}

/** Erases a person's usage but for today's totals, which lose their name, or else being forgotten would refill a budget. */
export async function forgetUsage(db: Db, personIds: string[]): Promise<void> {
  const now = new Date();
  const spenders = personIds.map((who): Spender => ({ scope: "person", who }));
  const ids = spenders.map((spender) => tallyId(spender, "day", now));
  const today = await linkedTallies(db, ids);
  const recorded = await tokensSince(db, personIds, new Date(now.getTime() - (now.getTime() % DAY_MS)));
  // A process that died while it settled, or one of an earlier release, recorded its call in no tally.
  const untallied = Math.max(0, recorded - totalOf(today).tokens);
  const also = [...new Set([...ids, ...today.map(({ _id }) => _id)])];
  for (const [index, spender] of (today.length > 0 || untallied > 0 ? spenders : []).entries()) {
    const $inc = { tokens: index === 0 ? untallied : 0 };
    const update = {
      $inc,
      $set: { also },
      $unset: { who: true as const },
      $setOnInsert: newTally(spender, "day", now),
    };
    await tallies(db).updateOne({ _id: tallyId(spender, "day", now) }, update, { upsert: true });
  }
  await tallies(db).deleteMany({ who: { $in: personIds } });
  await modelUsage(db).deleteMany({ personId: { $in: personIds } });
}
