import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { z } from "zod";

/** A try that took this long is not repeated by every command that follows it. */
const SLOW_FAILURE_MS = 5000;
const LOCK_STALE_MS = 30_000;

const failureSchema = z.object({ way: z.string(), until: z.number(), reason: z.string() });

interface Entry {
  folder: string;
  isWhole(): boolean;
  /** Fills an empty folder, which then takes the entry's place. */
  make(draft: string): Promise<void>;
  /** How it is obtained. A failure is remembered for `restMs`, or until this changes. */
  way: string;
  restMs: number;
  signal: AbortSignal;
}

/** The innermost cause, which is the one that a person can act on. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? reasonOf(error.cause) : error.message.split("\n")[0] || error.name;
}

async function lock(folder: string, signal: AbortSignal): Promise<() => Promise<void>> {
  for (;;) {
    try {
      return await lockfile.lock(folder, { realpath: false, stale: LOCK_STALE_MS, onCompromised: () => {} });
    } catch (error) {
      if (!(error instanceof Error && "code" in error && error.code === "ELOCKED")) throw error;
      await sleep(250, undefined, { signal });
    }
  }
}

/** Makes a folder of the cache once, however many processes want it. It appears whole or not at all. */
export async function ensureEntry({ folder, isWhole, make, way, restMs, signal }: Entry): Promise<void> {
  if (isWhole()) return;
  const [draft, failureFile] = [`${folder}.draft`, `${folder}.failed`];
  const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 5 });
  await mkdir(dirname(folder), { recursive: true });
  const unlock = await lock(folder, signal);
  const startedAt = Date.now();
  try {
    if (isWhole()) return;
    const earlier = await readFile(failureFile, "utf8")
      .then((json) => failureSchema.parse(JSON.parse(json)))
      .catch(() => undefined);
    if (earlier?.way === way && earlier.until > startedAt) throw new Error(earlier.reason);
    await Promise.all([draft, folder, failureFile].map(remove));
    await mkdir(draft);
    await make(draft).catch(async (error: unknown) => {
      await remove(draft);
      if (!signal.aborted && Date.now() - startedAt > SLOW_FAILURE_MS) {
        await writeFile(failureFile, JSON.stringify({ way, until: Date.now() + restMs, reason: reasonOf(error) }));
      }
      throw error;
    });
    await rename(draft, folder);
  } finally {
    await unlock().catch(() => {});
  }
}
