import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "mongodb";

const PING_WITHIN_MS = 2000;

/** Nothing if `work` fails or is late. The driver's own `timeoutMS` does not end its search for a server that is down. */
export async function ifInTime<Result>(work: Promise<Result>, limitMs: number): Promise<Result | undefined> {
  const timer = new AbortController();
  return Promise.race([work, sleep(limitMs, undefined, timer)])
    .catch(() => undefined)
    .finally(() => timer.abort());
}

export async function databaseAnswers(db: Db): Promise<boolean> {
  return (await ifInTime(db.command({ ping: 1 }), PING_WITHIN_MS)) !== undefined;
}
