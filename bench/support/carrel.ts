import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../../src/cli/serve.ts";
import { createLog } from "../../src/log.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { NO_LOCAL_MODELS } from "../../test/support/embedding-server.ts";
import { startModelServer } from "../../test/support/model-server.ts";
import { startPaperServices } from "../../test/support/paper-services.ts";
import { honestReply } from "../../test/support/scripted-model.ts";
import { startSlack } from "../../test/support/slack/start-slack.ts";

/** A benchmark is one person doing a month's work in minutes, which the limits for one person would stop. */
const ONE_BUSY_PERSON = { CARREL_REQUESTS_PER_MINUTE: "10000", CARREL_DAILY_TOKENS: "1000000000" };

/** The real server on a new managed database, with Slack's real rate limits and a scripted model. */
export async function startBenchCarrel(modelOptions, encoderEnv = NO_LOCAL_MODELS) {
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const chat = await startSlack({ paceFactor: 1 });
  const model = await startModelServer({ reply: honestReply, ...modelOptions });
  const papers = await startPaperServices();
  const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const settings = loadSettings({
    ...papers.env,
    ...chat.env,
    ...model.env,
    ...encoderEnv,
    ...ONE_BUSY_PERSON,
    CARREL_PACE_FACTOR: "1",
    CARREL_CONTEXT_TOKENS: String(modelOptions.contextTokens),
    CARREL_DATA_DIR: folder,
    CARREL_MONGOD,
    CARREL_CACHE_DIR,
  });
  const running = await serve(settings, createLog(settings, "file"));
  async function stop() {
    await running.stop();
    await Promise.all([chat.close(), model.close(), papers.close()]);
    // The managed server stops by itself once its folder is gone.
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
  return { chat, model, papers, services: running.services, stop };
}
