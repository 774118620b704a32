import type { MongoBackend } from "@agendajs/mongo-backend";
import type { Db } from "mongodb";
import { jobRows } from "./job.ts";

/**
 * At each poll Agenda tries to lock a job of every name, which for an idle server is dozens of writes that match
 * nothing. Tries made together now share one read, and only the names that have work go on.
 */
export function sharePoll(db: Db, { repository }: MongoBackend): void {
  const lockNext = repository.getNextJobToRun.bind(repository);
  let batch: { names: string[]; due: Promise<string[]> } | undefined;

  async function namesDue(names: string[], nextScanAt: Date, lockDeadline: Date): Promise<string[]> {
    await new Promise(setImmediate);
    batch = undefined;
    if (names.length === 1) return names;
    const $or = [{ nextRunAt: { $lte: nextScanAt } }, { lockedAt: { $lte: lockDeadline } }];
    return jobRows(db).distinct("name", { name: { $in: names }, $or });
  }

  repository.getNextJobToRun = async (name, nextScanAt, lockDeadline, ...rest) => {
    const names = batch?.names ?? [];
    names.push(name);
    batch ??= { names, due: namesDue(names, nextScanAt, lockDeadline) };
    return (await batch.due).includes(name) ? lockNext(name, nextScanAt, lockDeadline, ...rest) : undefined;
  };
}
