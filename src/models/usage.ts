import type { Db } from "mongodb";
import { CarrelError } from "../errors.ts";
import { DAY_MS, defineCollection } from "../storage/collections.ts";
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

/** Throws if `tokens` more would take the person past the day's limit. */
export async function checkBudget(db: Db, personId: string, tokens: number, limit: number): Promise<void> {
  const now = Date.now();
  const dayStart = now - (now % DAY_MS);
  const [spent] = await modelUsage(db)
    .aggregate<{ tokens: number }>([
      { $match: { personId, at: { $gte: new Date(dayStart) } } },
      { $group: { _id: null, tokens: { $sum: { $add: ["$inputTokens", "$outputTokens"] } } } },
    ])
    .toArray();
  if ((spent?.tokens ?? 0) + tokens <= limit) return;
  const retryAfterMs = dayStart + DAY_MS - now;
  const wording = modelWords.budgetExceeded(limit, Math.ceil(retryAfterMs / HOUR_MS));
  throw new CarrelError("budget_exceeded", wording, { retryAfterMs });
}
