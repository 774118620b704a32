import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { CarrelError } from "../errors.ts";
import { readUpTo } from "../network/body.ts";
import { deadlineIn } from "../network/deadline.ts";
import { proxyFault } from "../network/proxy.ts";
import type { Settings } from "../settings/settings.ts";
import { sourceWords } from "../wording/sources.ts";
import { createGuard } from "./address-guard.ts";

export interface HttpRequest {
  url: string;
  signal: AbortSignal;
  /** Names a service whose base URL the operator has set, which is therefore trusted. Any other link is guarded. */
  service?: string;
  /** Sent to the first origin only, as they may hold a key. */
  headers?: Record<string, string>;
  attempts?: number;
}

export interface HttpReply {
  status: number;
  /** After redirects. */
  url: string;
  headers: Dispatcher.ResponseData["headers"];
  bytes: Buffer;
}

/** Returns any final answer, a 404 included. Silence, 429 and 5xx are retried, then thrown as temporary. */
export type HttpGet = (request: HttpRequest) => Promise<HttpReply>;

/** Keeps to the rate of the hosts that have one, whichever link or redirect leads there. */
export interface Pacing {
  awaitTurn(url: URL, signal: AbortSignal): Promise<void>;
  holdBack(url: URL, waitMs: number): Promise<void>;
}

const USER_AGENT = "Carrel/0.1 (research-paper assistant; fetches one paper at a reader's request)";
const ATTEMPTS = 3;
const MAX_REDIRECTS = 8;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** A longer Retry-After is left to the queue, so that a worker does not sit it out. */
const LONGEST_WAIT_MS = 30_000;
/** A whole transfer may last this many time-outs, which ends one that only trickles. */
const TIMEOUTS_PER_TRANSFER = 20;
const MB = 1024 * 1024;

export function retryAfterMs(header: string | string[] | undefined): number | undefined {
  if (typeof header !== "string") return undefined;
  const waitMs = /^\d+(\.\d+)?$/.test(header.trim()) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

export function outage(service: string, reason: string, options: { cause?: unknown; retryAfterMs?: number } = {}) {
  const wording = sourceWords.unavailable(service, reason);
  return new CarrelError("source_unavailable", wording, { ...options, temporary: true });
}

function networkFailure(cause: unknown, host: string, service: string | undefined): CarrelError {
  if (cause instanceof CarrelError) return cause;
  const atProxy = proxyFault(cause);
  if (atProxy) return outage(service ?? host, atProxy, { cause });
  const code =
    cause instanceof Error ? String("code" in cause && typeof cause.code === "string" ? cause.code : cause.name) : "";
  if (!service && code === "ENOTFOUND")
    return new CarrelError("unknown_host", sourceWords.unknownHost(host), { cause });
  if (!service && /CERT|UNABLE_TO_VERIFY/.test(code)) {
    return new CarrelError("bad_certificate", sourceWords.badCertificate(host), { cause });
  }
  return outage(service ?? host, /time_?d?out/i.test(code) ? "timed out" : `connection failed: ${code}`, { cause });
}

function webAddress(link: string, base?: URL): URL {
  const url = URL.parse(link, base?.href);
  if (!url || !/^https?:$/.test(url.protocol)) throw new CarrelError("bad_link", sourceWords.notWebLink);
  return url;
}

async function readCapped({ headers, body }: Dispatcher.ResponseData, limitMb: number): Promise<Buffer> {
  const tooLarge = () => new CarrelError("file_too_large", sourceWords.tooLarge(limitMb));
  if (Number(headers["content-length"]) > limitMb * MB) throw tooLarge();
  return readUpTo(body, limitMb * MB, tooLarge);
}

export function createHttp(settings: Settings, pacing: Pacing): HttpGet {
  const route = createGuard(settings);
  const timeoutMs = settings.CARREL_HTTP_TIMEOUT_MS;

  async function exchange(url: URL, { service, headers, signal }: HttpRequest, atHome: boolean): Promise<HttpReply> {
    try {
      const dispatcher = await route(url, atHome && service !== undefined);
      using deadline = deadlineIn(timeoutMs * TIMEOUTS_PER_TRANSFER, signal);
      const response = await dispatcher.request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: "GET",
        headers: { "user-agent": USER_AGENT, accept: "*/*", "accept-encoding": "identity", ...(atHome && headers) },
        headersTimeout: timeoutMs,
        bodyTimeout: timeoutMs,
        signal: deadline.signal,
      });
      try {
        const bytes = await readCapped(response, settings.CARREL_MAX_PDF_MB);
        return { status: response.statusCode, url: url.href, headers: response.headers, bytes };
      } finally {
        response.body.on("error", () => {}).destroy();
      }
    } catch (error) {
      signal.throwIfAborted();
      throw networkFailure(error, url.host, service);
    }
  }

  async function follow(request: HttpRequest): Promise<HttpReply> {
    const first = webAddress(request.url);
    let url = first;
    let atHome = true;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      atHome &&= url.origin === first.origin;
      await pacing.awaitTurn(url, request.signal);
      const reply = await exchange(url, request, atHome);
      const { location } = reply.headers;
      if (!REDIRECTS.has(reply.status) || typeof location !== "string") return reply;
      url = webAddress(location, url);
    }
    throw new CarrelError("too_many_redirects", sourceWords.endlessRedirects(first.host));
  }

  async function attempt(request: HttpRequest, backoffMs: number): Promise<HttpReply> {
    const reply = await follow(request);
    const { status } = reply;
    if (status < 500 && status !== 429 && status !== 408) return reply;
    const url = new URL(reply.url);
    const name = request.service ?? url.host;
    const asked = { retryAfterMs: retryAfterMs(reply.headers["retry-after"]) };
    if (status === 429 || status === 503) {
      await pacing.holdBack(url, Math.min(asked.retryAfterMs ?? backoffMs, LONGEST_WAIT_MS));
    }
    if (status !== 429) throw outage(name, `HTTP ${status}`, asked);
    throw new CarrelError("source_rate_limited", sourceWords.rateLimited(name), { ...asked, temporary: true });
  }

  return async (request) => {
    for (let tried = 1; ; tried++) {
      const backoffMs = settings.CARREL_RETRY_MS * 2 ** (tried - 1);
      try {
        return await attempt(request, backoffMs);
      } catch (error) {
        if (!(error instanceof CarrelError) || !error.temporary || tried >= (request.attempts ?? ATTEMPTS)) throw error;
        if ((error.retryAfterMs ?? 0) > LONGEST_WAIT_MS) throw error;
        await sleep(Math.max(error.retryAfterMs ?? 0, backoffMs), undefined, { signal: request.signal });
      }
    }
  };
}
