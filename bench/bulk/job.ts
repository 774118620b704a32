import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { files } from "../../src/library/files.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { openDatabase } from "../../src/storage/database.ts";
import { serverFiles } from "../../src/storage/server-folder.ts";
import { startModelServer } from "../../test/support/model-server.ts";
import { startPaperServices } from "../../test/support/paper-services.ts";
import { screenReply } from "../../test/support/scripted-screener.ts";
import { ROOT } from "../../test/support/shared.ts";
import { watchUsage } from "./usage.ts";

const LATENCY_MS = 2000;
const CRITERIA = "Learning from data: models, algorithms and their evaluation";

/** A data folder with a database of its own, and stand-ins for the model and the paper services. Else all is default. */
async function startDesk(volumeFolder, folder) {
  await mkdir(folder);
  const model = await startModelServer({ reply: screenReply, latencyMs: LATENCY_MS });
  const papers = await startPaperServices();
  const { PATH, HOME, SystemRoot, CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const own = { CARREL_MONGOD, CARREL_CACHE_DIR, CARREL_DATA_DIR: join(folder, "data") };
  const env = { PATH, HOME, SystemRoot, ...own, ...papers.env, ...model.env };
  const args = [join(ROOT, "bin", "carrel.js"), "--json", "screen", volumeFolder, "--criteria", CRITERIA, "--auto"];
  return {
    model,
    keeperPid: serverFiles(join(own.CARREL_DATA_DIR, "mongodb")).keeperPid,
    openDatabase: () => openDatabase(loadSettings(own), () => {}),
    callsFor: (purpose) => model.calls.filter((call) => call.purpose === purpose),
    start() {
      const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
      return { child, ended: Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]) };
    },
    async finish({ ended }) {
      const [stdout, stderr, [status]] = await ended;
      if (status !== 0) {
        const log = readFileSync(join(own.CARREL_DATA_DIR, "carrel.log"), "utf8").slice(-4000);
        throw new Error(`carrel screen ended with ${status}:\n${stdout}\n${stderr}\n${log}`);
      }
      const lines = stdout.trim().split("\n");
      return lines.map((line) => JSON.parse(line)).findLast(({ articles }) => articles);
    },
    close: () => Promise.all([model.close(), papers.close()]),
  };
}

/** The whole job in one go, from the command's start to its exit. */
export async function runWhole(volumeFolder, folder) {
  const desk = await startDesk(volumeFolder, folder);
  const startedAt = Date.now();
  const running = desk.start();
  const keeper = () => (existsSync(desk.keeperPid) ? [Number(readFileSync(desk.keeperPid, "utf8"))] : []);
  const stopWatching = watchUsage(() => [running.child.pid, ...keeper()]);
  const table = await desk.finish(running);
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  const usage = stopWatching();
  const database = await desk.openDatabase();
  const stored = await files(database.db).find().toArray();
  const embedded = await database.db.collection("fileTerms").countDocuments({ embeddedBy: { $exists: true } });
  await Promise.all([database.close(), desk.close()]);
  const { calls } = desk.model;
  return {
    table,
    spans: stored.flatMap(({ span }) => span ?? []),
    figures: {
      seconds,
      secondsToFirstCall: Math.round((calls[0].start - startedAt) / 1000),
      ...usage,
      modelCalls: calls.length,
      distinctArticlePrompts: new Set(desk.callsFor("screen_article").map(({ prompt }) => prompt)).size,
      embeddedMeanwhile: embedded,
    },
  };
}

/** The same command, killed halfway through the import, halfway through round one, and as round three begins. */
export async function runKilled(volumeFolder, folder, articles) {
  const desk = await startDesk(volumeFolder, folder);
  const database = await desk.openDatabase();
  const moments = [
    async () => (await files(database.db).countDocuments()) >= articles / 2,
    () => desk.callsFor("screen_article").length >= articles / 2,
    () => desk.callsFor("screen_period").length > 0,
  ];
  let kills = 0;
  for (const hasCome of moments) {
    const { child, ended } = desk.start();
    while (child.exitCode === null && child.signalCode === null && !(await hasCome())) await sleep(100);
    kills += Number(child.kill("SIGKILL"));
    await ended;
  }
  const table = await desk.finish(desk.start());
  await Promise.all([database.close(), desk.close()]);
  return { table, kills, modelCalls: desk.model.calls.length };
}
