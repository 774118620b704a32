import type { Db } from "mongodb";
import { people } from "../library/people.ts";
import type { Settings } from "../settings/settings.ts";
import { budgetOf } from "./budgets.ts";
import { linkedTallies, periodOf, type Span, type Spender, type Totals, tallies, tallyId, totalOf } from "./tallies.ts";
import { modelUsage } from "./usage.ts";

const MOST_LISTED = 5;
/** Bounds the look back, however much a person has spent. */
const LATEST_CALLS = 5000;

/** Totals as people and programs are shown them. */
export type Spent = ReturnType<typeof shown>;

function shown({ calls, tokens, outputTokens, cost, unpriced }: Totals) {
  const rounded = Number(cost.toFixed(8));
  return { calls, tokens, inputTokens: tokens - outputTokens, outputTokens, cost: rounded, unpricedModels: unpriced };
}

/** What one spender, who may have had several ids, has spent today and this month, and may spend. */
export async function spentBy(db: Db, settings: Settings, spenders: [Spender, ...Spender[]]) {
  const now = new Date();
  const over = async (span: Span): Promise<Spent> => {
    const ids = spenders.map((spender) => tallyId(spender, span, now));
    return shown(totalOf(await linkedTallies(db, ids)));
  };
  const [day, month] = await Promise.all([over("day"), over("month")]);
  const [{ scope }] = spenders;
  return { scope, currency: settings.CARREL_CURRENCY, day, month, budget: budgetOf(settings, scope) };
}

export async function latestRequests(db: Db, personIds: string[]): Promise<({ id: string; at: Date } & Spent)[]> {
  const $group = {
    _id: { $ifNull: ["$traceId", "$requestId"] },
    at: { $max: "$at" },
    calls: { $sum: 1 },
    tokens: { $sum: { $add: ["$inputTokens", "$outputTokens"] } },
    outputTokens: { $sum: "$outputTokens" },
    cost: { $sum: "$cost" },
    unpriced: { $addToSet: { $cond: [{ $isNumber: "$cost" }, "$$REMOVE", "$model"] } },
  };
  const latest = [{ $match: { personId: { $in: personIds } } }, { $sort: { at: -1 } }, { $limit: LATEST_CALLS }];
  const rows = await modelUsage(db)
    .aggregate<Totals & { _id: string; at: Date }>([
      ...latest,
      { $group },
      { $sort: { at: -1 } },
      { $limit: MOST_LISTED },
    ])
    .toArray();
  return rows.map((row) => ({ id: row._id, at: row.at, ...shown(row) }));
}

function topTallies(db: Db, scope: Spender["scope"]) {
  const filter = { period: periodOf("month", new Date()), scope, who: { $exists: true } };
  return tallies(db).find(filter).sort({ tokens: -1 }).limit(MOST_LISTED).toArray();
}

export async function topChannels(db: Db): Promise<({ channel: string } & Spent)[]> {
  return (await topTallies(db, "channel")).map((row) => ({ channel: row.who ?? "", ...shown(totalOf([row])) }));
}

export async function topPeople(db: Db): Promise<({ name?: string; accounts: string[] } & Spent)[]> {
  const $in = (await topTallies(db, "person")).flatMap(({ who }) => who ?? []);
  const found = await people(db)
    .find({ $or: [{ _id: { $in } }, { formerIds: { $in } }] })
    .toArray();
  const listed = found.map(async ({ _id, formerIds = [], name, accounts }) => {
    const ids = [_id, ...formerIds].map((who) => tallyId({ scope: "person", who }, "month", new Date()));
    return { name, accounts, ...shown(totalOf(await linkedTallies(db, ids))) };
  });
  return (await Promise.all(listed)).sort((a, b) => b.tokens - a.tokens);
}
