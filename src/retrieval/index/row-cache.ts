import type { Collection, Db, Filter } from "mongodb";
import pLimit from "p-limit";
import type { FileRow } from "./rows.ts";

const FILES_A_BATCH = 250;
/** A write is dated a moment before it can be read, so each look for changes overlaps the last. */
const OVERLAP_MS = 10_000;
/** What was used this lately is not pushed out, or a scope larger than the cache would keep nothing. */
const IN_USE_MS = 30_000;
const ENTRY_BYTES = 800;

export interface Loaded<Value> {
  stamp: string;
  bytes: number;
  value: Value;
}

export interface CacheOptions<Value> {
  collection: string;
  mostBytes: number;
  load(fileIds: string[]): Promise<Map<string, Loaded<Value>>>;
}

/** An entry without a value records that the file has no row. */
type Entry<Value> = Partial<Loaded<Value>> & { bytes: number; usedAt: number };

/** Rows by file, within a bound on memory. It grants nothing: callers name files that their scope holds. */
export class RowCache<Value> {
  readonly #rows: Collection<FileRow>;
  readonly #options: CacheOptions<Value>;
  readonly #entries = new Map<string, Entry<Value>>();
  /** A load that overlapped a look for changes could keep a row which that look had meant to drop. */
  readonly #inTurn = pLimit(1);
  #bytes = 0;
  #seenUpTo: number | undefined;

  constructor(db: Db, options: CacheOptions<Value>) {
    this.#rows = db.collection<FileRow>(options.collection);
    this.#options = options;
  }

  drop(fileId: string): void {
    this.#bytes -= this.#entries.get(fileId)?.bytes ?? 0;
    this.#entries.delete(fileId);
  }

  /** Drops what any process has changed since the last call. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      const since = this.#seenUpTo;
      const filter: Filter<FileRow> = since === undefined ? {} : { changedAt: { $gte: new Date(since - OVERLAP_MS) } };
      const options = { projection: { stamp: 1, changedAt: 1 }, limit: since === undefined ? 1 : 0 };
      const changed = await this.#rows.find(filter, options).sort({ changedAt: -1 }).toArray();
      for (const { _id, stamp } of changed) if (this.#entries.get(_id)?.stamp !== stamp) this.drop(_id);
      this.#seenUpTo = changed[0]?.changedAt.getTime() ?? since ?? 0;
    });
  }

  /** Visits the files that have a row, and returns the others. What does not fit is read again each time. */
  async forEach(fileIds: string[], visit: (value: Value, fileId: string) => void): Promise<string[]> {
    const absent: string[] = [];
    const usedAt = Date.now();
    const isKept = (fileId: string, entry = this.#entries.get(fileId)): boolean => {
      if (!entry) return false;
      entry.usedAt = usedAt;
      if (entry.value === undefined) absent.push(fileId);
      else visit(entry.value, fileId);
      return true;
    };
    const unknown = fileIds.filter((fileId) => !isKept(fileId));
    for (let start = 0; start < unknown.length; start += FILES_A_BATCH) {
      await this.#inTurn(async () => {
        const wanted = unknown.slice(start, start + FILES_A_BATCH).filter((fileId) => !isKept(fileId));
        if (wanted.length === 0) return;
        const loaded = await this.#options.load(wanted);
        const entries = wanted.map((fileId) => {
          const row = loaded.get(fileId);
          return [fileId, { ...row, bytes: (row?.bytes ?? 0) + ENTRY_BYTES, usedAt }] as const;
        });
        this.#admit(entries);
        for (const [fileId, entry] of entries) isKept(fileId, entry);
      });
    }
    return absent;
  }

  #admit(entries: (readonly [string, Entry<Value>])[]): void {
    const { mostBytes } = this.#options;
    const room = mostBytes - entries.reduce((sum, [, { bytes }]) => sum + bytes, 0);
    const idleSince = Date.now() - IN_USE_MS;
    for (const [fileId, { usedAt }] of this.#entries) {
      if (this.#bytes <= room) break;
      if (usedAt < idleSince) this.drop(fileId);
    }
    for (const [fileId, entry] of entries) {
      if (this.#bytes + entry.bytes > mostBytes) continue;
      this.#entries.set(fileId, entry);
      this.#bytes += entry.bytes;
    }
  }
}

const caches = new WeakMap<Db, Map<string, RowCache<unknown>>>();

/** The process's one cache of this name. A name always goes with the same options. */
export function rowCache<Value>(db: Db, name: string, options: CacheOptions<Value>): RowCache<Value> {
  const own = caches.get(db) ?? new Map<string, RowCache<unknown>>();
  const cache = own.get(name) ?? new RowCache(db, options);
  caches.set(db, own.set(name, cache));
  return cache as RowCache<Value>;
}

export function dropFromCaches(db: Db, fileId: string): void {
  for (const cache of caches.get(db)?.values() ?? []) cache.drop(fileId);
}
