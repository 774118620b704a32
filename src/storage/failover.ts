import { setTimeout as sleep } from "node:timers/promises";
import { MongoServerSelectionError } from "mongodb";
import { isPassingTrouble } from "./job.ts";

const MOST_TRIES = 5;
const PAUSE_MS = 500;

/** Repeats database work that a change of primary cut short, where no queue will. It must bear running again. */
export async function throughFailover<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      // The driver has already waited long for a server before it says that it found none.
      if (tries === MOST_TRIES || !isPassingTrouble(error) || error instanceof MongoServerSelectionError) throw error;
      await sleep(PAUSE_MS);
    }
  }
}
