import { DiscordAPIError, HTTPError, RateLimitError, REST, RESTJSONErrorCodes, type RESTOptions } from "discord.js";
import { ZodError } from "zod";
import { DeliveryError, type DeliveryFault } from "../../src/chat/adapter.ts";
import { CarrelError } from "../../src/errors.ts";
import { fetcher } from "../../src/network/connections.ts";
import { type ProxySettings, proxyFault } from "../../src/network/proxy.ts";
import type { Settings } from "../../src/settings/settings.ts";
import { discordWords } from "../../src/wording/discord.ts";

export type DiscordSettings = Pick<Settings, Extract<keyof Settings, `DISCORD_${string}`> | "CARREL_LANGUAGE"> &
  ProxySettings;

export const Code = RESTJSONErrorCodes;

/** The SDK sits out shorter waits. Longer ones go to the outbox, which holds back every process. */
const LONGEST_OWN_WAIT_MS = 1000;
const REASON_LENGTH = 200;

/** Refusals that come as a 400, although someone in the server can lift them. */
const CLOSED_DOORS: number[] = [
  Code.ThreadLocked,
  Code.InvalidActionOnArchivedThread,
  Code.CannotSendMessagesToThisUser,
  Code.TagRequiredToCreateAForumPostInThisChannel,
  Code.MaximumActiveThreads,
  Code.MaximumNumberOfReactionsReached,
];

/** Discord's own answer. The SDK's error is not kept, since its address can hold an interaction's token. */
class Refusal extends DeliveryError {
  readonly status: number;
  readonly discordCode: number;

  constructor({ status, code, message }: DiscordAPIError) {
    let fault: DeliveryFault = "rejected";
    if (status === 404) fault = "gone";
    else if (status === 408) fault = "temporary";
    else if (status === 401 || status === 403 || CLOSED_DOORS.includes(Number(code))) fault = "forbidden";
    super(fault, message.replace(/\s+/g, " ").slice(0, REASON_LENGTH));
    this.status = status;
    this.discordCode = Number(code);
  }
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof Refusal && codes.includes(error.discordCode);
}

export function deliveryFault(error: unknown): DeliveryError {
  if (error instanceof DeliveryError) return error;
  if (error instanceof DiscordAPIError) return new Refusal(error);
  if (error instanceof RateLimitError) return new DeliveryError("throttled", "HTTP 429", Math.ceil(error.retryAfter));
  if (error instanceof HTTPError) return new DeliveryError("temporary", `HTTP ${error.status}`);
  if (error instanceof ZodError) return new DeliveryError("temporary", "unreadable answer");
  const timedOut = error instanceof Error && ["AbortError", "TimeoutError"].includes(error.name);
  return new DeliveryError("temporary", proxyFault(error) ?? (timedOut ? "timed out" : "connection failed"));
}

export function isPassing(error: unknown): boolean {
  return ["temporary", "throttled"].includes(deliveryFault(error).fault);
}

export function startFailure(error: unknown): CarrelError {
  if (error instanceof CarrelError) return error;
  const failure = deliveryFault(error);
  if (isPassing(failure)) {
    const options = { temporary: true, retryAfterMs: failure.retryAfterMs };
    return new CarrelError("discord_unreachable", discordWords.unreachable(failure.message), options);
  }
  return failure instanceof Refusal && failure.status === 401
    ? new CarrelError("discord_token_refused", discordWords.tokenRefused)
    : new CarrelError("discord_refused", discordWords.refused(failure.message));
}

/** Retries belong to the outbox. */
export function restOptions(settings: DiscordSettings): Partial<RESTOptions> {
  return {
    api: settings.DISCORD_API_URL,
    timeout: settings.DISCORD_TIMEOUT_MS,
    retries: 0,
    rejectOnRateLimit: ({ retryAfter }) => retryAfter > LONGEST_OWN_WAIT_MS,
    // The SDK's own HTTP library is an older copy, which shares a global with the one that Carrel loads.
    makeRequest: fetcher(settings) as unknown as RESTOptions["makeRequest"],
  };
}

/** Makes one attempt at a request. Throws `DeliveryError`. */
export type Call = <Result>(request: (rest: REST) => Promise<Result>) => Promise<Result>;

export function createCall(settings: DiscordSettings): Call {
  const rest = new REST(restOptions(settings));
  return (request) =>
    // The SDK forgets the token after a 401, which would make later refusals look like outages.
    request(rest.setToken(settings.DISCORD_BOT_TOKEN ?? "")).catch((error: unknown) => {
      throw deliveryFault(error);
    });
}
