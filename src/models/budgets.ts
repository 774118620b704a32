import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "mongodb";
import type { Logger } from "pino";
import { CarrelError } from "../errors.ts";
import { currentPerson } from "../library/people.ts";
import type { Settings } from "../settings/settings.ts";
import { DAY_MS } from "../storage/collections.ts";
import { randomId } from "../storage/keys.ts";
import { budgetWords } from "../wording/usage.ts";
import { costOf, type Tokens } from "./prices.ts";
import {
  type Amount,
  type Hold,
  INSTALLATION,
  linkedTallies,
  newTally,
  type Span,
  type Spender,
  type Tally,
  tallies,
  tallyId,
  totalOf,
} from "./tallies.ts";
import { modelUsage, type Payer, type Usage, usageExpiry } from "./usage.ts";

const HOUR_MS = 3_600_000;
const LOOK_AGAIN_MS = 250;
const NEARLY_SPENT = 0.8;
const UNITS = ["tokens", "cost"] as const;

const LIMITS = {
  person: { span: "day", tokens: "CARREL_DAILY_TOKENS", cost: "CARREL_DAILY_COST" },
  channel: { span: "day", tokens: "CARREL_CHANNEL_DAILY_TOKENS", cost: "CARREL_CHANNEL_DAILY_COST" },
  installation: { span: "month", tokens: "CARREL_MONTHLY_TOKENS", cost: "CARREL_MONTHLY_COST" },
} as const;

export function budgetOf(settings: Settings, scope: Spender["scope"]): { span: Span } & Partial<Amount> {
  const { span, tokens, cost } = LIMITS[scope];
  return { span, tokens: settings[tokens], cost: settings[cost] };
}

export interface Purse {
  db: Db;
  settings: Settings;
  log: Pick<Logger, "warn">;
}

export interface Reservation {
  /** Records what the call used, and frees the rest. Returns the cost, if the model has a price. */
  settle(used: Omit<Usage, keyof Payer | "at" | "model" | "cost" | "expiresAt">): Promise<number | undefined>;
  /** Frees all of it, for a call that cost nothing. */
  release(): Promise<void>;
}

function refusal(settings: Settings, scope: Spender["scope"], unit: keyof Amount): CarrelError {
  const setting = LIMITS[scope][unit];
  const limit = budgetWords.amount(unit, settings[setting] ?? 0, settings.CARREL_CURRENCY);
  // It has no time to retry at, since an operator may raise the cap long before the month ends.
  if (scope === "installation") return new CarrelError("budget_monthly_cap", budgetWords.monthlyCap(limit, setting));
  const retryAfterMs = DAY_MS - (Date.now() % DAY_MS);
  const wording = budgetWords.dailyBudget(scope, limit, Math.ceil(retryAfterMs / HOUR_MS));
  return new CarrelError("budget_exceeded", wording, { retryAfterMs });
}

/** A spender, with the ids under which the same person spent before their accounts were linked. */
type Account = Spender & { formerIds?: string[] };

async function accountsOf(db: Db, payer: Payer | undefined): Promise<Account[]> {
  if (!payer) return [INSTALLATION];
  const person = await currentPerson(db, payer.personId);
  const own: Account = { scope: "person", who: person?._id ?? payer.personId, formerIds: person?.formerIds };
  return payer.channel ? [own, { scope: "channel", who: payer.channel }, INSTALLATION] : [own, INSTALLATION];
}

/** Adds the hold, and says whether it fits beside the calls that came first. Throws if it could not fit even alone. */
async function placeHold({ db, settings, log }: Purse, account: Account, hold: Hold, at: Date): Promise<boolean> {
  const { scope, formerIds = [] } = account;
  const budget = budgetOf(settings, scope);
  const _id = tallyId(account, budget.span, at);
  const update = { $push: { holds: hold }, $setOnInsert: newTally(account, budget.span, at) };
  const own = (await tallies(db).findOneAndUpdate({ _id }, update, { upsert: true, returnDocument: "after" })) as Tally;
  const former = formerIds.map((who) => tallyId({ scope: "person", who }, budget.span, at));
  const rows = [own, ...(await linkedTallies(db, [...former, ...(own.also ?? [])], [_id]))];
  const spent = totalOf(rows);
  const held = totalOf(rows.flatMap(({ holds = [] }) => holds).filter(({ until }) => until > at));
  const limited = UNITS.flatMap((unit) => (budget[unit] === undefined ? [] : { unit, limit: budget[unit] }));
  for (const { unit, limit } of limited) {
    if (spent[unit] + hold[unit] > limit) throw refusal(settings, scope, unit);
    if (scope === "installation" && spent[unit] >= NEARLY_SPENT * limit)
      log.warn({ nearing: LIMITS[scope][unit], spent: spent[unit], limit }, "the monthly cap is nearly spent");
  }
  return limited.every(({ unit, limit }) => spent[unit] + held[unit] <= limit);
}

