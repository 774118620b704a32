import type { Db } from "mongodb";
import type { Remaining } from "../../ranking/remaining.ts";
import { Screener } from "../../ranking/screener.ts";
import { fingerprint } from "../../storage/keys.ts";
import { type Row, type Run, rows } from "./store.ts";
import { type Tally, tally, verdictOf } from "./verdicts.ts";

type Standing = Pick<Row, "number" | "state" | "votes" | "entry">;

export interface Outlook {
  /** Numbers in the index, in the order in which to offer them. */
  offers: number[];
  counts: Tally;
  remaining: Remaining | undefined;
}

const MOST_KEPT = 4;
const screeners = new Map<string, Screener>();

/** Making one reads every record, so the latest few are kept between votes. They hold weights, and no text. */
async function screenerOf(db: Db, run: Run, all: Standing[]): Promise<Screener> {
  const numbers = all.map(({ number }) => number);
  const key = fingerprint(run._id, numbers, all.filter(({ state }) => state === "waiting").length);
  let screener = screeners.get(key);
  if (!screener) {
    const stored = await rows(db)
      .find({ runId: run._id })
      .project<Pick<Row, "number" | "title" | "abstract">>({ number: 1, title: 1, abstract: 1 })
      .toArray();
    const byNumber = new Map(stored.map((record) => [record.number, record]));
    const records = numbers.map((number) => byNumber.get(number) ?? { title: "", abstract: "" });
    screener = await Screener.of(records, run.criteria);
  }
  screeners.delete(key);
  screeners.set(key, screener);
  for (const old of [...screeners.keys()].slice(0, -MOST_KEPT)) screeners.delete(old);
  return screener;
}

/** What one person should judge next: the unsure, then the unjudged, then a second look at what the model excluded. */
export async function outlookFor(db: Db, run: Run, personId: string): Promise<Outlook> {
  const all = await rows(db)
    .find({ runId: run._id })
    .sort({ number: 1 })
    .project<Standing>({ number: 1, state: 1, votes: 1, "entry.verdict": 1 })
    .toArray();
  const screener = await screenerOf(db, run, all);
  const decided = new Map<number, boolean>();
  for (const [at, row] of all.entries()) {
    const verdict = verdictOf(row);
    if (verdict && verdict !== "unsure") decided.set(at, verdict === "include");
  }
  const ranked = (verdicts: Map<number, boolean>): Standing[] =>
    screener
      .next(verdicts)
      .flatMap((at) => all[at] ?? [])
      .filter(({ votes }) => !votes.some((vote) => vote.personId === personId));
  const open = ranked(decided).sort((a, b) => Number(verdictOf(b) === "unsure") - Number(verdictOf(a) === "unsure"));
  const confirmed = () => new Map([...decided].filter(([at, isRelevant]) => isRelevant || all[at]?.votes.length));
  return {
    offers: (open.length > 0 ? open : ranked(confirmed())).map(({ number }) => number),
    counts: tally(all),
    remaining: screener.remaining(decided),
  };
}
