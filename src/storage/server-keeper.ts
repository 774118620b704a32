/**
 * A small process of its own that outlives any one Carrel command: it runs mongod, starts it again after a crash,
 * and stops it once no Carrel process has used it for a while, even if they were all killed.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, rename, rm, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HEARTBEAT_MS, lockFolder, ownerLives, serverFiles } from "./server-folder.ts";

/** Long enough for the next command of a script to find the server still up. */
const LINGER_MS = 20_000;
/** A mongod that ends sooner than this did not start, and would not on another try. */
const STARTED_AFTER_MS = 5000;
const SHUTDOWN_MS = 30_000;

const [folder = "", mongod = "", ...args] = process.argv.slice(2);
const files = serverFiles(folder);

async function hasUsers(): Promise<boolean> {
  for (const name of await readdir(files.users).catch(() => [])) {
    const path = join(files.users, name);
    if (await ownerLives(path, Number.parseInt(name, 10))) return true;
    await rm(path, { force: true });
  }
  return false;
}

async function leave(failure?: string): Promise<void> {
  // By a rename, or the waiting process could read the file before its text is there.
  const draft = `${files.failure}.new`;
  if (failure)
    await writeFile(draft, failure)
      .then(() => rename(draft, files.failure))
      .catch(() => {});
  await rm(files.keeperPid, { force: true });
}

function run(): ChildProcess {
  const startedAt = Date.now();
  const child = spawn(mongod, args, { stdio: "ignore", windowsHide: true });
  child.on("error", (error) => leave(`${mongod} could not be run (${error.message})`).then(() => process.exit(1)));
  child.on("exit", (status, signal) => {
    if (stopping) return;
    if (signal === "SIGKILL" || Date.now() - startedAt > STARTED_AFTER_MS) server = run();
    else leave(`mongod ended with ${signal ?? `status ${status}`}`).then(() => process.exit(1));
  });
  return child;
}

/** Windows has no signal that lets mongod close its files, so it is asked to. It obeys by hanging up. */
async function askToShutDown(): Promise<void> {
  const { MongoClient } = await import("mongodb");
  const client = new MongoClient(process.env.CARREL_KEPT_URI ?? "", { serverSelectionTimeoutMS: 2000 });
  try {
    await client.db("admin").command({ shutdown: 1, force: true, timeoutSecs: 0 });
  } finally {
    await client.close();
  }
}

async function stop(way: "ask" | "signal"): Promise<void> {
  stopping = true;
  const ended = once(server, "exit");
  if (way === "ask") {
    void askToShutDown().catch(() => {});
    await Promise.race([ended, sleep(SHUTDOWN_MS, undefined, { ref: false })]);
  }
  server.kill("SIGTERM");
  await ended;
  await leave();
}

let stopping = false;
let server = run();
process.on("SIGTERM", () => stop("signal").then(() => process.exit(0)));

for (let lastUsed = Date.now(); !stopping; await sleep(HEARTBEAT_MS)) {
  await utimes(files.keeperPid, new Date(), new Date()).catch(() => {});
  if (!existsSync(files.access)) await stop("signal");
  else if (await hasUsers()) lastUsed = Date.now();
  else if (Date.now() - lastUsed > LINGER_MS) {
    const unlock = await lockFolder(folder);
    if (!(await hasUsers())) await stop("ask");
    await unlock();
  }
}
