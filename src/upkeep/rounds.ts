import type { Db } from "mongodb";
import { defineCollection } from "../storage/collections.ts";

export const HOUR_MS = 3_600_000;

type Chore = "backup" | "clean-up";

/** When each chore was last done. */
const rounds = defineCollection<{ _id: Chore; doneAt: Date }>("upkeep");

export const lastDone = async (db: Db, chore: Chore): Promise<Date | undefined> =>
  (await rounds(db).findOne({ _id: chore }))?.doneAt;

export async function recordDone(db: Db, chore: Chore, doneAt: Date): Promise<void> {
  await rounds(db).updateOne({ _id: chore }, { $set: { doneAt } }, { upsert: true });
}

/** Periods count from midnight UTC, 1970, so every worker agrees on them and a late run does not shift the next. */
export const periodOf = (time: Date, hours: number): number => Math.floor(time.getTime() / (hours * HOUR_MS));
