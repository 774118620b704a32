import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SHARED } from "../shared.ts";

const path = join(SHARED, "specs", "telegram-bot-api.json");
const spec = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;

const SCALARS = {
  Integer: Number.isSafeInteger,
  Float: Number.isFinite,
  String: (value) => typeof value === "string",
  Boolean: (value) => typeof value === "boolean",
  InputFile: (value) => String(value).startsWith("attach://"),
};

function valueFaults(types, value, where) {
  const tries = types.map((type) => {
    if (SCALARS[type]) return SCALARS[type](value) ? [] : [`${where} is no ${type}`];
    if (type.startsWith("Array of ")) {
      if (!Array.isArray(value)) return [`${where} is no array`];
      return value.flatMap((item) => valueFaults([type.slice("Array of ".length)], item, where));
    }
    const { subtypes, fields } = spec.types[type];
    return subtypes ? valueFaults(subtypes, value, where) : fieldFaults(fields, value, where);
  });
  return tries.find((faults) => faults.length === 0) ?? tries[0];
}

function fieldFaults(fields = [], given, where) {
  const missing = fields.filter(({ name, required }) => required && given[name] === undefined);
  return [
    ...missing.map(({ name }) => `${where} needs ${name}`),
    ...Object.entries(given).flatMap(([name, value]) => {
      const field = fields.find((known) => known.name === name);
      return field ? valueFaults(field.types, value, `${where}.${name}`) : [`${where} takes no ${name}`];
    }),
  ];
}

/** How a call departs from the published description of its method. */
export function specFaults(method, args) {
  if (!spec) return [];
  return spec.methods[method] ? fieldFaults(spec.methods[method].fields, args, method) : [`${method} is unknown`];
}

/** The same for an update that the stand-in makes, so that it does not drift from Telegram's. */
export const updateFaults = (update) => (spec ? valueFaults(["Update"], update, "update") : []);
