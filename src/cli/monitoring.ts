import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { CarrelError } from "../errors.ts";
import { databaseAnswers } from "../monitoring/in-time.ts";
import { monitoringWords } from "../wording/monitoring.ts";
import type { Running } from "./wiring.ts";

interface Answer {
  status: number;
  text: string;
  type?: string;
}

/** Serves /metrics and /healthz if a port is set. Returns the way to stop. */
export async function startMonitoring({ services, monitor }: Running): Promise<() => Promise<void>> {
  const { db, log, settings } = services;
  const { CARREL_METRICS_HOST: host, CARREL_METRICS_PORT: port } = settings;
  if (port === undefined) return async () => {};
  const readMetrics = (await import("../monitoring/metrics.ts")).createMetrics(services, monitor);

  async function answer({ method, url = "" }: IncomingMessage): Promise<Answer> {
    const [path] = url.split("?");
    if (method !== "GET" && method !== "HEAD") return { status: 405, text: "Use GET.\n" };
    if (path === "/metrics") return { status: 200, ...(await readMetrics()) };
    if (path !== "/healthz") return { status: 404, text: "Try /metrics or /healthz.\n" };
    const isUp = await databaseAnswers(db);
    return isUp ? { status: 200, text: "ok\n" } : { status: 503, text: "The database does not answer.\n" };
  }

  const server = createServer(async (request, response) => {
    const { status, text, type } = await answer(request).catch((err): Answer => {
      log.error({ err }, "metrics could not be read");
      return { status: 500, text: "See the log.\n" };
    });
    response.writeHead(status, { "content-type": type ?? "text/plain; charset=utf-8" }).end(text);
  });
  await once(server.listen(port, host), "listening").catch((cause: NodeJS.ErrnoException) => {
    throw new CarrelError("cannot_listen", monitoringWords.cannotListen(`${host}:${port}`, cause.code), { cause });
  });
  log.info({ host, port }, "serving /metrics and /healthz");
  return async () => {
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    await closed;
  };
}
