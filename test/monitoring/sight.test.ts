import { expect, test } from "vitest";
import { freePort } from "../support/driver.ts";
import { ARXIV_ID, startLab } from "../support/lab.ts";

test("a read shows in the metrics", async () => {
  const port = await freePort();
  const { command } = await startLab({ env: { CARREL_METRICS_PORT: String(port) } });
  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
  await command("read", ARXIV_ID);
  expect([(await get("/healthz")).status, (await get("/other")).status]).toEqual([200, 404]);
  const metrics = await (await get("/metrics")).text();
  expect(metrics).toContain('carrel_step_seconds_count{step="parse"}');
  expect(metrics).toContain('carrel_queue_jobs{job="read",state="waiting"} 0');
  expect(metrics).toMatch(/^process_resident_memory_bytes \d+/m);
});
