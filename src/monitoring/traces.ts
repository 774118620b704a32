import { hostname } from "node:os";
import { type Db, MongoBulkWriteError, ObjectId } from "mongodb";
import type { Logger } from "pino";
import { defineCollection, EXPIRY_INDEX, isDuplicateKey } from "../storage/collections.ts";
import { ifInTime } from "./in-time.ts";
import { type Step, traceIdOf } from "./steps.ts";

const WRITE_EVERY_MS = 2000;
const CLOSE_WITHIN_MS = 5000;
/** While the database is away, steps past this many are dropped, so that memory stays flat. */
const MOST_WAITING = 10_000;
const HOUR_MS = 3_600_000;

export interface StoredStep extends Omit<Step, "startedAt"> {
  /** When it began. */
  at: Date;
}

/** The steps that one process took for one request between two writes. */
export interface StepBatch {
  _id: ObjectId;
  requestId: string;
  process: string;
  steps: StoredStep[];
  expiresAt: Date;
}

export const stepBatches = defineCollection<StepBatch>("steps", [EXPIRY_INDEX, { key: { requestId: 1 } }]);

/** Keeps steps in the database for `carrel trace`, at the cost of one write every two seconds. */
export class TraceWriter {
  /** Steps that found no room. */
  dropped = 0;
  readonly #db: Db;
  readonly #log: Logger;
  readonly #process: string;
  readonly #keptMs: number;
  readonly #timer = setInterval(() => void this.flush(), WRITE_EVERY_MS).unref();
  #open = new Map<string, StoredStep[]>();
  #unwritten: StepBatch[] = [];
  #waiting = 0;
  #writing: Promise<void> | undefined;
  #isFailing = false;

  constructor(db: Db, log: Logger, { role, keptHours }: { role: string; keptHours: number }) {
    this.#db = db;
    this.#log = log;
    this.#process = `${role} ${hostname()}:${process.pid}`;
    this.#keptMs = keptHours * HOUR_MS;
  }

  add(requestId: string, { startedAt, ...step }: Step): void {
    if (this.#keptMs === 0) return;
    if (this.#waiting >= MOST_WAITING) return void this.dropped++;
    const id = traceIdOf(requestId);
    const steps = this.#open.get(id) ?? [];
    steps.push({ at: new Date(startedAt ?? Date.now() - step.latencyMs), ...step });
    this.#open.set(id, steps);
    this.#waiting++;
  }

  flush(): Promise<void> {
    this.#writing ??= this.#write().finally(() => {
      this.#writing = undefined;
    });
    return this.#writing;
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    // A write under way does not have the last steps.
    await ifInTime(
      this.flush().then(() => this.flush()),
      CLOSE_WITHIN_MS,
    );
  }

  async #write(): Promise<void> {
    const shared = { process: this.#process, expiresAt: new Date(Date.now() + this.#keptMs) };
    for (const [requestId, steps] of this.#open)
      this.#unwritten.push({ _id: new ObjectId(), requestId, steps, ...shared });
    this.#open = new Map();
    if (this.#unwritten.length === 0) return;
    try {
      const options = { ordered: false, writeConcern: { w: 1 } };
      await stepBatches(this.#db).insertMany(this.#unwritten, options);
    } catch (err) {
      // An earlier try may have got some of them through.
      const isRepeat = err instanceof MongoBulkWriteError && isDuplicateKey(err);
      if (!isRepeat) {
        if (!this.#isFailing) this.#log.warn({ err, recovery: "keep them and retry" }, "steps could not be stored");
        this.#isFailing = true;
        return;
      }
    }
    this.#waiting -= this.#unwritten.reduce((sum, { steps }) => sum + steps.length, 0);
    this.#unwritten = [];
    this.#isFailing = false;
  }
}
