import { LogLevel, type Logger as SdkLogger, webApi } from "@slack/bolt";
import type { Logger } from "pino";
import { DeliveryError, type DeliveryFault } from "../../src/chat/adapter.ts";
import { fetcher } from "../../src/network/connections.ts";
import { deadlineIn } from "../../src/network/deadline.ts";
import { type ProxySettings, proxyFault } from "../../src/network/proxy.ts";
import type { Settings } from "../../src/settings/settings.ts";

export type SlackSettings = Pick<Settings, Extract<keyof Settings, `SLACK_${string}`>> & ProxySettings;

const DEFAULT_RETRY_AFTER_MS = 5000;

const FAULTS: [DeliveryFault, RegExp][] = [
  ["throttled", /^(ratelimited|rate_limited|message_limit_exceeded)$/],
  ["temporary", /^(internal_error|fatal_error|service_unavailable|request_timeout|team_added_to_org|update_failed)$/],
  ["gone", /^((message|thread|file|user)_not_found|file_deleted|cannot_reply_to_message|edit_window_closed)$/],
  ["forbidden", /^((user_)?not_in_channel|channel_not_found|is_archived|is_inactive|messages_tab_disabled)$/],
  [
    "forbidden",
    /^(missing_scope|no_permission|(\w+_)?access_denied|accesslimited|restricted_action\w*|thread_locked)$/,
  ],
  ["forbidden", /^(not_authed|invalid_auth|account_inactive|token_(revoked|expired)|not_allowed_token_type)$/],
  ["forbidden", /^(cant_delete_(message|file)|not_reactable|posting_to_\w+_denied|file_uploads_\w*disabled)$/],
];

/** The SDK's debug lines hold whole payloads, so they are never logged. Its errors include routine disconnections. */
export function sdkLogger(log: Logger): SdkLogger {
  const ignore = (): void => {};
  return {
    debug: ignore,
    info: (...words: unknown[]) => log.debug(words.join(" ")),
    warn: (...words: unknown[]) => log.warn(words.join(" ")),
    error: (...words: unknown[]) => log.warn(words.join(" ")),
    getLevel: () => LogLevel.INFO,
    setLevel: ignore,
    setName: ignore,
  };
}

/** Left alone, the SDK has no time-out and retries for half an hour. Retries belong to the outbox. */
export function clientOptions(settings: SlackSettings): webApi.WebClientOptions {
  return {
    slackApiUrl: settings.SLACK_API_URL,
    timeout: settings.SLACK_TIMEOUT_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    fetch: fetcher(settings),
  };
}

/** Whether an address is Slack's own, and so may be called and shown the token. */
export function isSlackAddress(address: string, settings: SlackSettings): boolean {
  const url = URL.parse(address);
  const api = new URL(settings.SLACK_API_URL);
  if (url?.origin === api.origin) return true;
  if (url?.protocol !== "https:" || url.port) return false;
  return ["slack.com", api.hostname].some((domain) => `.${url.hostname}`.endsWith(`.${domain}`));
}

export function statusFault(status: number, retryAfter?: string | null): DeliveryError {
  const reason = `HTTP ${status}`;
  if (status === 429)
    return new DeliveryError("throttled", reason, Number(retryAfter) * 1000 || DEFAULT_RETRY_AFTER_MS);
  return new DeliveryError(status >= 500 || status === 408 ? "temporary" : "rejected", reason);
}

export function deliveryFault(error: unknown): DeliveryError {
  if (error instanceof DeliveryError) return error;
  if (error instanceof webApi.WebAPIRateLimitedError) return statusFault(429, String(error.retryAfter));
  if (error instanceof webApi.WebAPIHTTPError) return statusFault(error.statusCode);
  if (error instanceof webApi.WebAPIPlatformError) {
    const code = error.data.error;
    // The SDK passes a proxy's whole page on as the code.
    if (!/^\w{1,80}$/.test(code ?? "")) return new DeliveryError("temporary", "unreadable answer");
    const fault = FAULTS.find(([, codes]) => codes.test(code))?.[0] ?? "rejected";
    return new DeliveryError(fault, code, fault === "throttled" ? DEFAULT_RETRY_AFTER_MS : undefined);
  }
  const cause = error instanceof webApi.WebAPIRequestError ? error.original : error;
  // The SDK has no error class for a 429 without Retry-After.
  if (cause instanceof Error && cause.message.startsWith("Retry header")) return statusFault(429);
  const timedOut = cause instanceof Error && cause.name === "TimeoutError";
  return new DeliveryError("temporary", proxyFault(cause) ?? (timedOut ? "timed out" : "connection failed"));
}

export function isPassing(error: DeliveryError): boolean {
  return error.fault === "temporary" || error.fault === "throttled";
}

export interface SlackClient {
  settings: SlackSettings;
  /** Makes one attempt at a Web API call. Throws `DeliveryError`. */
  call<Result>(request: (web: webApi.WebClient) => Promise<Result>): Promise<Result>;
  /** Posts, without the token, to an address that Slack handed out. Throws `DeliveryError`. */
  send(address: string, contentType: string, body: string | Uint8Array): Promise<void>;
}

export function createClient(settings: SlackSettings, log: Logger): SlackClient {
  const web = new webApi.WebClient(settings.SLACK_BOT_TOKEN, { ...clientOptions(settings), logger: sdkLogger(log) });
  const call: SlackClient["call"] = (request) =>
    request(web).catch((error: unknown) => {
      throw deliveryFault(error);
    });
  const send: SlackClient["send"] = (address, contentType, body) =>
    call(async () => {
      if (!isSlackAddress(address, settings)) throw new DeliveryError("rejected", "not an address of Slack's");
      using deadline = deadlineIn(settings.SLACK_TIMEOUT_MS + transferMs(body.length));
      const response = await fetcher(settings)(address, {
        method: "POST",
        headers: { "content-type": contentType },
        body: typeof body === "string" ? body : new Uint8Array(body),
        redirect: "manual",
        signal: deadline.signal,
      });
      await response.arrayBuffer();
      if (!response.ok) throw statusFault(response.status, response.headers.get("retry-after"));
    });
  return { settings, call, send };
}

const SLOWEST_BYTES_PER_MS = 200;

/** The time that a file of this size is given, beyond that of any call. */
export function transferMs(bytes: number): number {
  return Math.ceil(bytes / SLOWEST_BYTES_PER_MS);
}
