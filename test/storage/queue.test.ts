import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Collection } from "mongodb";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { DeliveryError } from "../../src/chat/adapter.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { JobCancelled, JobSetAside, PRIORITY } from "../../src/storage/job.ts";
import { Quarantine } from "../../src/storage/quarantine.ts";
import { Queue } from "../../src/storage/queue.ts";
import { testDatabase } from "../support/database.ts";

async function setUp(run, { retryMs = "5" } = {}) {
  const { db } = await testDatabase();
  const context = {
    db,
    log: pino({ level: "silent" }),
    settings: loadSettings({ CARREL_LEASE_MS: "1500", CARREL_RETRY_MS: retryMs }),
  };
  const givenUp = [];
  const job = {
    name: "j",
    concurrency: () => 1,
    run: (_, data, attempt) => run(data, attempt),
    giveUp: async (_, _data, error) => givenUp.push(error),
  };
  const worker = async () => {
    const queue = new Queue(db, "lane");
    await queue.work(context, [job]);
    onTestFinished(() => queue.stop(0));
    return queue;
  };
  return { db, job, givenUp, worker, queue: new Queue(db, "lane") };
}

test("a key is run once, by priority and then in order", async () => {
  const ran = [];
  const { queue, job, worker } = await setUp(async (name) => void ran.push(name));
  await Promise.all([1, 2, 3].map(() => queue.enqueue(job, "bulk", { key: "bulk", priority: PRIORITY.bulk })));
  await queue.enqueue(job, "first", { key: "first" });
  await queue.enqueue(job, "second", { key: "second" });
  await worker();
  await queue.idle();
  await queue.enqueue(job, "first", { key: "first" });
  await queue.idle();
  expect(ran).toEqual(["first", "second", "bulk"]);
});

test("one person's backlog waits for other people's first jobs, from whichever channel it came", async () => {
  const ran = [];
  const { queue, job, worker } = await setUp(async (name) => void ran.push(name));
  for (const [at, name] of ["a1", "a2", "a3", "b1", "b2", "c1"].entries())
    await queue.enqueue(job, name, { key: name, tags: [`asker:${name[0]}@slack:C${at}`] });
  await worker();
  await queue.idle();
  expect(ran).toEqual(["a1", "b1", "c1", "a2", "b2", "a3"]);
});

test("a job goes on trying while its asker cannot be told either", async () => {
  let runs = 0;
  const outage = () => Promise.reject(new DeliveryError("temporary", "503"));
  const { db, queue, job, worker } = await setUp(async () => (++runs < 3 ? outage() : undefined), { retryMs: "1" });
  job.giveUp = outage;
  await queue.enqueue(job, {}, { key: "k" });
  await db.collection("jobs").updateOne({}, { $set: { failures: 8 } });
  await worker();
  await queue.idle();
  expect(runs).toBe(3);
});

test("a last try runs apart from other jobs that have been through a death", () => {
  const quarantine = new Quarantine();
  const leave = quarantine.admit(1, 60_000);
  expect(quarantine.admit(2, 60_000)).toBeUndefined();
  leave();
  expect(quarantine.admit(2, 60_000)).toBeDefined();
  expect([0, 1, 2, 3].map((deaths) => quarantine.admit(deaths, 60_000) !== undefined)).toEqual([
    true,
    false,
    false,
    true,
  ]);
  expect(quarantine.admit(2, 0)).toBeDefined();
});

test("a worker goes on after its database has been slower than a lease", async () => {
  const ran = [];
  const { db, queue, job, worker } = await setUp(async (name) => void ran.push(name));
  await queue.enqueue(job, "first", { key: "first" });
  await queue.enqueue(job, "second", { key: "second" });
  const { findOneAndUpdate } = Collection.prototype;
  const slow = vi.spyOn(Collection.prototype, "findOneAndUpdate").mockImplementationOnce(async function (...args) {
    return (await Promise.all([findOneAndUpdate.apply(this, args), sleep(1700)]))[0];
  });
  onTestFinished(() => slow.mockRestore());
  await worker();
  await queue.idle();
  expect(ran.toSorted()).toEqual(["first", "second"]);
  expect(await db.collection("jobs").countDocuments({ lockedAt: null, nextRunAt: null })).toBe(2);
});

test("a job that outlasts its lease is not taken by a second worker", async () => {
  let runs = 0;
  const { queue, job, worker } = await setUp(async () => {
    runs++;
    await sleep(3200);
  });
  await Promise.all([worker(), worker()]);
  await queue.enqueue(job, {}, { key: "k" });
  await queue.idle();
  expect(runs).toBe(1);
});

test("passing trouble is retried, and a fault is given up at once", async () => {
  const errors = [new DeliveryError("temporary", "503"), new DeliveryError("throttled", "429"), new Error("bug")];
  const { queue, job, worker, givenUp } = await setUp(() => Promise.reject(errors.shift()));
  await worker();
  await queue.enqueue(job, {}, { key: "k" });
  await queue.idle();
  expect(givenUp.map(({ message }) => message)).toEqual(["bug"]);
});

test("a dead worker's job is taken over, but set aside after three deaths", async () => {
  const ran = [];
  const { db, queue, job, worker, givenUp } = await setUp(async (deaths) => void ran.push(deaths));
  for (const deaths of [2, 3]) {
    await queue.enqueue(job, deaths, { key: `k${deaths}` });
    await db
      .collection("jobs")
      .updateOne({ payload: deaths }, { $set: { starts: deaths, lockedAt: new Date(0), nextRunAt: null } });
  }
  await worker();
  await queue.idle();
  expect(ran).toEqual([2]);
  expect(givenUp).toEqual([expect.any(JobSetAside)]);
});

test("a job does not inherit the context of the work that queued it", async () => {
  const storage = new AsyncLocalStorage();
  const seen = [];
  const { job, worker } = await setUp(async () => void seen.push(storage.getStore()));
  const queue = await worker();
  await storage.run("a graph's step", () => queue.enqueue(job, {}, { key: "inner" }));
  await queue.idle();
  expect(seen).toEqual([undefined]);
});

test("a worker starts without a write, which a change of primary could refuse", async () => {
  const ran = [];
  const { queue, job, worker } = await setUp(async (name) => void ran.push(name));
  const refusing = vi.spyOn(Collection.prototype, "createIndex").mockRejectedValue(new Error("not primary"));
  onTestFinished(() => refusing.mockRestore());
  await worker();
  await queue.enqueue(job, "first", { key: "first" });
  await queue.idle();
  expect(ran).toEqual(["first"]);
  expect(refusing).not.toHaveBeenCalled();
});

test("a run whose claim a failover undid gives way to the next holder", async () => {
  const signals = [];
  const { db, queue, job, worker } = await setUp((_, { signal }) => {
    signals.push(signal);
    return once(signal, "abort");
  });
  await worker();
  await queue.enqueue(job, "long", { key: "long" });
  await expect.poll(() => signals).toHaveLength(1);
  // The rollback and the second claim as one write, so that no heartbeat falls between them.
  await db.collection("jobs").updateOne({}, { $set: { starts: 1, holder: "another", lockedAt: new Date() } });
  await expect.poll(() => signals[0].reason?.name).toBe("LeaseLostError");
});

test("a job that is waiting for a later try is cancelled without that wait", async () => {
  const { queue, job, worker, givenUp } = await setUp(async () => {});
  await queue.enqueue(job, "later", { key: "later", tags: ["mine"], delayMs: 3_600_000 });
  await queue.cancel(["mine"]);
  await worker();
  await expect.poll(() => givenUp).toEqual([expect.any(JobCancelled)]);
});
