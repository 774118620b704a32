import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { MongoClient } from "mongodb";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { startMonitoring } from "../../src/cli/monitoring.ts";
import { showTrace } from "../../src/cli/trace.ts";
import { createLog } from "../../src/log.ts";
import { createMonitor } from "../../src/monitoring/monitor.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { tempFolder } from "../support/cli.ts";
import { runHere } from "../support/cli-here.ts";
import { freePort } from "../support/driver.ts";
import { ARXIV_ID, startLab, textOf } from "../support/lab.ts";
import { SAMPLE } from "../support/pdf-fixtures.ts";

test("requests show in the metrics, and step by step in a trace that holds nobody's words", async () => {
  const port = await freePort();
  const env = { CARREL_METRICS_PORT: String(port), CARREL_PRICES: "gpt-4o-mini=1/4" };
  const { carrel, command, say, dm, rows, user } = await startLab({ env });
  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
  await command("read", `${ARXIV_ID} for the wombat project`);
  await command("library", "search router");
  await say("what is 17 * 3?", dm());
  carrel.model.fail(503);
  const failure = textOf(await say(`read ${ARXIV_ID} for the numbat project`, dm()));
  const [failedId] = /[0-9a-f]{24}/.exec(failure);

  expect([(await get("/healthz")).status, (await get("/other")).status]).toEqual([200, 404]);
  const metrics = await (await get("/metrics")).text();
  const usage = await rows("modelUsage");
  const sum = (field) => usage.reduce((all, row) => all + row[field], 0);
  for (const line of [
    'carrel_requests_total{route="command read",outcome="done"} 2',
    'carrel_step_seconds_count{step="parse"}',
    'carrel_step_seconds_count{step="retrieve"} 1',
    'carrel_errors_total{step="model",kind="model_unavailable"} 1',
    `carrel_model_tokens_total{model="gpt-4o-mini",direction="input"} ${sum("inputTokens")}`,
    'carrel_model_cost_total{model="gpt-4o-mini"} 0.00',
    'carrel_queue_jobs{job="read",state="waiting"} 0',
    "process_resident_memory_bytes",
  ])
    expect(metrics).toContain(line);
  const waiting = { name: "server/import", open: true, key: "k", tags: ["lane:server"], disabled: true };
  await carrel.services.db.collection("jobs").insertOne({ ...waiting, nextRunAt: new Date(Date.now() - 100_000) });
  expect(await (await get("/metrics")).text()).toMatch(
    /job="import",state="waiting"} 1\n.*seconds{job="import"} 1\d\d/s,
  );

  await carrel.restart();
  const trace = (id, json = true) => showTrace(carrel.services.settings, id, { json });
  const listed = (await trace())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [failed, sums, , read] = listed.filter(({ route }) => route);
  expect([failed, sums]).toMatchObject([{ id: failedId, errorKind: "model_unavailable" }, { route: "errand" }]);
  expect(read).toMatchObject({
    route: "command read",
    outputTokens: sum("outputTokens"),
    cost: expect.closeTo(sum("cost"), 7),
  });
  const { steps } = JSON.parse(await trace(read.id.slice(0, 10)));
  expect(steps.map(({ step }) => step)).toEqual(
    expect.arrayContaining(["accept", "job", "send", "route", "request", "fetch", "parse", "node", "model"]),
  );
  const text = await trace(sums.id, false);
  for (const line of [/route errand +a tool's rule matches it/, /node call/, /tool calculate/])
    expect(text).toMatch(line);
  expect(await trace(`\`${failedId}\`.`, false)).toContain("✗ model_unavailable → tell the asker, with a button");
  await expect(trace(".*")).rejects.toMatchObject({ code: "not_found" });
  expect(JSON.stringify(await rows("steps"))).not.toMatch(
    new RegExp(`wombat|numbat|${SAMPLE.title}|${ARXIV_ID}|${user}`),
  );
});

test("without its database a server is unhealthy, still gives metrics, and keeps a bounded number of steps", async () => {
  const [port, nowhere] = [await freePort(), await freePort()];
  const client = new MongoClient(`mongodb://127.0.0.1:${nowhere}`, { serverSelectionTimeoutMS: 600_000 });
  const settings = loadSettings({ CARREL_METRICS_PORT: String(port) });
  const base = { db: client.db("absent"), settings, log: pino({ level: "silent" }) };
  const monitor = createMonitor(base, "worker");
  const stop = await startMonitoring({ services: { ...base, queue: { lane: "server" } }, monitor });
  onTestFinished(() => Promise.all([stop(), client.close()]));
  for (let n = 0; n < 10_200; n++) monitor.log.info({ requestId: "r", step: "request", route: `r${n}`, latencyMs: 1 });
  monitor.log.warn({ step: "job", latencyMs: 1, recovery: "set aside" });
  const [health, metrics] = await Promise.all(
    ["healthz", "metrics"].map((path) => fetch(`http://127.0.0.1:${port}/${path}`)),
  );
  expect(health.status).toBe(503);
  expect((await metrics.text()).split("\n")).toEqual(
    expect.arrayContaining([
      "carrel_database_up 0",
      "carrel_trace_steps_dropped 200",
      "carrel_jobs_set_aside_total 1",
      'carrel_requests_total{route="other",outcome="done"} 10050',
    ]),
  );
  void monitor.traces.close();
});

test("the terminal logs its steps, and no prompt", async () => {
  const [{ carrel }, cwd] = await Promise.all([startLab(), tempFolder()]);
  await runHere(["search", "wombat routing"], { cwd, env: { ...carrel.environment, CARREL_LOG_SAMPLE: "1" } });
  const log = await readFile(join(cwd, "data", "carrel.log"), "utf8");
  const steps = log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(steps.find(({ step }) => step === "model")).toMatchObject({
    requestId: steps.find(({ step }) => step === "route").requestId,
    latencyMs: expect.any(Number),
    why: expect.any(String),
  });
  expect([carrel.model.calls[0].prompt.includes("wombat"), log.includes("wombat")]).toEqual([true, false]);
});

test.each(["info", "debug"])(
  "at %s level no secret is logged, nor the request that an error carries",
  async (level) => {
    vi.stubEnv("https_proxy", "http://me:hush%2Fproxy@127.0.0.1:1");
    onTestFinished(() => void vi.unstubAllEnvs());
    const folder = await tempFolder();
    const secrets = {
      OPENAI_API_KEY: 'hush"key\\1',
      MONGODB_URI: "mongodb://me:hush%40word@127.0.0.1:1,127.0.0.1:2/x",
    };
    const log = createLog(loadSettings({ ...secrets, CARREL_DATA_DIR: folder, CARREL_LOG_LEVEL: level }), "file");
    const request = { headers: { authorization: "Bearer hush" }, body: "hush, a prompt" };
    const cause = Object.assign(new Error(`no use of ${secrets.OPENAI_API_KEY}`), { request, code: "EPIPE" });
    const said = ["hush@word", "hush/proxy", btoa("me:hush/proxy"), "mongodb://other:hush@host/x"];
    log.error(
      { err: Object.assign(new Error(`failed with ${said.join(" ")}`, { cause }), { request }), secrets },
      said.join(" "),
    );
    log.error({ err: request });
    log.error({ err: await Promise.try(() => JSON.parse("a wombat")).catch((error) => error) }, "unreadable");
    const text = await readFile(join(folder, "carrel.log"), "utf8");
    expect(text).not.toMatch(new RegExp(`hush|${said[2]}`));
    expect(text.includes("wombat")).toBe(level === "debug");
    expect(JSON.parse(text.split("\n")[0]).err).toMatchObject({
      stack: expect.stringContaining("sight.test"),
      cause: { code: "EPIPE" },
    });
  },
);
