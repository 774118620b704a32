import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

export const ASREVIEW_VERSION = "3.0.8";

/** `ASREVIEW_PYTHON` names a Python that has it already. Otherwise it gets an environment of its own. */
function install(cacheFolder) {
  if (process.env.ASREVIEW_PYTHON) return process.env.ASREVIEW_PYTHON;
  const folder = join(cacheFolder, "bench", "asreview");
  const onWindows = process.platform === "win32";
  const python = onWindows ? join(folder, "Scripts", "python.exe") : join(folder, "bin", "python");
  if (!existsSync(python)) execFileSync(onWindows ? "python" : "python3", ["-m", "venv", folder]);
  execFileSync(python, ["-m", "pip", "install", "--quiet", `asreview==${ASREVIEW_VERSION}`], { stdio: "pipe" });
  return python;
}

/** For each task `{path, starts, needed, batch}`, the order in which the records were read from each start. */
export function runAsreview(tasks, cacheFolder) {
  const output = execFileSync(install(cacheFolder), [join(import.meta.dirname, "asreview-run.py")], {
    // It leaves a cache of its own in the working folder.
    cwd: cacheFolder,
    input: JSON.stringify(tasks),
    env: { ...process.env, OPENBLAS_NUM_THREADS: "1" },
    maxBuffer: 2 ** 28,
  });
  return JSON.parse(output.toString());
}
