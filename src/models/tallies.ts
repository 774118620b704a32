import type { Db } from "mongodb";
import { defineCollection, EXPIRY_INDEX, inDays } from "../storage/collections.ts";
import { fingerprint } from "../storage/keys.ts";

export type Spender = { scope: "person" | "channel"; who: string } | { scope: "installation"; who?: undefined };
export type Span = "day" | "month";

export const INSTALLATION: Spender = { scope: "installation" };
const KEPT_DAYS = { day: 2, month: 400 };

export interface Amount {
  tokens: number;
  cost: number;
}

/** The most that a call under way can spend. It lapses unless its process renews it. */
export interface Hold extends Amount {
  id: string;
  until: Date;
}

export interface Totals extends Amount {
  calls: number;
  outputTokens: number;
  /** The models that had no price, whose tokens `cost` leaves out. */
  unpriced: string[];
}

/** What one spender has spent in one day or month, so that a budget is checked by key and never by a scan. */
export interface Tally extends Partial<Totals> {
  _id: string;
  scope: Spender["scope"];
  period: string;
  /** Taken off when the person is forgotten. */
  who?: string;
  holds?: Hold[];
  /** The tallies of the same person's other accounts, which only this remembers once they are forgotten. */
  also?: string[];
  expiresAt: Date;
}

export const tallies = defineCollection<Tally>("usageTallies", [
  EXPIRY_INDEX,
  { key: { who: 1 }, sparse: true },
  { key: { period: 1, scope: 1, tokens: -1 } },
]);

/** "2026-03-09" or "2026-03", in UTC. */
export const periodOf = (span: Span, at: Date): string => at.toISOString().slice(0, span === "day" ? 10 : 7);

export const tallyId = ({ scope, who }: Spender, span: Span, at: Date): string =>
  fingerprint("tally", scope, who, periodOf(span, at));

export const newTally = ({ scope }: Spender, span: Span, at: Date) => ({
  scope,
  period: periodOf(span, at),
  expiresAt: inDays(KEPT_DAYS[span]),
});

/** These tallies and all that they point to, but for those `known` already. */
export async function linkedTallies(db: Db, ids: string[], known: string[] = []): Promise<Tally[]> {
  const wanted = [...new Set(ids)].filter((id) => !known.includes(id));
  if (wanted.length === 0) return [];
  const found = await tallies(db)
    .find({ _id: { $in: wanted } })
    .toArray();
  const further = found.flatMap(({ also = [] }) => also);
  return [...found, ...(await linkedTallies(db, further, [...known, ...wanted]))];
}

export function totalOf(rows: Partial<Totals>[]): Totals {
  const sum = (field: Exclude<keyof Totals, "unpriced">) => rows.reduce((all, row) => all + (row[field] ?? 0), 0);
  const unpriced = [...new Set(rows.flatMap((row) => row.unpriced ?? []))];
  return { calls: sum("calls"), tokens: sum("tokens"), outputTokens: sum("outputTokens"), cost: sum("cost"), unpriced };
}
