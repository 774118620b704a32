import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { MongoBackend, MongoChangeStreamNotificationChannel } from "@agendajs/mongo-backend";
import { Agenda, type Job as AgendaJob, toJobId } from "agenda";
import { type Db, ObjectId } from "mongodb";
import { inDays, insertOnce, startingWith, UNCONFIRMED } from "./collections.ts";
import { closing, JOBS_COLLECTION, type Job, JobCancelled, type JobRow, jobRows, PRIORITY } from "./job.ts";
import { tuneClaims } from "./job-claims.ts";
import { type RunnerContext, runJob } from "./job-runner.ts";
import { Quarantine } from "./quarantine.ts";

/** Finds what no notification announces: delayed jobs, and those whose process has died. */
const LONGEST_POLL_MS = 2000;
/** How soon `idle` notices that another process has ended a job. Its own are announced. */
const OTHERS_POLL_MS = 250;
/** In an outage, every poll fails for every name. */
const WARNING_GAP_MS = 10_000;

/** A job with this tag delays nothing: it is counted only when asked for by this tag, so a terminal exits without it. */
export const BACKGROUND = "background";

/** A job woken from inside a graph would inherit its context, and LangGraph would take the job's graph for a subgraph. */
const afresh = AsyncLocalStorage.snapshot();

type Named = Pick<Job<never, never>, "name">;

export interface EnqueueOptions {
  /** A second job with the same name and key is dropped. */
  key: string;
  /** By which jobs are counted and cancelled. */
  tags?: string[];
  priority?: number;
  delayMs?: number;
  /** It would be queued again if a failover lost it, so the caller need not wait until it is durable. */
  isRecoverable?: boolean;
}

/** Agenda waits for its next poll after a job ends, and for the database's echo after an enqueue. This skips both. */
class WakeChannel extends MongoChangeStreamNotificationChannel {
  wake(jobName: string, at?: Date | null): void {
    const waitMs = (at?.getTime() ?? 0) - Date.now();
    if (waitMs > LONGEST_POLL_MS) return;
    if (waitMs > 0) return void setTimeout(() => this.wake(jobName, at), waitMs).unref();
    const notification = { jobId: toJobId("wake"), jobName, nextRunAt: null, priority: 0, timestamp: new Date() };
    this.notifyHandlers(notification).catch((error) => this.emit("error", error));
  }
}

/**
 * The durable queue. Processes share work when they share a lane: all servers do, while a terminal has its own,
 * as nobody else can print on its screen.
 */
export class Queue<Context extends RunnerContext> {
  readonly lane: string;
  readonly #db: Db;
  readonly #running = new Map<AbortController, ObjectId>();
  readonly #unstored = new Set<string>();
  readonly #passing: boolean;
  #nextEnd = Promise.withResolvers<void>();
  #isStopping = false;
  #worker?: { agenda: Agenda; channel: WakeChannel };

  /** Jobs left in a `passing` lane have no one to come back for them, so they expire. */
  constructor(db: Db, lane: string, passing = false) {
    this.#db = db;
    this.lane = lane;
    this.#passing = passing;
  }

