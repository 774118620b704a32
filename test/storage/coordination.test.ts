import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ifLeaseFree, withLease } from "../../src/storage/lease.ts";
import { migrate } from "../../src/storage/migrations.ts";
import { holdBack, tryTurn } from "../../src/storage/pacer.ts";
import { testDatabase } from "../support/database.ts";

test("a rate lets its burst through, then says how long to wait", async () => {
  const { db } = await testDatabase();
  const rate = { key: "k", intervalMs: 600_000, burst: 3 };
  const waits = await Promise.all(Array.from({ length: 5 }, () => tryTurn(db, rate)));
  expect(waits.filter((wait) => wait === 0)).toHaveLength(3);
  expect(Math.max(...waits)).toBeGreaterThan(500_000);
  await holdBack(db, { ...rate, key: "other" }, 900_000);
  expect(await tryTurn(db, { ...rate, key: "other" })).toBeGreaterThan(800_000);
});

test("work under one lease never overlaps", async () => {
  const { db } = await testDatabase();
  const steps = [];
  const work = async () => {
    steps.push("in");
    await sleep(20);
    steps.push("out");
  };
  await Promise.all(Array.from({ length: 4 }, () => withLease(db, { key: "k", leaseMs: 30_000 }, work)));
  expect(steps.join(" ")).toBe("in out in out in out in out");
});

test("a holder learns that its lease was taken over, and does not release the new holder's", async () => {
  const { db } = await testDatabase();
  await withLease(db, { key: "k", leaseMs: 300 }, async ({ signal }) => {
    await db.collection("leases").updateOne({ _id: "k" }, { $set: { holder: "other", until: new Date(8e12) } });
    await expect.poll(() => signal.aborted).toBe(true);
  });
  expect(await ifLeaseFree(db, { key: "k", leaseMs: 300 }, async () => {})).toBe(false);
});

test("migrations run once and in order, and resume after a failure", async () => {
  const { db } = await testDatabase();
  const ran = [];
  const step = (version) => ({ version, run: async () => void ran.push(version) });
  const broken = { version: 3, run: () => Promise.reject(new Error("power cut")) };
  await expect(migrate(db, 30_000, [step(2), broken])).rejects.toThrow("power cut");
  await Promise.all([1, 2].map(() => migrate(db, 30_000, [step(2), step(3), step(4)])));
  expect(ran).toEqual([2, 3, 4]);
  await expect(migrate(db, 30_000)).rejects.toMatchObject({ code: "newer_database" });
});
