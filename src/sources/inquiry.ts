import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "mongodb";
import type { Logger } from "pino";
import { CarrelError } from "../errors.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../storage/collections.ts";
import { fingerprint } from "../storage/keys.ts";
import { sourceWords } from "../wording/sources.ts";
import type { Catalogue } from "./catalogue.ts";
import type { PaperRecord } from "./record.ts";

type Method = "byDoi" | "byTitle" | "byArxivId";

interface Answer {
  catalogue: Catalogue;
  /** Missing while the catalogue has not answered, and when it is down. */
  records?: PaperRecord[];
}

/** One question, put to several catalogues at once. */
export interface Inquiry {
  /** In the order of the catalogues, and filled as they answer. */
  answers: Answer[];
  records(): PaperRecord[];
  /** Waits for all of them; but once a record is `enough`, for the slow ones only a moment more. */
  wait(enough?: (record: PaperRecord) => boolean): Promise<void>;
}

export type Ask = (catalogues: Catalogue[], method: Method, query: string, signal: AbortSignal) => Inquiry;

const KEPT_DAYS = 1;
const STRAGGLER_MS = 1000;

/** Public metadata, by catalogue and question. Outages and misses are not kept. */
const cache = defineCollection<{ _id: string; records: PaperRecord[]; expiresAt: Date }>("sourceAnswers", [
  EXPIRY_INDEX,
]);

/** Waits for `work`, but no longer than `limitMs`. */
export async function waitAtMost(work: Promise<unknown>, limitMs: number): Promise<void> {
  const timer = new AbortController();
  await Promise.race([work, sleep(limitMs, undefined, timer)]).finally(() => timer.abort());
}

/** The error for a search that found too little while some catalogues were down; nothing if all answered. */
export function incomplete(paper: string, answers: Answer[]): CarrelError | undefined {
  const down = answers.filter(({ records }) => !records).map(({ catalogue }) => catalogue.name);
  if (down.length === 0) return undefined;
  return new CarrelError("source_unavailable", sourceWords.lookupsDown(paper, down), { temporary: true });
}

export function createAsk(db: Db, log: Logger): Ask {
  async function lookUp(catalogue: Catalogue, method: Method, query: string, signal: AbortSignal) {
    const _id = fingerprint(catalogue.name, method, query.toLowerCase());
    const kept = await cache(db).findOne({ _id, expiresAt: { $gt: new Date() } });
    if (kept) return kept.records;
    const records = (await catalogue[method]?.(query, signal)) ?? [];
    if (records.length > 0) {
      const row = { records, expiresAt: inDays(KEPT_DAYS) };
      await cache(db).replaceOne({ _id }, row, { upsert: true, ignoreUndefined: true });
    }
    return records;
  }

  return (catalogues, method, query, signal) => {
    const answers: Answer[] = catalogues.filter((catalogue) => catalogue[method]).map((catalogue) => ({ catalogue }));
    const pending = answers.map(async (answer) => {
      try {
        answer.records = await lookUp(answer.catalogue, method, query, signal);
      } catch (error) {
        if (!signal.aborted) log.warn({ err: error, service: answer.catalogue.name }, "A paper lookup failed");
      }
      return answer.records ?? [];
    });
    const all = Promise.all(pending);
    return {
      answers,
      records: () => answers.flatMap(({ records }) => records ?? []),
      async wait(enough = () => false) {
        await Promise.race([all, ...pending.map(async (records) => (await records).some(enough) || all)]);
        await waitAtMost(all, STRAGGLER_MS);
        signal.throwIfAborted();
      },
    };
  };
}
