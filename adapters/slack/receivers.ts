import { setTimeout as sleep } from "node:timers/promises";
import { type App, HTTPReceiver, type Receiver, type ReceiverEvent, SocketModeReceiver } from "@slack/bolt";
import type { Logger } from "pino";
import { CarrelError } from "../../src/errors.ts";
import { createDispatcher } from "../../src/network/connections.ts";
import { deadlineIn } from "../../src/network/deadline.ts";
import { hasProxy } from "../../src/network/proxy.ts";
import { slackWords } from "../../src/wording/slack.ts";
import { clientOptions, deliveryFault, isPassing, type SlackSettings, sdkLogger } from "./client.ts";

const RECONNECT_MS = { first: 250, longest: 60_000 };
/** A connection that lasted this long was sound, so the next attempt need not wait. */
const SETTLED_MS = 10_000;
const GOODBYE_MS = 2000;

/** Resolves once the delivery is safe to acknowledge. */
type Store = (body: unknown) => Promise<void>;
export type StopReceiving = () => Promise<void>;

export function startFailure(error: unknown, setting: string): CarrelError {
  const failure = deliveryFault(error);
  return isPassing(failure)
    ? new CarrelError("slack_unreachable", slackWords.unreachable(failure.message), { temporary: true })
    : new CarrelError("slack_token_refused", slackWords.tokenRefused(setting, failure.message));
}

/** Bolt's `App` acknowledges an event before any listener has run, so its receivers call this in its place. */
function storeThenAcknowledge(receiver: Receiver, store: Store): void {
  const app: Pick<App, "processEvent"> = {
    async processEvent({ body, ack }: ReceiverEvent): Promise<void> {
      await store(body);
      await ack();
    },
  };
  receiver.init(app as App);
}

async function receiveOverHttp(signingSecret: string, settings: SlackSettings, log: Logger, store: Store) {
  const receiver = new HTTPReceiver({ signingSecret, logger: sdkLogger(log) });
  storeThenAcknowledge(receiver, store);
  const { SLACK_HOST: host, SLACK_PORT: port } = settings;
  try {
    await receiver.start({ host, port });
  } catch (error) {
    const reason = error instanceof Error && "code" in error ? String(error.code) : String(error);
    throw new CarrelError("slack_cannot_listen", slackWords.cannotListen(`${host}:${port}`, reason), { cause: error });
  }
  log.info({ host, port }, "Listening for Slack at /slack/events");
  return () => receiver.stop();
}

/** The SDK's own reconnection ends the process with an unhandled rejection when the network is down, so it is off. */
async function receiveOverSocket(appToken: string, settings: SlackSettings, log: Logger, store: Store) {
  const stopping = new AbortController();
  // A WebSocket needs a connection of its own. Without a proxy, the SDK's dispatcher sees to that.
  const dispatcher = hasProxy(settings)
    ? await createDispatcher(settings, { allowH2: false, proxyTunnel: true })
    : undefined;

  async function connect() {
    const receiver = new SocketModeReceiver({
      appToken,
      dispatcher,
      logger: sdkLogger(log),
      autoReconnectEnabled: false,
      installerOptions: { clientOptions: clientOptions(settings) },
    });
    storeThenAcknowledge(receiver, store);
    const { client } = receiver;
    const closed = new Promise<void>((resolve) => client.once("disconnected", () => resolve()));
    const close = () => Promise.race([client.disconnect(), closed, sleep(GOODBYE_MS, undefined, { ref: false })]);
    using deadline = deadlineIn(2 * settings.SLACK_TIMEOUT_MS, stopping.signal);
    const gaveUp = Promise.withResolvers<never>();
    deadline.signal.addEventListener("abort", () => gaveUp.reject(deadline.signal.reason));
    try {
      await Promise.race([receiver.start(), gaveUp.promise]);
    } catch (error) {
      await close();
      throw error;
    }
    return { closed, close, since: Date.now() };
  }

  let connection = await connect().catch((error: unknown) => {
    throw startFailure(error, "SLACK_APP_TOKEN");
  });
  log.info("Connected to Slack in Socket Mode");

  async function stayConnected(): Promise<void> {
    let waitMs = 0;
    while (!stopping.signal.aborted) {
      await connection.closed;
      try {
        await sleep(waitMs, undefined, { signal: stopping.signal });
        waitMs = Math.min(Math.max(2 * waitMs, RECONNECT_MS.first), RECONNECT_MS.longest);
        connection = await connect();
        log.info("Connected to Slack again");
        await connection.closed;
        if (Date.now() - connection.since > SETTLED_MS) waitMs = 0;
      } catch (error) {
        if (stopping.signal.aborted) return;
        waitMs = Math.max(waitMs, deliveryFault(error).retryAfterMs ?? 0);
        log.warn({ waitMs }, startFailure(error, "SLACK_APP_TOKEN").message);
      }
    }
  }
  void stayConnected();

  return async () => {
    stopping.abort();
    await connection.close();
  };
}

export async function startReceiving(settings: SlackSettings, log: Logger, store: Store): Promise<StopReceiving> {
  if (settings.SLACK_APP_TOKEN) return receiveOverSocket(settings.SLACK_APP_TOKEN, settings, log, store);
  if (settings.SLACK_SIGNING_SECRET) return receiveOverHttp(settings.SLACK_SIGNING_SECRET, settings, log, store);
  throw new CarrelError("bad_setting", slackWords.noReceiver);
}
