import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { NO_LOCAL_MODELS } from "./embedding-server.ts";
import { ROOT } from "./shared.ts";

export async function tempFolder() {
  const folder = await mkdtemp(join(tmpdir(), "carrel-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

/** Starts the installed command with none of the developer's own keys or tokens. */
export function spawnCarrel(args, { env, cwd }) {
  const { PATH, HOME, SystemRoot, CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const base = { PATH, HOME, SystemRoot, CARREL_MONGOD, CARREL_CACHE_DIR, CARREL_DATA_DIR: join(cwd, "data") };
  return spawn(process.execPath, [join(ROOT, "bin", "carrel.js"), ...args], {
    cwd,
    env: { ...base, ...NO_LOCAL_MODELS, ...env },
  });
}

export async function runCarrel(args, { env, cwd, input = "" }) {
  const child = spawnCarrel(args, { env, cwd });
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return {
    stdout,
    stderr,
    status,
    get lines() {
      return stdout
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line));
    },
  };
}
