import type { Settings } from "../settings/settings.ts";

/** The settings of this process: its environment, then the `.env` file. */
export async function settings(): Promise<Settings> {
  const [{ loadSettings }, { readEnvFile }, { hasProxy }] = await Promise.all([
    import("../settings/settings.ts"),
    import("../settings/env-file.ts"),
    import("../network/proxy.ts"),
  ]);
  // npm and micromamba read proxy settings from the environment, so the file's values go there.
  for (const [name, value] of Object.entries(readEnvFile(".env"))) process.env[name] ||= value;
  const loaded = loadSettings(process.env);
  // A bad address is named now, rather than as an outage of every service later.
  hasProxy(loaded);
  return loaded;
}
