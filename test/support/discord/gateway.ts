import { once } from "node:events";
import { WebSocketServer } from "ws";
import { BOT, GUILD, guildOf, newId, TOKEN } from "./server-state.ts";

const MESSAGE_CONTENT = 1 << 15;
const INTENTS = { MESSAGE_CREATE: [1 << 9, 1 << 12], MESSAGE_REACTION_ADD: [1 << 10, 1 << 13] };

/** Discord's gateway: one session, whose events are numbered and replayed on a resume. */
export function createGateway(server, state) {
  const sockets = new WebSocketServer({ server });
  const counts = { connections: 0, identifies: 0, resumes: 0 };
  let session;
  const send = (packet) => session?.socket.send(JSON.stringify(packet), () => {});

  function dispatch(t, d) {
    const intent = INTENTS[t]?.[d.guild_id ? 0 : 1];
    if (!session || (intent && !(session.intents & intent))) return undefined;
    const packet = { op: 0, t, s: session.sent.length + 1, d };
    session.sent.push(packet);
    send(packet);
    return packet;
  }

  function identify(socket, { token, intents }) {
    counts.identifies++;
    if (token !== TOKEN) return socket.close(4004);
    if (intents & MESSAGE_CONTENT && !state.hasContentIntent) return socket.close(4014);
    session = { id: newId(), socket, intents, sent: [] };
    dispatch("READY", {
      v: 10,
      user: BOT,
      guilds: [{ id: GUILD, unavailable: true }],
      session_id: session.id,
      resume_gateway_url: state.url.replace("http", "ws"),
      application: { id: BOT.id, flags: 0 },
    });
    dispatch("GUILD_CREATE", guildOf(state));
  }

  function resume(socket, { session_id, seq }) {
    if (session_id !== session?.id) return socket.send(JSON.stringify({ op: 9, d: false }));
    counts.resumes++;
    session.socket = socket;
    for (const packet of session.sent.slice(seq)) send(packet);
    dispatch("RESUMED", {});
  }

  sockets.on("connection", (socket) => {
    counts.connections++;
    socket.on("error", () => {});
    socket.on("message", (data) => {
      const { op, d } = JSON.parse(data);
      if (op === 1) socket.send(JSON.stringify({ op: 11 }));
      if (op === 2) identify(socket, d);
      if (op === 6) resume(socket, d);
    });
    socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval: 41_250 } }));
  });

  return {
    counts,
    dispatch,
    send,
    /** Resolves when what has been sent has been read, or at once if there is no connection. */
    async flush() {
      const socket = session?.socket;
      if (socket?.readyState !== 1) return;
      socket.ping();
      const done = new AbortController();
      await Promise.race(["pong", "close"].map((event) => once(socket, event, done).catch(() => {})));
      done.abort();
    },
    /** Without a code, there is no goodbye. */
    cut(code) {
      for (const socket of sockets.clients) code ? socket.close(code) : socket.terminate();
    },
  };
}
