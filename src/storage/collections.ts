import type { Collection, Db, Document, IndexDescription } from "mongodb";
import { fingerprint } from "./keys.ts";

const declared = new Map<string, IndexDescription[]>();

/**
 * Declares a collection beside the feature that owns it, and returns its typed accessor. Indexes are made when the
 * database opens, so the declaring module must be imported by then, not on demand.
 */
export function defineCollection<Row extends Document>(
  name: string,
  indexes: IndexDescription[] = [],
): (db: Db) => Collection<Row> {
  declared.set(name, indexes);
  return (db) => db.collection<Row>(name);
}

/** Removes a row once the date in its `expiresAt` has passed. */
export const EXPIRY_INDEX: IndexDescription = { key: { expiresAt: 1 }, expireAfterSeconds: 0 };

/**
 * For bookkeeping that is safe to lose in a failover, as the work is then only done again. It waits for neither the
 * journal nor other members, and the next ordinary write makes it as durable as that one.
 */
export const UNCONFIRMED = { writeConcern: { w: 1 } };

/** Matches the strings that begin so, as a range that an index can serve. */
export const startingWith = (prefix: string) => ({ $gte: prefix, $lt: `${prefix}\uffff` });

export const DAY_MS = 86_400_000;
export const inDays = (days: number): Date => new Date(Date.now() + days * DAY_MS);

/** Makes the declared indexes that this database lacks. A start with nothing to do costs one query. */
export async function ensureIndexes(db: Db): Promise<void> {
  const made = db.collection<{ _id: string; fingerprint: string }>("indexVersions");
  const known = new Map((await made.find().toArray()).map((row) => [row._id, row.fingerprint]));
  await Promise.all(
    [...declared].map(async ([name, indexes]) => {
      const wanted = fingerprint(indexes);
      if (indexes.length === 0 || known.get(name) === wanted) return;
      await db.collection(name).createIndexes(indexes);
      await made.updateOne({ _id: name }, { $set: { fingerprint: wanted } }, { upsert: true });
    }),
  );
}

export function isDuplicateKey(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === 11000;
}

/** Inserts a row unless its key is taken, and says whether it did. */
export async function insertOnce(insertion: Promise<unknown>): Promise<boolean> {
  try {
    await insertion;
    return true;
  } catch (error) {
    if (isDuplicateKey(error)) return false;
    throw error;
  }
}
