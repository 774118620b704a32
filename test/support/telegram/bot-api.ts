import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { listenOnLoopback, PACE_FACTOR, rateLimiter } from "../driver.ts";
import { badRequest, Refused, TOKEN } from "./chats.ts";
import { createMethods } from "./methods.ts";
import { specFaults } from "./spec.ts";

const POSTS = /^send(Message|RichMessage|Photo|Document)$/;

/** In a form every value is text, and those that are not strings are JSON. */
function readForm(body, boundary) {
  const [args, uploads] = [{}, new Map()];
  for (const part of body.toString("latin1").split(`--${boundary}`).slice(1, -1)) {
    const [, name, fileName, content] = /name="([^"]+)"(?:;filename=([^\r]*))?.*?\r\n\r\n(.*)\r\n$/s.exec(part);
    const bytes = Buffer.from(content, "latin1");
    if (fileName) uploads.set(name, { name: Buffer.from(fileName, "latin1").toString(), bytes });
    else args[name] = /^(caption|photo|document)$/.test(name) ? bytes.toString() : JSON.parse(bytes.toString());
  }
  return { args, uploads };
}

export async function startBotApi({ world, delivery, bot, faults }) {
  const calls = [];
  const next = { throttle: false, lose: false };
  const counts = { throttled: 0 };
  const turn = rateLimiter(PACE_FACTOR);
  function broke(reason) {
    faults.push(reason);
    return badRequest(reason);
  }
  const methods = createMethods({ world, delivery, bot, broke });

  function keepToRate(method, { chat_id }) {
    const isPost = POSTS.test(method);
    if (!isPost && !method.startsWith("edit")) return;
    const inGroup = chat_id < 0 ? turn(`${isPost} ${chat_id}`, 3000, 10) : 0;
    const waitMs = isPost && next.throttle ? 50 : inGroup || turn(`${chat_id}`, 1000, 10) || turn("all", 33, 30);
    if (isPost) next.throttle = false;
    if (waitMs === 0) return;
    counts.throttled++;
    // Telegram gives whole seconds, which the stand-in shrinks with its intervals.
    throw new Refused(429, "Too Many Requests: retry later", { retry_after: waitMs / 1000 });
  }

  async function answer(request, response) {
    const [, isFile, token, method] = /^\/(file\/)?bot([^/]*)\/(?:documents\/)?(.*)$/.exec(request.url);
    const body = await buffer(request);
    if (token !== TOKEN) throw new Refused(401, "Unauthorized");
    if (isFile) return bot.filesDown ? request.socket.destroy() : response.end(world.files.get(method));
    const boundary = /boundary=(.*)/.exec(request.headers["content-type"])?.[1];
    const { args, uploads } = boundary ? readForm(body, boundary) : { args: JSON.parse(body.toString() || "{}") };
    calls.push({ method, args });
    const [fault] = methods[method] ? specFaults(method, args) : [`${method} has no stand-in`];
    if (fault) throw broke(fault);
    keepToRate(method, args);
    const result = await methods[method](args, uploads, once(response, "close"));
    if (!(next.lose && POSTS.test(method))) return response.end(JSON.stringify({ ok: true, result }));
    next.lose = false;
    request.socket.destroy();
  }

  const listening = await listenOnLoopback((request, response) =>
    answer(request, response).catch((error) => {
      if (error instanceof Refused)
        return response.writeHead(error.answer.error_code).end(JSON.stringify(error.answer));
      if (error.code !== "ECONNRESET") faults.push(error.stack);
      response.destroy();
    }),
  );
  return { ...listening, calls, next, counts };
}
