import type { Entry, Row, Verdict } from "./store.ts";

type Judged = Pick<Row, "votes"> & { entry?: Pick<Entry, "verdict"> | undefined };

/** People override the model. Among people the majority holds, and a tie is unsure. */
export function verdictOf({ votes, entry }: Judged): Verdict | undefined {
  if (votes.length === 0) return entry?.verdict;
  const lead = votes.reduce((sum, { verdict }) => sum + { include: 1, exclude: -1, unsure: 0 }[verdict], 0);
  return lead > 0 ? "include" : lead < 0 ? "exclude" : "unsure";
}

export const isIncluded = (row: Judged): boolean => verdictOf(row) === "include";

export type Tally = Record<"articles" | Verdict | "unscreened" | "failed", number>;

export function tally(all: (Judged & Pick<Row, "state">)[]): Tally {
  const counts = { articles: all.length, include: 0, exclude: 0, unsure: 0, unscreened: 0, failed: 0 };
  for (const row of all) counts[verdictOf(row) ?? (row.state === "failed" ? "failed" : "unscreened")]++;
  return counts;
}

const LAST = Number.MAX_SAFE_INTEGER;

/** The undated come last. */
export const inTimeOrder = <Dated extends Pick<Row, "dating" | "number">>(all: Dated[]): Dated[] =>
  all.toSorted((a, b) => (a.dating?.year ?? LAST) - (b.dating?.year ?? LAST) || a.number - b.number);

export function yearsOf(all: Pick<Row, "dating">[]): [number, number] | undefined {
  const years = all.flatMap(({ dating }) => dating?.year ?? []).sort((a, b) => a - b);
  const [first, last] = [years[0], years.at(-1)];
  return first && last ? [first, last] : undefined;
}

export const spanOf = ([first, last]: [number, number]): string => (first === last ? `${first}` : `${first}–${last}`);
