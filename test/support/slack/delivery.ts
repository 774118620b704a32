import { createHmac, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { APP_ID, SIGNING_SECRET } from "./workspace.ts";

const RETRY_AFTER_MS = [0, 60_000, 300_000];

/** Slack's way to the app over Socket Mode. `send` resolves to the acknowledgement, or to undefined without one. */
export function socketTransport(server, ackMs) {
  const sockets = new WebSocketServer({ server });
  const waiting = new Map();
  sockets.on("connection", (socket) => {
    socket.on("error", () => socket.terminate());
    socket.on("message", (data) => {
      const { envelope_id, payload } = JSON.parse(String(data));
      waiting.get(envelope_id)?.(payload ?? {});
    });
    socket.send(JSON.stringify({ type: "hello", num_connections: 1, connection_info: { app_id: APP_ID } }));
  });
  const pinging = setInterval(() => {
    for (const socket of sockets.clients) socket.ping();
  }, 5000).unref();
  const open = () => [...sockets.clients].findLast((socket) => socket.readyState === socket.OPEN);
  const drop = () => {
    for (const socket of sockets.clients) socket.terminate();
  };

  async function send(type, payload, attempt) {
    const deadline = Date.now() + ackMs;
    while (!open() && Date.now() < deadline) await sleep(10, undefined, { ref: false });
    const socket = open();
    if (!socket) return undefined;
    const envelope_id = randomUUID();
    const { promise, resolve } = Promise.withResolvers();
    waiting.set(envelope_id, resolve);
    const isEvent = type === "events_api";
    const retry_attempt = isEvent ? attempt : undefined;
    socket.send(JSON.stringify({ type, envelope_id, payload, accepts_response_payload: !isEvent, retry_attempt }));
    const ack = await Promise.race([promise, sleep(ackMs, undefined, { ref: false })]);
    waiting.delete(envelope_id);
    return ack;
  }

  return {
    send,
    drop,
    refresh: () => open().send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" })),
    close() {
      clearInterval(pinging);
      drop();
      sockets.close();
    },
  };
}

export function signedPost(url, type, payload, { secret = SIGNING_SECRET, ageSeconds = 0, attempt = 0, signal } = {}) {
  const isEvent = type === "events_api";
  const form = () => new URLSearchParams(type === "interactive" ? { payload: JSON.stringify(payload) } : payload);
  const body = isEvent ? JSON.stringify(payload) : String(form());
  const timestamp = String(Math.floor(Date.now() / 1000) - ageSeconds);
  const headers = {
    connection: "close",
    "content-type": isEvent ? "application/json" : "application/x-www-form-urlencoded",
    "x-slack-request-timestamp": timestamp,
    "x-slack-signature": `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`,
    ...(attempt > 0 && { "x-slack-retry-num": String(attempt), "x-slack-retry-reason": "http_timeout" }),
  };
  return fetch(url, { method: "POST", headers, body, signal });
}

/** The same over signed HTTP requests. */
export function httpTransport(url, ackMs) {
  async function send(type, payload, attempt) {
    try {
      const response = await signedPost(url, type, payload, { attempt, signal: AbortSignal.timeout(ackMs) });
      const text = await response.text();
      return response.ok ? { text } : undefined;
    } catch {
      return undefined;
    }
  }
  return { send, drop() {}, close() {} };
}

/** Events are sent again until acknowledged. Commands and buttons are sent once, and the person sees the failure. */
export function createDelivery(transport, paceFactor) {
  let closed = false;
  /** Events that Slack has stopped sending. */
  const abandoned = [];

  async function retry(payload) {
    for (const [index, waitMs] of RETRY_AFTER_MS.entries()) {
      await sleep(waitMs * paceFactor, undefined, { ref: false });
      if (closed || (await transport.send("events_api", payload, index + 1))) return;
    }
    abandoned.push(payload.event);
  }

  return {
    abandoned,
    async deliver({ type, payload }, attempt = 0) {
      if (closed || (await transport.send(type, payload, attempt))) return;
      if (type !== "events_api") throw new Error("Slack told the person that Carrel did not respond");
      void retry(payload);
    },
    close() {
      closed = true;
      transport.close();
    },
  };
}
