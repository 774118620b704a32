import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SHARED } from "../shared.ts";

const path = join(SHARED, "specs", "slack-methods.json");
const methods = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
export const hasSpec = methods !== undefined;

const FORMS = { boolean: /^(true|false|0|1)$/, integer: /^\d+$/, number: /^\d+$/, timestamp: /^\d+(\.\d+)?$/ };

/** How a call departs from Slack's published description of its method. */
export function specFaults(method, args) {
  if (!methods) return [];
  const spec = methods[method];
  if (!spec || spec.deprecated) return [`${method} is unknown or deprecated`];
  const faults = Object.entries(spec.args)
    .filter(([name, arg]) => arg.required && name !== "token" && !args[name])
    .map(([name]) => `${method} needs ${name}`);
  for (const [name, value] of Object.entries(args)) {
    const arg = spec.args[name];
    if (!arg && name !== "token") faults.push(`${method} takes no ${name}`);
    if (FORMS[arg?.type]?.test(value) === false) faults.push(`${method}: ${name}=${value} is no ${arg.type}`);
  }
  return faults;
}