function tallyUpdates(accounts: Account[], at: Date, holdId: string, usage: Usage) {
  const { inputTokens, outputTokens, cost, model } = usage;
  const change = {
    $inc: { calls: 1, tokens: inputTokens + outputTokens, outputTokens, cost: cost ?? 0 },
    $pull: { holds: { $or: [{ id: holdId }, { until: { $lt: new Date() } }] } },
    ...(cost === undefined && { $addToSet: { unpriced: model } }),
  };
  return accounts.flatMap((account) =>
    (["day", "month"] as const).map((span) => ({
      updateOne: {
        filter: { _id: tallyId(account, span, at) },
        update: {
          ...change,
          $setOnInsert: newTally(account, span, at),
          ...(account.who && { $set: { who: account.who } }),
        },
        upsert: true,
      },
    })),
  );
}

/**
 * Sets aside the most that a call can spend, in every budget that it draws on, so that calls in parallel cannot pass
 * one together, in whichever process they run. A call that only other calls' reserves keep out waits for them to end.
 */
export async function reserve(
  purse: Purse,
  { payer, model, most, signal }: { payer?: Payer; model: string; most: Tokens; signal?: AbortSignal },
): Promise<Reservation> {
  const { db, settings } = purse;
  const accounts = await accountsOf(db, payer);
  const budgeted = accounts.filter(({ scope }) => UNITS.some((unit) => budgetOf(settings, scope)[unit] !== undefined));
  const cost = costOf(settings, model, most);
  const inMoney = budgeted.find(({ scope }) => budgetOf(settings, scope).cost !== undefined);
  if (inMoney && cost === undefined)
    throw new CarrelError("budget_price_unknown", budgetWords.priceUnknown(model, LIMITS[inMoney.scope].cost));

  const hold = { id: randomId(), tokens: most.inputTokens + most.outputTokens, cost: cost ?? 0 };
  const until = () => new Date(Date.now() + 2 * settings.CARREL_LEASE_MS);
  let at = new Date();
  const holding = () => ({
    _id: { $in: budgeted.map((account) => tallyId(account, LIMITS[account.scope].span, at)) },
    "holds.id": hold.id,
  });
  // A hold that cannot be taken back lapses.
  const free = () =>
    tallies(db)
      .updateMany(holding(), { $pull: { holds: { id: hold.id } } })
      .catch(() => {});
  async function tryToHold(): Promise<boolean> {
    let fits = false;
    at = new Date();
    try {
      for (const account of budgeted)
        if (!(await placeHold(purse, account, { ...hold, until: until() }, at))) return false;
      fits = true;
      return true;
    } finally {
      if (!fits) await free();
    }
  }
  while (!(await tryToHold())) await sleep(LOOK_AGAIN_MS * (0.5 + Math.random()), undefined, { signal });

  const renew = () =>
    tallies(db)
      .updateMany(holding(), { $set: { "holds.$.until": until() } })
      .catch(() => {});
  const renewing = setInterval(renew, settings.CARREL_LEASE_MS / 2).unref();
  return {
    async release() {
      clearInterval(renewing);
      await free();
    },
    async settle(used) {
      clearInterval(renewing);
      const usage = { ...used, ...payer, model, cost: costOf(settings, model, used), at, expiresAt: usageExpiry() };
      await Promise.all([
        tallies(db).bulkWrite(tallyUpdates(accounts, at, hold.id, usage)),
        modelUsage(db).insertOne(usage),
      ]);
      return usage.cost;
    },
  };
}
