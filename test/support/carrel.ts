import { pino } from "pino";
import { onTestFinished } from "vitest";
import { enqueueDue } from "../../jobs/start.ts";
import { serve } from "../../src/cli/serve.ts";
import { createLog } from "../../src/log.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { BACKGROUND } from "../../src/storage/queue.ts";
import { emptyDatabaseUri } from "./database.ts";
import { NO_LOCAL_MODELS, startEmbeddingServer } from "./embedding-server.ts";
import { startModelServer } from "./model-server.ts";
import { startPaperServices } from "./paper-services.ts";
import { honestReply } from "./scripted-model.ts";
import { warmParser } from "./warm-parser.ts";

/** Waits short enough for tests. The stand-ins scale their rate limits to match. */
export const QUICK = { CARREL_RETRY_MS: "20", CARREL_PACE_FACTOR: "0.02" };

/**
 * Runs the real `serve` in this process against stand-ins, until the test ends.
 * `platform` is a driver or a list of them; `model` is "honest", a reply function, or absent for no model.
 * `embeddings` is true, or the options of `startEmbeddingServer`; without it, search is by words alone.
 * `at` starts the calendar's clock at that time, where it stands until `setClock` or `tick` moves it.
 * Set CARREL_LOG_LEVEL to see the log.
 */
export async function startCarrel({
  platform,
  env = {},
  model: reply,
  embeddings: embedding = undefined,
  at = undefined,
}) {
  let clock = at;
  const now = () => new Date(clock ?? Date.now());
  const papers = await startPaperServices({ now });
  const model = reply && (await startModelServer({ reply: reply === "honest" ? honestReply : reply }));
  const embeddings = embedding && (await startEmbeddingServer(embedding === true ? {} : embedding));
  const envs = [platform].flat().map((driver) => driver.env);
  const platforms = Object.assign({}, ...envs, { CARREL_ALLOW: envs.map(({ CARREL_ALLOW }) => CARREL_ALLOW).join() });
  const environment = {
    ...QUICK,
    MONGODB_URI: await emptyDatabaseUri(),
    ...papers.env,
    ...model?.env,
    ...NO_LOCAL_MODELS,
    ...embeddings?.env,
    ...platforms,
    ...env,
  };
  const start = (role = undefined) => {
    const { CARREL_LOG_LEVEL } = process.env;
    const settings = loadSettings({ CARREL_LOG_LEVEL, ...environment });
    const log = CARREL_LOG_LEVEL ? createLog(settings, "stderr") : pino({ level: "error" });
    return serve(settings, log, { parser: warmParser(settings), now, role });
  };
  let running = await start();
  const workers = [];
  onTestFinished(async () => {
    await Promise.all([running, ...workers].map((one) => one.stop()));
    await Promise.all([papers.close(), model?.close(), embeddings?.close()]);
  });
  return {
    papers,
    model,
    embeddings,
    environment,
    get services() {
      return running.services;
    },
    /** Starts another process's worth of workers on the same database, and gives its services. */
    async addWorker() {
      workers.push(await start("worker"));
      return workers.at(-1).services;
    },
    setClock(time) {
      clock = time;
    },
    /** Moves the clock, lets every schedule look, and waits for the work that they enqueue. */
    async tick(time = clock) {
      clock = time;
      await enqueueDue(running.services);
      await running.services.queue.idle();
    },
    /** Stops without waiting for work, and starts again on the same database. */
    async restart(changes = {}) {
      await running.stop();
      Object.assign(environment, changes);
      running = await start();
    },
    /** Resolves when every event that has been stored is fully handled, and embedded if the stand-in allows. */
    async idle() {
      await running.services.queue.idle();
      if (embeddings && !embeddings.held && !embeddings.failing) await running.services.queue.idle([BACKGROUND]);
    },
  };
}
