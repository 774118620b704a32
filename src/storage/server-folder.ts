import { readFile, stat } from "node:fs/promises";
import { uptime } from "node:os";
import { join } from "node:path";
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

/** Whether the keeper runs, or the mongod that a killed keeper left behind. */
export async function isRunning(files: ReturnType<typeof serverFiles>): Promise<boolean> {
  for (const path of [files.keeperPid, join(files.data, "mongod.lock")]) {
    const pid = Number(await readFile(path, "utf8").catch(() => ""));
    if (pid !== process.pid && (await ownerLives(path, pid))) return true;
  }
  return false;
}
