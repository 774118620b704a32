import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { encoderWords } from "../../wording/encoders.ts";
import { ensureEntry } from "./cache-entry.ts";
import type { StoreNeeds } from "./model-store.ts";

const PACKAGE = "onnxruntime-node";
/** The same as in package.json. */
export const NATIVE_VERSION = "1.31.1";
const BUILDS = ["linux-x64", "linux-arm64", "darwin-arm64", "win32-x64", "win32-arm64"];
const INSTALL_TIMEOUT_MS = 300_000;
const REST_MS = 86_400_000;

function isBeside(folder: string): boolean {
  try {
    return Boolean(createRequire(join(folder, "index.js")).resolve(PACKAGE));
  } catch {
    return false;
  }
}

async function install(folder: string, signal: AbortSignal): Promise<void> {
  await writeFile(join(folder, "package.json"), JSON.stringify({ dependencies: { [PACKAGE]: NATIVE_VERSION } }));
  const args = "install --global=false --workspaces=false --ignore-scripts --no-audit --no-fund --fetch-retries=0";
  const options = { cwd: folder, stdio: "ignore", signal, timeout: INSTALL_TIMEOUT_MS } as const;
  const npm =
    process.platform === "win32"
      ? spawn(`npm ${args}`, { ...options, shell: true })
      : spawn("npm", args.split(" "), options);
  const [status] = await once(npm, "exit");
  if (status !== 0) throw new Error("npm could not install it");
}

/**
 * The folder from which the native runtime is found, if it can be had. Its install script fetches GPU libraries, and
 * where that fails npm leaves the whole package out. It runs without them, so it is then installed with no scripts.
 */
export async function findNativeRuntime(
  { settings, signal, tell }: Omit<StoreNeeds, "worker">,
  home = import.meta.dirname,
): Promise<string | undefined> {
  if (settings.CARREL_ENCODER_RUNTIME === "wasm") return undefined;
  if (isBeside(home)) return home;
  if (!BUILDS.includes(`${process.platform}-${process.arch}`)) return undefined;
  const folder = resolve(settings.CARREL_CACHE_DIR, `${PACKAGE}-${NATIVE_VERSION}`);
  const make = (draft: string): Promise<void> => {
    tell(encoderWords.installingRuntime);
    return install(draft, signal);
  };
  return ensureEntry({ folder, make, signal, way: "npm", restMs: REST_MS, isWhole: () => existsSync(folder) }).then(
    () => folder,
    () => undefined,
  );
}
