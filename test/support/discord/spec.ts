import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { SHARED } from "../shared.ts";

const path = join(SHARED, "specs", "discord-openapi.json");
const spec = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
export const hasSpec = spec !== undefined;

const ajv = new Ajv2020({
  strict: false,
  validateFormats: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
});
if (spec) ajv.addSchema({ components: spec.components }, "discord");
const validators = new Map();

function operationAt(method, route) {
  const matches = Object.keys(spec.paths).filter((template) =>
    new RegExp(`^${template.replace(/\{\w+\}/g, "[^/]+")}$`).test(route),
  );
  const [mostLiteral] = matches.sort((a, b) => a.split("{").length - b.split("{").length);
  return spec.paths[mostLiteral]?.[method.toLowerCase()];
}

/** How a request departs from Discord's published description of its API. */
export function specFaults(method, route, body) {
  if (!spec) return [];
  const operation = operationAt(method, route);
  if (!operation) return [`${method} ${route} is not in the API`];
  const schema = operation.requestBody?.content["application/json"]?.schema;
  if (!schema) return [];
  if (!validators.has(operation)) {
    validators.set(operation, ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"discord#/'))));
  }
  const validate = validators.get(operation);
  return validate(body ?? {}) ? [] : [`${operation.operationId}: ${ajv.errorsText(validate.errors).slice(0, 600)}`];
}

/** The documented limits that the description leaves out, or that must hold without it. */
export function messageFaults(
  { content = "", embeds = [], components = [], allowed_mentions, nonce = "" },
  files = [],
) {
  const lengths = embeds.map((embed) => embed.description.length);
  const buttons = components.flatMap((row) => row.components);
  return Object.entries({
    "content is too long": content.length > 2000,
    "an embed is empty or too long": lengths.some((length) => length === 0 || length > 4096),
    "the embeds are too long together": embeds.length > 10 || lengths.reduce((a, b) => a + b, 0) > 6000,
    "too many buttons": components.length > 5 || components.some((row) => row.components.length > 5),
    "a label is empty or too long": buttons.some(({ label }) => !label.trim() || label.length > 80),
    "a custom_id repeats": new Set(buttons.map((button) => button.custom_id)).size < buttons.length,
    "the message is empty": !content.trim() && embeds.length + files.length === 0,
    "the upload is too large": files.length > 10 || files.some(({ bytes }) => bytes.length > 10 * 2 ** 20),
    "the nonce is too long": nonce.length > 25,
    "allowed_mentions is missing": !allowed_mentions,
  }).flatMap(([fault, isBroken]) => (isBroken ? [fault] : []));
}