  #nameOf(job: Named): string {
    return `${this.lane}/${job.name}`;
  }

  async enqueue<Data>(job: Job<Context, Data>, payload: Data, options: EnqueueOptions): Promise<void> {
    const name = this.#nameOf(job);
    const row = {
      _id: new ObjectId(),
      name,
      type: "normal" as const,
      priority: (options.priority ?? PRIORITY.interactive) + 1 / (1 + (await this.#backlog(name, options.tags))),
      nextRunAt: new Date(Date.now() + (options.delayMs ?? 0)),
      lockedAt: null,
      key: `${name}/${options.key}`,
      tags: [`lane:${this.lane}`, ...(options.tags ?? [])],
      payload,
      starts: 0,
      stops: 0,
      failures: 0,
      open: true,
      expiresAt: this.#passing ? inDays(7) : undefined,
    };
    const insertion = jobRows(this.#db).insertOne(row, options.isRecoverable ? UNCONFIRMED : {});
    if (await insertOnce(insertion)) this.#worker?.channel.wake(name, row.nextRunAt);
  }

  /** The asker's open jobs of this name. Each lowers the next one's priority, so everyone's first goes before anyone's tenth. */
  async #backlog(name: string, tags: string[] = []): Promise<number> {
    const asker = tags.map((tag) => /^asker:[^@]+@/.exec(tag)?.[0]).find(Boolean);
    if (!asker) return 0;
    return jobRows(this.#db).countDocuments(
      { open: true, name, tags: { $elemMatch: startingWith(asker) } },
      { hint: { tags: 1 } },
    );
  }

  /** Ends a waiting job whose work another has done, which costs less than letting it run to find that out. */
  async discharge(job: Named, key: string): Promise<void> {
    const waiting = { key: `${this.#nameOf(job)}/${key}`, open: true, lockedAt: null };
    await jobRows(this.#db).updateOne(waiting, closing(), { ...UNCONFIRMED, hint: { key: 1 } });
  }

  /** Counts work that may not be stored as an open job of this process, until it ends. */
  countWhile(tag: string, work: Promise<unknown>): void {
    this.#unstored.add(tag);
    void work.finally(() => {
      this.#unstored.delete(tag);
      this.#announceEnd();
    });
  }

  /** How many of this lane's jobs with all these tags have not ended. */
  async countOpen(tags: string[] = []): Promise<number> {
    const unstored = [...this.#unstored].filter((tag) => tags.every((wanted) => wanted === tag)).length;
    const wanted = { $all: [...tags, `lane:${this.lane}`], $nin: tags.includes(BACKGROUND) ? [] : [BACKGROUND] };
    return unstored + (await jobRows(this.#db).countDocuments({ open: true, tags: wanted }));
  }

  async hasOpen(tag: string): Promise<boolean> {
    const open = { open: true, tags: { $all: [tag, `lane:${this.lane}`] } };
    return (await jobRows(this.#db).findOne(open, { projection: { _id: 1 }, hint: { tags: 1 } })) !== null;
  }

  /** The keys under which this job is open with this tag. */
  async openKeys(job: Named, tag: string): Promise<string[]> {
    const name = this.#nameOf(job);
    const rows = await jobRows(this.#db)
      .find({ open: true, name, tags: tag })
      .project<{ key: string }>({ key: 1 })
      .toArray();
    return rows.map(({ key }) => key.slice(name.length + 1));
  }

  /** Those of these keys under which this job was never queued. */
  async missingKeys(job: Named, keys: string[]): Promise<string[]> {
    const inFull = (key: string): string => `${this.#nameOf(job)}/${key}`;
    const known = new Set(await jobRows(this.#db).distinct("key", { key: { $in: keys.map(inFull) } }));
    return keys.filter((key) => !known.has(inFull(key)));
  }

  /** Whether a run of this job has yet to start, and so will see whatever has been stored by now. */
  async hasWaiting(job: Named): Promise<boolean> {
    const waiting = { name: this.#nameOf(job), lockedAt: null, open: true, cancelled: { $exists: false } };
    return (await jobRows(this.#db).countDocuments({ ...waiting, tags: `lane:${this.lane}` }, { limit: 1 })) > 0;
  }

  /** Resolves once `countOpen` is 0. */
  async idle(tags: string[] = []): Promise<void> {
    for (;;) {
      const ended = this.#nextEnd.promise;
      if ((await this.countOpen(tags)) === 0) return;
      await Promise.race([ended, sleep(OTHERS_POLL_MS)]);
    }
  }

  #announceEnd(): void {
    this.#nextEnd.resolve();
    this.#nextEnd = Promise.withResolvers();
  }

  /** Cancels the open jobs with all these tags. Each still gets its `giveUp`. Returns how many there were. */
  async cancel(tags: string[], { onlyWaiting = false } = {}): Promise<number> {
    const filter = {
      open: true,
      cancelled: { $exists: false },
      tags: { $all: [...tags, `lane:${this.lane}`] },
      ...(onlyWaiting ? { starts: 0 } : {}),
    };
    const rows = await jobRows(this.#db).find(filter).project<{ _id: ObjectId }>({ _id: 1 }).toArray();
    const ids = rows.map((row) => row._id);
    // Going to the front lets a waiting job say at once that it was cancelled.
    const update = {
      $set: { cancelled: true as const, priority: PRIORITY.interactive + 2 },
      $min: { nextRunAt: new Date() },
    };
    await jobRows(this.#db).updateMany({ ...filter, _id: { $in: ids } }, update);
    if (!onlyWaiting)
      for (const [abort, id] of this.#running) if (ids.some((one) => one.equals(id))) abort.abort(new JobCancelled());
    return ids.length;
  }

  /** Starts running these jobs in this process. */
  async work(context: Context, jobs: Job<Context, never>[]): Promise<void> {
    const leaseMs = context.settings.CARREL_LEASE_MS;
    // Only new jobs are announced. Otherwise each lock and heartbeat would make every process look for work.
    const newJobs = [{ $match: { operationType: "insert" } }, { $unset: "fullDocument.payload" }];
    const jobsOnly = { watch: (_all: unknown, options: object) => jobRows(this.#db).watch(newJobs, options) };
    const channel = new WakeChannel({ db: { collection: () => jobsOnly } as unknown as Db, fullDocument: false });
    const backend = new MongoBackend({ mongo: this.#db, collection: JOBS_COLLECTION, ensureIndex: false });
    // Its own also makes indexes for a log that is not kept, and a failure of that would end the process.
    backend.connect = () => backend.repository.connect();
    const places = new Map(jobs.map((job) => [this.#nameOf(job), job.concurrency(context)]));
    const wake = (name: string): void => channel.wake(name);
    const freePlace = tuneClaims(this.#db, backend, { places, wake, isStopping: () => this.#isStopping });
    const quarantine = new Quarantine();
    const agenda = new Agenda({
      backend,
      notificationChannel: channel,
      processEvery: Math.min(leaseMs / 2, LONGEST_POLL_MS),
      maxConcurrency: jobs.reduce((sum, job) => sum + job.concurrency(context), 0),
    });
    let quietUntil = 0;
    const warn = (error: unknown): void => {
      // Closing the change stream on the way out raises an error of its own.
      if (!this.#worker || Date.now() < quietUntil) return;
      quietUntil = Date.now() + WARNING_GAP_MS;
      context.log.warn({ err: error, recovery: "retry" }, "the queue met an error");
    };
    agenda.on("error", warn);
    channel.on("error", warn);
    for (const job of jobs) {
      const name = this.#nameOf(job);
      const processor = async ({ attrs: { data: row } }: AgendaJob<JobRow>): Promise<void> => {
        const abort = new AbortController();
        this.#running.set(abort, row._id);
        const againInMs = await afresh(runJob, context, job, { row, abort, quarantine });
        this.#running.delete(abort);
        freePlace(name);
        if (againInMs !== undefined) channel.wake(name, new Date(Date.now() + againInMs));
      };
      agenda.define(name, processor, { concurrency: places.get(name), lockLifetime: leaseMs });
    }
    agenda.on("complete", () => this.#announceEnd());
    await agenda.start();
    this.#worker = { agenda, channel };
  }

  /** Lets running jobs finish for `graceMs`, then hands the rest back to the queue. */
  async stop(graceMs: number): Promise<void> {
    const agenda = this.#worker?.agenda;
    if (!agenda) return;
    this.#worker = undefined;
    this.#isStopping = true;
    const ended = Promise.withResolvers<void>();
    const settle = (): void => void (this.#running.size === 0 && ended.resolve());
    agenda.on("complete", settle);
    // Without the database, what could not be handed back is taken over when its lease ends.
    await agenda.stop().catch(() => {});
    settle();
    const interrupt = setTimeout(() => {
      for (const abort of this.#running.keys()) abort.abort(new Error("Carrel is stopping"));
    }, graceMs);
    await Promise.race([ended.promise, sleep(graceMs + 5000, undefined, { ref: false })]);
    clearTimeout(interrupt);
  }
}
