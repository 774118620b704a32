import { buffer } from "node:stream/consumers";
import { listenOnLoopback, rateLimiter } from "../driver.ts";
import { contentOf, createMethods } from "./methods.ts";
import { specFaults } from "./spec.ts";
import { APP_TOKEN, BOT_TOKEN, Refusal, refuseUnless } from "./workspace.ts";

const RESPONSE_URL_USES = 5;
const BURST = { post: 5, other: 20 };

/** Slack's HTTP side: the Web API, file downloads and uploads, and response URLs. */
export async function startWebApi(workspace, paceFactor) {
  const methods = createMethods(workspace);
  const takeTurn = rateLimiter(paceFactor);
  /** Faults that wait for the next call of their method: `{method, status | error | cut | loseAnswer}`. */
  const planned = [];
  const counts = { throttled: 0 };

  function answer(response, status, body, headers = {}) {
    if (status === 429) counts.throttled++;
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify(body));
  }

  function run(method, args, token) {
    if (method === "apps.connections.open") {
      refuseUnless(token === APP_TOKEN, token === BOT_TOKEN ? "not_allowed_token_type" : "invalid_auth");
      return { url: `${workspace.url.replace("http", "ws")}/link` };
    }
    refuseUnless(token === BOT_TOKEN, token ? "invalid_auth" : "not_authed");
    if (!methods[method]) workspace.violations.push(`the stand-in has no ${method}`);
    refuseUnless(methods[method], "unknown_method");
    const [scope, , behave] = methods[method];
    refuseUnless(!scope || workspace.scopes.has(scope), "missing_scope");
    return behave(args);
  }

  function call(method, args, token, response) {
    workspace.calls.push({ method, args });
    workspace.violations.push(...specFaults(method, args));
    const index = planned.findIndex((fault) => fault.method === method);
    const fault = index < 0 ? {} : planned.splice(index, 1)[0];
    if (fault.cut) return response.destroy();
    if (fault.error) return answer(response, 200, { ok: false, error: fault.error });
    if (fault.status) return answer(response, fault.status, { ok: false }, { "retry-after": "1" });
    const intervalMs = 60_000 / (methods[method]?.[1] ?? 60);
    const waitMs =
      method === "chat.postMessage"
        ? takeTurn(args.channel, intervalMs, BURST.post)
        : takeTurn(method, intervalMs, BURST.other);
    if (waitMs > 0) {
      return answer(response, 429, { ok: false, error: "ratelimited" }, { "retry-after": Math.ceil(waitMs / 1000) });
    }
    const result = run(method, args, token);
    if (fault.loseAnswer) return response.destroy();
    answer(response, 200, { ok: true, ...result }, { "x-oauth-scopes": [...workspace.scopes].join(",") });
  }

  function download(file, token, response) {
    if (token !== BOT_TOKEN || !workspace.scopes.has("files:read")) {
      return response.writeHead(200, { "content-type": "text/html" }).end("<!DOCTYPE html><title>Slack</title>Sign in");
    }
    if (!file) return response.writeHead(404).end();
    if (file.movedTo) return response.writeHead(302, { location: file.movedTo }).end();
    const headers = { "content-type": workspace.fileObject(file).mimetype, "content-disposition": "attachment" };
    response.writeHead(200, headers).end(file.bytes);
  }

  function respond(target, args, response) {
    if (!target || ++target.uses > RESPONSE_URL_USES) return answer(response, 404, { ok: false, error: "used_url" });
    // A button's response URL overwrites the button's message, for everyone, unless told not to.
    if (target.message && args.replace_original !== false) workspace.violations.push("a whisper replaced a message");
    const privateTo = args.response_type === "in_channel" ? undefined : target.user;
    workspace.add({ ...contentOf(workspace, args), channel: target.channel, thread: args.thread_ts, privateTo });
    answer(response, 200, { ok: true });
  }

  async function route(request, response) {
    const [, area, name] = new URL(request.url, workspace.url).pathname.split("/");
    const body = await buffer(request);
    const token = request.headers.authorization?.replace("Bearer ", "");
    if (area === "api") return call(name, Object.fromEntries(new URLSearchParams(String(body))), token, response);
    if (area === "files") return download(workspace.files.get(name), token, response);
    if (area === "respond") return respond(workspace.responseUrls.get(name), JSON.parse(String(body)), response);
    if (area !== "upload" || !workspace.files.has(name)) return response.writeHead(404).end();
    const type = request.headers["content-type"] ?? "";
    const form = type.startsWith("multipart/") && new Response(body, { headers: { "content-type": type } }).formData();
    workspace.files.get(name).bytes = form ? await [...(await form).values()][0].bytes() : body;
    response.end("OK");
  }

  const listening = await listenOnLoopback((request, response) =>
    route(request, response).catch((error) => {
      if (!(error instanceof Refusal) && error.code !== "ECONNRESET") workspace.violations.push(error.stack);
      answer(response, 200, { ok: false, error: error.message });
    }),
  );
  workspace.url = listening.url;
  return { ...listening, planned, counts };
}
