import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createLog } from "../src/log.ts";
import { reserve } from "../src/models/budgets.ts";
import { newTally, tallies, tallyId } from "../src/models/tallies.ts";
import { topPeople } from "../src/models/usage-report.ts";
import { whileServing } from "../src/monitoring/context.ts";
import { createMetrics } from "../src/monitoring/metrics.ts";
import { createMonitor } from "../src/monitoring/monitor.ts";
import { runStep } from "../src/monitoring/steps.ts";
import { loadSettings } from "../src/settings/settings.ts";
import { openDatabase } from "../src/storage/database.ts";
import { randomId } from "../src/storage/keys.ts";

const REQUESTS = 30_000;
const STEPS = ["accept", "job", "route", "request", "node", "model", "send", "send"];
/** As many as come between two writes at 50 a second. */
const REQUESTS_A_WRITE = 100;
const CALLS = 300;

const round = (value) => Number(value.toPrecision(3));

async function stepFigures(base) {
  setFlagsFromString("--expose-gc");
  const heapMb = () => {
    runInNewContext("gc")();
    return round(process.memoryUsage().heapUsed / 2 ** 20);
  };
  const monitor = createMonitor(base, "all");
  createMetrics(base, monitor);
  const heaps = [];
  const before = process.cpuUsage();
  for (let done = 1; done <= REQUESTS; done++) {
    await whileServing({ requestId: randomId(), log: monitor.log }, async () => {
      for (const step of STEPS) await runStep(step, { route: "slack message" }, async () => {});
    });
    if (done % REQUESTS_A_WRITE === 0) await monitor.traces.flush();
    if (done % (REQUESTS / 3) === 0) heaps.push(heapMb());
  }
  const { user, system } = process.cpuUsage(before);
  await monitor.traces.close();
  const { size, totalIndexSize } = await base.db.command({ collStats: "steps" });
  const bytesPerRequest = round((size + totalIndexSize) / REQUESTS);
  return { cpuMsPerRequest: round((user + system) / 1000 / REQUESTS), bytesPerRequest, heapMb: heaps };
}

async function budgetFigures(base, people) {
  const now = new Date();
  await tallies(base.db).deleteMany({});
  const rows = Array.from({ length: people }, (_, n) => ({ scope: "person", who: `p${n}` })).flatMap((spender, n) =>
    ["day", "month"].map((span) => ({
      _id: tallyId(spender, span, now),
      ...newTally(spender, span, now),
      ...spender,
      tokens: n,
    })),
  );
  await tallies(base.db).insertMany(rows);
  const tokens = { inputTokens: 100, outputTokens: 100 };
  const times = [];
  for (let call = 0; call < CALLS; call++) {
    const startedAt = performance.now();
    const payer = { personId: `p${(call * 331) % people}`, channel: "c" };
    const reservation = await reserve(base, { payer, model: "m", most: tokens });
    await reservation.settle({ ...tokens, requestId: "r", purpose: "bench", estimated: false });
    times.push(performance.now() - startedAt);
  }
  const startedAt = performance.now();
  await topPeople(base.db);
  const topPeopleMs = round(performance.now() - startedAt);
  return { people, medianCallMs: round(times.sort((a, b) => a - b)[CALLS / 2]), topPeopleMs };
}

/** What steps and budgets add to a request, on a new managed database. */
export default async function run() {
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const budgets = { CARREL_PRICES: "m=1", CARREL_CHANNEL_DAILY_COST: "1000", CARREL_MONTHLY_COST: "1000" };
  const settings = loadSettings({ CARREL_DATA_DIR: folder, CARREL_MONGOD, CARREL_CACHE_DIR, ...budgets });
  const { db, close } = await openDatabase(settings, console.error);
  const base = { db, settings, log: createLog(settings, "file") };
  try {
    return {
      steps: await stepFigures(base),
      budgets: [await budgetFigures(base, 100), await budgetFigures(base, 100_000)],
    };
  } finally {
    await close();
    // The managed server stops by itself once its folder is gone.
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
