import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import lockfile from "proper-lockfile";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { setupWords } from "../wording/setup.ts";

const onWindows = process.platform === "win32";
const program = (name: string): string => (onWindows ? `${name}.exe` : name);

function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program(name)))
    .find((path) => existsSync(path));
}

function succeeds(command: string, args: string[]): Promise<boolean> {
  return new Promise((resolve) => {
    // Standard output is kept for results.
    const child = spawn(command, args, { stdio: ["ignore", 2, 2] });
    child.on("error", () => resolve(false));
    child.on("exit", (status) => resolve(status === 0));
  });
}

async function fromCondaForge(cacheDir: string, tell: (line: string) => void): Promise<string | undefined> {
  const prefix = join(cacheDir, "mongodb");
  const path = join(prefix, onWindows ? "Library" : "", "bin", program("mongod"));
  // An install that was interrupted leaves the program without its libraries.
  const finished = join(prefix, "installed");
  if (existsSync(finished)) return path;
  const micromamba = onPath("micromamba");
  if (!micromamba) return undefined;
  tell("Installing MongoDB from conda-forge. This takes about a minute, once.");
  await rm(prefix, { recursive: true, force: true });
  if (!(await succeeds(micromamba, ["create", "-y", "-p", prefix, "-c", "conda-forge", "mongodb=8"]))) return;
  await writeFile(finished, "");
  return path;
}

async function fromMongoDb(cacheDir: string, tell: (line: string) => void): Promise<string> {
  const { DryMongoBinary, MongoBinary } = await import("mongodb-memory-server-core");
  const options = { downloadDir: join(cacheDir, "mongodb-official"), version: "8.0.17" };
  const cached = await DryMongoBinary.locateBinary(options);
  if (cached) return cached;
  tell("Downloading MongoDB. This takes a few minutes, once.");
  // The downloader shows its progress on standard output, which is kept for results.
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  try {
    return await MongoBinary.getPath(options);
  } finally {
    process.stdout.write = write;
  }
}

/** Looks in the setting, on PATH and in the cache, then fetches from conda-forge or from MongoDB. */
export async function findMongod(settings: Settings, tell: (line: string) => void): Promise<string> {
  const present = settings.CARREL_MONGOD ?? onPath("mongod");
  if (present) return present;
  const cacheDir = settings.CARREL_CACHE_DIR;
  await mkdir(cacheDir, { recursive: true });
  const unlock = await lockfile.lock(cacheDir, {
    lockfilePath: join(cacheDir, "mongodb.lock"),
    retries: { retries: 1200, factor: 1, minTimeout: 500 },
  });
  try {
    return (await fromCondaForge(cacheDir, tell)) ?? (await fromMongoDb(cacheDir, tell));
  } catch (cause) {
    const reason = cause instanceof Error ? (cause.message.split("\n")[0] ?? "") : String(cause);
    throw new CarrelError("no_mongod", setupWords.noMongod(reason), { cause });
  } finally {
    await unlock();
  }
}
