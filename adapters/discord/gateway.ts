import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  GatewayDispatchEvents as Dispatch,
  Events,
  GatewayCloseCodes,
  GatewayIntentBits as Intent,
  SimpleShardingStrategy,
} from "discord.js";
import type { Logger } from "pino";
import { CarrelError } from "../../src/errors.ts";
import { discordWords } from "../../src/wording/discord.ts";
import { type DiscordSettings, restOptions, startFailure } from "./client.ts";
import type { Packet } from "./inbound.ts";
import { proxyWebSockets } from "./proxy.ts";

const INTENTS = [
  Intent.Guilds,
  Intent.GuildMessages,
  Intent.GuildMessageReactions,
  Intent.DirectMessages,
  Intent.DirectMessageReactions,
  Intent.MessageContent,
];
/** What the SDK needs to see, to know that it is connected. */
const SESSION_EVENTS: string[] = [Dispatch.Ready, Dispatch.Resumed, Dispatch.GuildCreate, Dispatch.GuildDelete];
const GOODBYE_MS = 2000;

/** Connecting again after one of these would only spend the day's allowance of sessions. */
function finalClose(code: number): CarrelError {
  if (code === GatewayCloseCodes.DisallowedIntents) return new CarrelError("discord_intent", discordWords.intentOff);
  return code === GatewayCloseCodes.AuthenticationFailed
    ? new CarrelError("discord_token_refused", discordWords.tokenRefused)
    : new CarrelError("discord_refused", discordWords.refused(`close code ${code}`));
}

export interface Gateway {
  /** Rejects with a `CarrelError`. */
  connect(): Promise<void>;
  close(): Promise<void>;
}

/** One session. After a lost connection the SDK resumes it, and Discord replays what was missed. */
export function createGateway(settings: DiscordSettings, log: Logger, receive: (packet: Packet) => void): Gateway {
  const ended = Promise.withResolvers<unknown>();
  let isClosed = false;
  let isUp = false;
  let stopProxying: Promise<() => void> | undefined;

  const client = new Client({
    intents: INTENTS,
    rest: restOptions(settings),
    ws: {
      buildStrategy(manager) {
        // Closed between two attempts, the SDK would go on reconnecting. Each attempt begins by asking for the session.
        const { retrieveSessionInfo } = manager.options;
        manager.options.retrieveSessionInfo = (shard) =>
          isClosed ? new Promise(() => {}) : retrieveSessionInfo(shard);
        return new SimpleShardingStrategy(manager);
      },
    },
  });
  const report = ({ message }: Error): void => log.warn({ reason: message }, "Discord's gateway reported an error");
  client.on(Events.Raw, (packet: Packet) => {
    if (!isClosed) receive({ ...packet });
    // Unnamed, it is skipped by the SDK, whose own reading of a payload can throw where nothing catches it.
    if (!SESSION_EVENTS.includes(packet.t)) packet.t = "";
  });
  client.on(Events.Error, report);
  client.on(Events.ShardError, report);
  client.on(Events.ShardReconnecting, () => {
    if (isUp && !isClosed) log.warn("The connection to Discord was lost, and is being made again");
    isUp = false;
  });
  for (const event of [Events.ShardReady, Events.ShardResume] as const) {
    client.on(event, () => {
      isUp = true;
      log.info("Connected to Discord");
    });
  }
  client.on(Events.ShardDisconnect, ({ code }) => {
    const failure = finalClose(code);
    if (isUp) log.error({ code: failure.code }, failure.message);
    ended.resolve(failure);
  });

  async function close(): Promise<void> {
    isClosed = true;
    ended.resolve(new Error("closed"));
    await Promise.race([client.destroy(), sleep(GOODBYE_MS, undefined, { ref: false })]);
    const stop = stopProxying;
    stopProxying = undefined;
    (await stop)?.();
  }

  async function connect(): Promise<void> {
    stopProxying ??= proxyWebSockets(settings);
    await stopProxying;
    const late = sleep(2 * settings.DISCORD_TIMEOUT_MS, new DOMException("", "TimeoutError"), { ref: false });
    const failed = Promise.race([ended.promise, late]).then((reason) => Promise.reject(reason));
    try {
      await Promise.race([failed, client.login(settings.DISCORD_BOT_TOKEN)]);
    } catch (error) {
      await close();
      const reason = await ended.promise;
      throw startFailure(reason instanceof CarrelError ? reason : error);
    }
  }

  return { connect, close };
}
