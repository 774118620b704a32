import { join } from "node:path";
import { type Logger, pino } from "pino";
import { CarrelError } from "./errors.ts";
import { type Settings, secretsOf } from "./settings/settings.ts";

/** Shorter values are placeholders such as "none", and hiding them would garble ordinary words. */
const SHORTEST_SECRET = 8;
const PASSWORD_IN_ADDRESS = /(:\/\/[^\s:/@"\\]*:)[^\s/"\\]+@/g;
const LONGEST_MESSAGE = 300;
const DEEPEST_CAUSE = 3;
/** Errors quote the input that they choke on. */
const QUOTED = /".*"|“.*”|(?<!\w)'.*'(?!\w)/g;
/** Failures of a service. Other failures of Carrel's own are about what a person sent, and may repeat it. */
const OF_A_SERVICE = /_(unavailable|unreachable|refused|quota|auth|limited|listen|setting|conflict|cap)$|_price_/;

export function hideSecrets(text: string, secrets: string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .reduce((hidden, secret) => hidden.replaceAll(secret, "[hidden]"), text)
    .replace(PASSWORD_IN_ADDRESS, "$1[hidden]@");
}

/** Libraries hang whole requests on their errors, with headers and bodies, so only these parts are logged. */
function describeError(error: unknown, secrets: string[], inFull: boolean, depth = 0): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const isOurs = error instanceof CarrelError;
  // Before it is cut, which could leave half a secret.
  const message = hideSecrets(error.message, secrets);
  const [firstLine = ""] = isOurs && !OF_A_SERVICE.test(error.code) ? [] : message.split("\n");
  const code = "code" in error && ["string", "number"].includes(typeof error.code) ? error.code : undefined;
  return {
    type: error.name,
    code,
    message: inFull ? message : firstLine.replace(QUOTED, "…").slice(0, LONGEST_MESSAGE) || undefined,
    stack: isOurs
      ? undefined
      : error.stack
          ?.replace(error.message, "")
          .match(/^ +at .*/gm)
          ?.join("\n"),
    cause: error.cause && depth < DEEPEST_CAUSE ? describeError(error.cause, secrets, inFull, depth + 1) : undefined,
  };
}

/** A server logs to standard error; the terminal's commands log to a file, to keep the screen for results. */
export function createLog(settings: Settings, to: "stderr" | "file"): Logger {
  const secrets = secretsOf(settings);
  const level = settings.CARREL_LOG_LEVEL;
  const dest = to === "file" ? join(settings.CARREL_DATA_DIR, "carrel.log") : 2;
  const err = (error: unknown) => describeError(error, secrets, level === "debug" || level === "trace");
  return pino(
    { level, serializers: { err }, hooks: { streamWrite: (line) => hideSecrets(line, secrets) } },
    pino.destination({ dest, mkdir: true, sync: true }),
  );
}
