import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, delimiter, join, resolve } from "node:path";
import lockfile from "proper-lockfile";
import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { networkWords } from "../wording/network.ts";
import { downloadedMongod, downloadMongod } from "./download-mongod.ts";

const onWindows = process.platform === "win32";
const program = (name: string): string => (onWindows ? `${name}.exe` : name);

function onPath(name: string): string | undefined {
  // Windows allows quotes around an entry.
  const folders = (process.env.PATH ?? "").replaceAll('"', "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, program(name))).find((path) => existsSync(path));
}

function succeeds(command: string, args: string[]): Promise<boolean> {
  return new Promise((done) => {
    // Standard output is kept for results.
    const child = spawn(command, args, { stdio: ["ignore", 2, 2] });
    child.on("error", () => done(false));
    child.on("exit", (status) => done(status === 0));
  });
}

async function fromCacheOrNetwork(cacheDir: string, settings: Settings, tell: (line: string) => void): Promise<string> {
  const prefix = join(cacheDir, "mongodb");
  const fromConda = join(prefix, onWindows ? "Library" : "", "bin", program("mongod"));
  // An install that was interrupted leaves the program without its libraries.
  const finished = join(prefix, "installed");
  if (existsSync(finished)) return fromConda;
  // Whichever build came first stays, as the other's version may not open its data.
  const downloads = join(cacheDir, "mongodb-official");
  const downloaded = await downloadedMongod(downloads);
  if (downloaded) return downloaded;

  const micromamba = settings.CARREL_MONGOD_MIRROR ? undefined : onPath("micromamba");
  if (micromamba) {
    tell(networkWords.installingMongod[settings.CARREL_LANGUAGE]);
    await rm(prefix, { recursive: true, force: true });
    if (await succeeds(micromamba, ["create", "-y", "-p", prefix, "-c", "conda-forge", "mongodb=8"])) {
      await writeFile(finished, "");
      return fromConda;
    }
  }
  return downloadMongod(downloads, settings, tell);
}

/** Looks in the setting, on PATH and in the cache, then fetches from the mirror, conda-forge or MongoDB. */
export async function findMongod(settings: Settings, tell: (line: string) => void): Promise<string> {
  const present = settings.CARREL_MONGOD ?? onPath("mongod");
  if (present) return present === basename(present) ? present : resolve(present);
  const cacheDir = resolve(settings.CARREL_CACHE_DIR);
  await mkdir(cacheDir, { recursive: true });
  const unlock = await lockfile.lock(cacheDir, {
    lockfilePath: join(cacheDir, "mongodb.lock"),
    retries: { retries: 1200, factor: 1, minTimeout: 500 },
  });
  try {
    return await fromCacheOrNetwork(cacheDir, settings, tell);
  } catch (cause) {
    const reason = cause instanceof Error ? (cause.message.split("\n")[0] ?? "") : String(cause);
    throw new CarrelError("no_mongod", networkWords.noMongod(reason), { cause });
  } finally {
    await unlock();
  }
}
