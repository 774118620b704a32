import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { tempFolder } from "./cli.ts";
import { listenOnLoopback } from "./driver.ts";

const [USER, PASSWORD] = ["lab", "p@ss/w#rd"];
const LOGIN = `${USER}:${encodeURIComponent(PASSWORD)}`;

async function certificate() {
  const folder = await tempFolder();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout key.pem -out cert.pem";
  const names = "-subj /CN=carrel.test -addext subjectAltName=DNS:*.carrel.test";
  execFileSync("openssl", `${request} ${names}`.split(" "), { cwd: folder, stdio: "ignore" });
  const path = join(folder, "cert.pem");
  return { path, cert: readFileSync(path), key: readFileSync(join(folder, "key.pem")) };
}

/**
 * An HTTP and a SOCKS5 proxy on loopback, with a password. Through them alone, `hide` makes a stand-in reachable as
 * https://NAME.carrel.test, also in the addresses that the stand-in hands out. They lead nowhere else.
 */
export async function startProxy() {
  const { path: certificatePath, cert, key } = await certificate();
  const origins = new Map();
  /** "METHOD host/path", with WS as a WebSocket's method and TCP for anything but HTTPS. */
  const seen = [];
  const sockets = new Set();

  function disguise(text) {
    for (const [name, { host }] of origins)
      text = text.replaceAll(`http://${host}`, `https://${name}`).replaceAll(`ws://${host}`, `wss://${name}`);
    return text;
  }

  const site = createTlsServer({ cert, key }, (request, response) => {
    const { method, headers, url } = request;
    seen.push(`${method} ${headers.host}${url}`);
    const onward = forward(
      new URL(url, origins.get(headers.host)),
      { method, headers, agent: false },
      async (reply) => {
        const { "content-length": _, "transfer-encoding": __, ...kept } = reply.headers;
        const body = await buffer(reply).catch(() => undefined);
        if (!body) return response.destroy();
        response
          .writeHead(reply.statusCode, kept)
          .end(/json/.test(kept["content-type"]) ? disguise(String(body)) : body);
      },
    );
    request.pipe(onward.on("error", () => response.destroy()));
    response.on("close", () => onward.destroy());
  });
  site.on("upgrade", (request, socket, head) => {
    seen.push(`WS ${request.headers.host}${request.url}`);
    new WebSocketServer({ noServer: true }).handleUpgrade(request, socket, head, (near) => {
      const far = new WebSocket(`ws://${origins.get(request.headers.host).host}${request.url}`);
      far.on("message", (data) => near.send(disguise(String(data))));
      near.on("message", (data) => far.send(String(data)));
      for (const end of [near, far]) end.on("error", () => {}).on("close", () => (end === far ? near : far).close());
    });
  });

  function tunnel(socket, name, port) {
    sockets.add(socket);
    if (port === 443) return site.emit("connection", socket);
    seen.push(`TCP ${name}`);
    const far = connect(Number(origins.get(name).port), "127.0.0.1").on("error", () => socket.destroy());
    socket.pipe(far).pipe(socket);
    socket.on("close", () => far.destroy());
  }

  const http = await listenOnLoopback((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    response.writeHead(502).end();
  });
  http.server.on("connect", ({ url, headers }, socket) => {
    socket.on("error", () => {});
    const [name, port] = url.split(":");
    if (headers["proxy-authorization"] !== `Basic ${btoa(`${USER}:${PASSWORD}`)}`)
      return socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    if (!origins.has(name)) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    tunnel(socket, name, Number(port));
  });

  const socks = createTcpServer(async (socket) => {
    socket.on("error", () => {});
    const next = () => new Promise((resolve) => socket.once("data", resolve));
    await next();
    socket.write(Buffer.of(5, 2));
    if (!String(await next()).endsWith(PASSWORD)) return socket.end(Buffer.of(1, 1));
    socket.write(Buffer.of(1, 0));
    const wish = await next();
    const name = String(wish.subarray(5, -2));
    if (!origins.has(name)) return socket.end(Buffer.of(5, 2, 0, 1, 0, 0, 0, 0, 0, 0));
    socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    tunnel(socket, name, wish.readUInt16BE(wish.length - 2));
  });
  await once(socks.listen(0, "127.0.0.1"), "listening");

  onTestFinished(async () => {
    for (const socket of sockets) socket.destroy();
    socks.close();
    await http.close();
  });
  const socksPort = socks.address().port;
  return {
    seen,
    certificatePath,
    url: `http://${LOGIN}@127.0.0.1:${http.port}`,
    socksUrl: `socks5h://${LOGIN}@127.0.0.1:${socksPort}`,
    /** For a MongoDB address. */
    socksOptions: { proxyHost: "127.0.0.1", proxyPort: socksPort, proxyUsername: USER, proxyPassword: PASSWORD },
    /** Gives a stand-in's settings with its address replaced. */
    hide(name, env) {
      const address = Object.values(env).find((value) => /^(http|mongodb):\/\//.test(value));
      origins.set(`${name}.carrel.test`, new URL(address));
      return JSON.parse(disguise(JSON.stringify(env)));
    },
  };
}
