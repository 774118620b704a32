import type { Settings } from "../settings/settings.ts";

/** The settings of this process: its environment, then the `.env` file. */
export async function settings(): Promise<Settings> {
  const [{ loadSettings }, { readEnvFile }] = await Promise.all([
    import("../settings/settings.ts"),
    import("../settings/env-file.ts"),
  ]);
  // Libraries read proxy settings from the environment, so the file's values go there.
  for (const [name, value] of Object.entries(readEnvFile(".env"))) process.env[name] ||= value;
  return loadSettings(process.env);
}
