import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import { glob, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { deadlineIn } from "../../src/network/deadline.ts";
import { ROOT } from "../support/shared.ts";

const HOUR_MS = 3_600_000;

test("a deadline aborts when its time is up, and with the reason of the signal that it follows", async () => {
  using short = deadlineIn(1);
  await once(short.signal, "abort");
  expect(short.signal.reason.name).toBe("TimeoutError");

  const outer = new AbortController();
  using early = deadlineIn(HOUR_MS, outer.signal);
  outer.abort("cancelled");
  using late = deadlineIn(HOUR_MS, outer.signal);
  expect([early.signal.reason, late.signal.reason]).toEqual(["cancelled", "cancelled"]);
});

test("a request leaves memory when its call ends, long before its deadline", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const [requests, stopping] = [new AsyncLocalStorage(), new AbortController()];
  const request = requests.run({ paper: "…" }, () => {
    using deadline = deadlineIn(HOUR_MS, stopping.signal);
    // As the SDKs do, which never remove it.
    deadline.signal.addEventListener("abort", () => {});
    return new WeakRef(requests.getStore());
  });
  await nextTick();
  collectGarbage();
  expect(request.deref()).toBeUndefined();
  stopping.abort();
});

test("no source sets a time-out that cannot be cleared", async () => {
  const paths = await Array.fromAsync(glob("{src,adapters,jobs}/**/*.ts", { cwd: ROOT }));
  const texts = await Promise.all(paths.map((path) => readFile(join(ROOT, path), "utf8")));
  expect(paths.length).toBeGreaterThan(100);
  expect(paths.filter((_, at) => texts[at].includes("AbortSignal.timeout("))).toEqual([]);
});
