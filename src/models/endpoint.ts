import { setTimeout as sleep } from "node:timers/promises";
import type { OpenAI } from "openai";
import { CarrelError } from "../errors.ts";
import { createDispatcher } from "../network/connections.ts";
import { deadlineIn } from "../network/deadline.ts";
import { proxyFault } from "../network/proxy.ts";
import type { Settings } from "../settings/settings.ts";
import { modelWords } from "../wording/models.ts";

const OPENAI_URL = "https://api.openai.com/v1";
const ATTEMPTS = 3;
/** A longer wait is left to the queue. */
const LONGEST_WAIT_MS = 30_000;
const REASON_LENGTH = 200;
const HOSTED_TIMEOUT_MS = 300_000;
/** A model on this machine's CPU may need many minutes for one prompt, and serves its calls in turn. */
const LOOPBACK_TIMEOUT_MS = 3_600_000;

/** It is not tried again: the server would start from nothing, and take as long. */
class TimedOut extends CarrelError {}

/** The server understood the request and said no. Its reason may show how to ask instead. */
export class Rejection extends CarrelError {
  readonly status: number;
  readonly reason: string;

  constructor(provider: string, status: number, reason: string) {
    super("model_rejected", modelWords.rejected(provider, `HTTP ${status}: ${reason.slice(0, REASON_LENGTH)}`));
    this.status = status;
    this.reason = reason;
  }
}

interface Exchange {
  /** Makes it a POST. */
  body?: object;
  timeoutMs: number;
  attempts?: number;
  signal?: AbortSignal;
}

/** One OpenAI-compatible server: time-outs, retries, and its failures as errors that hold no key. */
export class Endpoint {
  readonly baseUrl: string;
  readonly provider: string;
  readonly loopback: boolean;
  readonly replyTimeoutMs: number;
  readonly #settings: Settings;
  #client: Promise<OpenAI> | undefined;

  constructor(settings: Settings) {
    const url = new URL(settings.OPENAI_BASE_URL ?? OPENAI_URL);
    this.baseUrl = url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, "");
    this.provider = url.hostname === new URL(OPENAI_URL).hostname ? "OpenAI" : url.hostname;
    this.loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
    this.replyTimeoutMs = settings.CARREL_MODEL_TIMEOUT_MS ?? (this.loopback ? LOOPBACK_TIMEOUT_MS : HOSTED_TIMEOUT_MS);
    this.#settings = settings;
  }

  async send(url: string, exchange: Exchange): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#sendOnce(url, exchange);
      } catch (error) {
        if (!(error instanceof CarrelError && error.temporary) || attempt >= (exchange.attempts ?? ATTEMPTS))
          throw error;
        if (error instanceof TimedOut || (error.retryAfterMs ?? 0) > LONGEST_WAIT_MS) throw error;
        const backoffMs = this.#settings.CARREL_RETRY_MS * 2 ** (attempt - 1) * (1 + Math.random() / 4);
        await sleep(Math.max(backoffMs, error.retryAfterMs ?? 0), undefined, { signal: exchange.signal });
      }
    }
  }

  async #sendOnce(url: string, { body, timeoutMs, signal }: Exchange): Promise<unknown> {
    this.#client ??= this.#connect();
    const client = await this.#client;
    // The SDK's own time-out stops at the headers; this one covers the body too.
    using deadline = deadlineIn(timeoutMs, signal);
    const options = { body, timeout: timeoutMs * 2, signal: deadline.signal };
    try {
      return await (body ? client.post(url, options) : client.get(url, options));
    } catch (error) {
      signal?.throwIfAborted();
      if (deadline.signal.aborted)
        throw new TimedOut("model_unavailable", modelWords.timedOut(this.provider), TEMPORARY);
      throw await this.#explain(error);
    }
  }

  async #connect(): Promise<OpenAI> {
    const [{ OpenAI }, undici] = await Promise.all([import("openai"), import("undici")]);
    // A model on a CPU can take longer than the five minutes that fetch waits by default.
    const patience = { headersTimeout: 0, bodyTimeout: 0 };
    const key = this.#settings.OPENAI_API_KEY;
    return new OpenAI({
      baseURL: this.baseUrl,
      apiKey: key ?? "none",
      maxRetries: 0,
      logLevel: "off",
      fetch: undici.fetch as unknown as typeof fetch,
      fetchOptions: { dispatcher: await createDispatcher(this.#settings, patience) },
    });
  }

  /** The SDK's error is not kept as a cause, because servers echo keys in it. */
  async #explain(error: unknown): Promise<CarrelError> {
    const { APIError } = await import("openai");
    const { provider } = this;
    if (!(error instanceof APIError) || error.status === undefined) {
      return new CarrelError(
        "model_unavailable",
        modelWords.unavailable(provider, proxyFault(error) ?? systemCode(error)),
        TEMPORARY,
      );
    }
    const { status, headers } = error;
    const key = this.#settings.OPENAI_API_KEY;
    const said = [error.message.replace(/^\d+ /, ""), error.code, error.type].filter(Boolean).join(" · ");
    const reason = key ? said.replaceAll(key, "[key]") : said;
    if (status === 402 || [error.code, error.type].includes("insufficient_quota")) {
      return new CarrelError("model_quota", modelWords.quota(provider));
    }
    if (status === 401 || status === 403) return new CarrelError("model_auth", modelWords.auth(provider));
    // Older llama.cpp servers answer 500 to a format or a length that they cannot take.
    const permanent = /response_format|json_schema|context (size|length)|too large to process/i.test(reason);
    if ([408, 409, 429].includes(status) || (status >= 500 && !permanent)) {
      const wording = status === 429 ? modelWords.busy(provider) : modelWords.unavailable(provider, `HTTP ${status}`);
      return new CarrelError("model_unavailable", wording, { ...TEMPORARY, retryAfterMs: retryAfterMs(headers) });
    }
    return new Rejection(provider, status, reason);
  }
}

const TEMPORARY = { temporary: true };

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get("retry-after");
  if (!value) return undefined;
  const waitMs = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return waitMs > 0 ? waitMs : undefined;
}

function systemCode(error: unknown): string {
  if (!(error instanceof Error)) return "no reply";
  return "code" in error && typeof error.code === "string" ? error.code : systemCode(error.cause);
}
