import { join } from "node:path";
import { type Logger, pino } from "pino";
import { type Settings, secretsOf } from "./settings/settings.ts";

/** Shorter values are placeholders such as "none", and hiding them would garble ordinary words. */
const SHORTEST_SECRET = 8;

export function hideSecrets(text: string, secrets: string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((hidden, secret) => hidden.replaceAll(secret, "[hidden]"), text);
}

/** A server logs to standard error; the terminal's commands log to a file, to keep the screen for results. */
export function createLog(settings: Settings, to: "stderr" | "file"): Logger {
  const secrets = secretsOf(settings);
  const dest = to === "file" ? join(settings.CARREL_DATA_DIR, "carrel.log") : 2;
  return pino(
    { level: settings.CARREL_LOG_LEVEL, hooks: { streamWrite: (line) => hideSecrets(line, secrets) } },
    pino.destination({ dest, mkdir: true, sync: true }),
  );
}
