import { join } from "node:path";
import { vi } from "vitest";
import { runOnce } from "../../src/cli/once.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { NO_LOCAL_MODELS } from "./embedding-server.ts";

/**
 * Runs a command as the command line does once it has read its own flags, but in this process, which saves the
 * seconds that a new one takes to load. `options` are those flags, such as `json` and `out`.
 */
export async function runHere([name, ...words], { env, cwd, ...options }) {
  const settings = loadSettings({ CARREL_DATA_DIR: join(cwd, "data"), ...NO_LOCAL_MODELS, ...env });
  const [out, err] = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  try {
    const status = await runOnce(settings, name, words, { user: "me", ...options });
    const printed = out.mock.calls.map(([text]) => String(text));
    return { status, stdout: printed.join(""), lines: options.json ? printed.map((line) => JSON.parse(line)) : [] };
  } finally {
    out.mockRestore();
    err.mockRestore();
  }
}
