import { buffer } from "node:stream/consumers";
import { PACE_FACTOR, rateLimiter } from "../driver.ts";
import { Refusal, TOKEN } from "./server-state.ts";
import { specFaults } from "./spec.ts";

async function readBody(request) {
  const bytes = await buffer(request);
  const type = request.headers["content-type"] ?? "";
  if (!type.startsWith("multipart/")) return { body: bytes.length ? JSON.parse(bytes) : undefined, files: [] };
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  const uploads = [...form.values()].filter((value) => typeof value !== "string");
  const files = uploads.map(async (file) => ({ name: file.name, bytes: await file.bytes() }));
  return { body: JSON.parse(form.get("payload_json")), files: await Promise.all(files) };
}

/** Checks each request, keeps the rate limits, and plays the faults set in `faults`. */
export function restListener(state, routes, faults) {
  const takeTurn = rateLimiter(PACE_FACTOR);
  const patterns = Object.keys(routes).map((name) => [name, new RegExp(`^${name.replaceAll("*", "([^/]+)")}$`)]);

  function serveFile(url, request, response) {
    if (request.headers.authorization) state.violations.push("the token was sent to the file host");
    const file = state.files.get(url.pathname.split("/")[2]);
    if (!file || Number(url.searchParams.get("hm")) < state.signature) response.writeHead(404).end();
    else response.end(file.bytes);
  }

  return async (request, response) => {
    const url = new URL(request.url, state.url);
    if (url.pathname.startsWith("/attachments/")) return serveFile(url, request, response);
    const answer = (status, json, headers = {}) =>
      json === undefined
        ? response.writeHead(204).end()
        : response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(json));
    const path = decodeURIComponent(url.pathname).replace("/api/v10", "");
    const line = `${request.method} ${path}`;
    const given = await readBody(request).catch(() => undefined);
    if (!given) return response.destroy();
    if (faults.isDown) return answer(503, { message: "Service Unavailable" });
    if (!/^\/(interactions|webhooks)/.test(path) && request.headers.authorization !== `Bot ${TOKEN}`) {
      return answer(401, { code: 0, message: "401: Unauthorized" });
    }
    const [name, pattern] = patterns.find(([, candidate]) => candidate.test(line)) ?? [];
    if (!name) {
      state.violations.push(`${line} is not served`);
      return answer(404, { code: 0, message: "404: Not Found" });
    }
    const parameters = pattern.exec(line).slice(1);
    const isPost = name === "POST /channels/*/messages" || name === "POST /channels/*/threads";
    let waitMs = /^(POST|PATCH) .*\/messages(\/\*)?$/.test(name) ? takeTurn(`${name} ${parameters[0]}`, 1000, 5) : 0;
    if (isPost && faults.throttleMs) [waitMs, faults.throttleMs] = [faults.throttleMs, 0];
    if (waitMs > 0) {
      faults.throttled++;
      const body = { message: "You are being rate limited.", retry_after: waitMs / 1000, global: false };
      return answer(429, body, { "retry-after": String(waitMs / 1000), "x-ratelimit-scope": "user" });
    }
    state.calls.push({ name, path, body: given.body });
    try {
      const result = routes[name]({ ...given, query: url.searchParams }, ...parameters);
      if (isPost && faults.loseAnswer) {
        faults.loseAnswer = false;
        return response.destroy();
      }
      answer(200, result);
    } catch (error) {
      if (!(error instanceof Refusal)) state.violations.push(`${line}: ${error.stack}`);
      answer(error.status ?? 500, { code: error.code, message: error.message });
    }
  };
}

/** Compiling the schemas is slow, so calls are checked at the end, when no interaction is waiting. */
export const faultsAgainstSpec = (calls) =>
  calls.flatMap(({ name, path, body }) => specFaults(name.split(" ")[0], path, body));
