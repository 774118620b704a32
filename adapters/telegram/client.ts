import { Api, GrammyError, HttpError } from "grammy";
import type { UserFromGetMe } from "grammy/types";
import type { Db } from "mongodb";
import type { Logger } from "pino";
import { DeliveryError, type DeliveryFault } from "../../src/chat/adapter.ts";
import { CarrelError } from "../../src/errors.ts";
import { fetcher } from "../../src/network/connections.ts";
import { deadlineIn } from "../../src/network/deadline.ts";
import { hasProxy, proxyFault } from "../../src/network/proxy.ts";
import type { Settings } from "../../src/settings/settings.ts";
import type { Phrase } from "../../src/wording/phrase.ts";
import { telegramWords } from "../../src/wording/telegram.ts";

/** grammY declares the type of an old polyfill, and takes the standard signal all the same. */
type ApiSignal = Parameters<Api["getMe"]>[0];
export type Call<Result> = (api: Api["raw"], signal: ApiSignal) => Promise<Result>;

export interface TelegramBase {
  db: Db;
  settings: Settings;
  log: Logger;
}

export interface TelegramClient extends TelegramBase {
  botId: number;
  /** One attempt. It throws only `DeliveryError`, since grammY's own errors hold addresses with the token. */
  call<Result>(request: Call<Result>, options?: { extraMs?: number; signal?: AbortSignal }): Promise<Result>;
}

/** Telegram answered, and said no. */
export class Refusal extends DeliveryError {
  readonly status: number;
  readonly migratedTo: number | undefined;

  constructor({ error_code, description, parameters }: GrammyError, token: string) {
    const reason = String(description).replaceAll(token, "…");
    super(faultOf(error_code, reason), reason, parameters.retry_after && parameters.retry_after * 1000);
    this.status = error_code;
    this.migratedTo = parameters.migrate_to_chat_id;
  }
}

/** Telegram gives most refusals the status 400, so only their text tells them apart. */
const GONE = /message( to .*| thread)? not found|MESSAGE_ID_INVALID|TOPIC_DELETED|no text in the|can't be edited/i;
const FORBIDDEN = /rights|chat not found|_FORBIDDEN|TOPIC_CLOSED|CHAT_RESTRICTED|ADMIN_REQUIRED|can't be deleted/i;

function faultOf(status: number, reason: string): DeliveryFault {
  if (status === 429) return "throttled";
  if (status >= 500) return "temporary";
  if (status === 401 || status === 403 || FORBIDDEN.test(reason)) return "forbidden";
  return GONE.test(reason) ? "gone" : "rejected";
}

export function isPassing(error: unknown): boolean {
  return !(error instanceof DeliveryError) || error.fault === "temporary" || error.fault === "throttled";
}

/** Keeps only the system's code for the failure: its message may quote the address. */
export function lostConnection(error: unknown): DeliveryError {
  const cause = error instanceof HttpError ? error.error : error instanceof Error ? error.cause : undefined;
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  return new DeliveryError("temporary", proxyFault(cause) ?? (/^[A-Z_]+$/.test(code) ? code : "no usable answer"));
}

/** Time for a file at 100 KB a second. */
export const transferMs = (bytes: number): number => Math.ceil(bytes / 100);

/** grammY hands over a polyfill's signal, which Node's fetch does not take. */
function proxiedFetch(settings: Settings): typeof fetch {
  return (url, init) => {
    const stop = new AbortController();
    if (init?.signal?.aborted) stop.abort();
    init?.signal?.addEventListener("abort", () => stop.abort());
    return fetcher(settings)(url, { ...init, signal: stop.signal });
  };
}

export function createClient({ db, settings, log }: TelegramBase): TelegramClient {
  const token = settings.TELEGRAM_BOT_TOKEN ?? "";
  const { raw } = new Api(token, {
    apiRoot: settings.TELEGRAM_API_URL,
    ...(hasProxy(settings) && { fetch: proxiedFetch(settings) }),
  });
  return {
    db,
    settings,
    log,
    botId: Number.parseInt(token, 10),
    async call(request, { extraMs = 0, signal } = {}) {
      using deadline = deadlineIn(settings.TELEGRAM_TIMEOUT_MS + extraMs, signal);
      try {
        return await request(raw, deadline.signal as unknown as ApiSignal);
      } catch (error) {
        throw error instanceof GrammyError ? new Refusal(error, token) : lostConnection(error);
      }
    },
  };
}

/** Explains a call that failed while starting: an outage, or else what `refused` says. */
export function setupFailure(error: unknown, refused = telegramWords.tokenRefused): CarrelError {
  if (error instanceof CarrelError) return error;
  const reason = error instanceof Error ? error.message : String(error);
  const temporary = isPassing(error);
  const wording: Phrase = temporary ? telegramWords.unreachable(reason) : refused(reason);
  return new CarrelError(temporary ? "telegram_unreachable" : "telegram_refused", wording, { temporary });
}

export function identify(client: TelegramClient): Promise<UserFromGetMe> {
  return client.call((api, signal) => api.getMe(signal));
}
