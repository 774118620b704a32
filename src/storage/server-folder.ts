import { readFile, stat } from "node:fs/promises";
import { uptime } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";

/** What the managed server keeps in its folder. */
export function serverFiles(folder: string) {
  return {
    folder,
    data: join(folder, "data"),
    log: join(folder, "mongod.log"),
    key: join(folder, "replica-set.key"),
    access: join(folder, "access.json"),
    /** An empty file for each process that uses the server, named by its process id. */
    users: join(folder, "users"),
    keeperPid: join(folder, "keeper.pid"),
    /** Why mongod could not start. */
    failure: join(folder, "failure.txt"),
  };
}

/** Starting, joining and stopping the server take turns. */
export function lockFolder(folder: string): Promise<() => Promise<void>> {
  return lockfile.lock(folder, {
    lockfilePath: join(folder, "start.lock"),
    retries: { retries: 2400, factor: 1, minTimeout: 50 },
  });
}

/** Whether the process that wrote `path` lives. A file from before the last boot names someone else's process. */
export async function ownerLives(path: string, pid: number): Promise<boolean> {
  try {
    if ((await stat(path)).mtimeMs < Date.now() - uptime() * 1000 - 5000) return false;
    if (!(pid > 0)) return false;
    process.kill(pid, 0);
    // In a container with no init process, the dead are never reaped and still answer to signals.
    const status = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
    return !/\) Z /.test(status);
  } catch {
    return false;
  }
}

/** The keeper touches its file this often. */
export const HEARTBEAT_MS = 500;
const MISSED_HEARTBEATS = 10;

/** Windows keeps counting its uptime over a shutdown, and a container gives out the same ids at each start. */
async function isBeating(path: string): Promise<boolean> {
  for (let missed = 0; missed < MISSED_HEARTBEATS; missed++, await sleep(HEARTBEAT_MS)) {
    const touched = await stat(path).catch(() => undefined);
    if (!touched) return false;
    if (Math.abs(Date.now() - touched.mtimeMs) < MISSED_HEARTBEATS * HEARTBEAT_MS) return true;
  }
  return false;
}

/** Whether the keeper runs, or the mongod that a killed keeper left behind. */
export async function isRunning(files: ReturnType<typeof serverFiles>, isPortTaken: boolean): Promise<boolean> {
  async function namesLiveProcess(path: string): Promise<boolean> {
    const pid = Number(await readFile(path, "utf8").catch(() => ""));
    return pid !== process.pid && ownerLives(path, pid);
  }
  if (await namesLiveProcess(files.keeperPid)) return isPortTaken || isBeating(files.keeperPid);
  return isPortTaken && namesLiveProcess(join(files.data, "mongod.lock"));
}
