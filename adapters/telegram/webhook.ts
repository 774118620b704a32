import { createHmac, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import type { WebhookInfo } from "grammy/types";
import { CarrelError } from "../../src/errors.ts";
import { defineCollection } from "../../src/storage/collections.ts";
import { fingerprint } from "../../src/storage/keys.ts";
import { telegramWords } from "../../src/wording/telegram.ts";
import { setupFailure, type TelegramClient } from "./client.ts";
import type { Intake } from "./intake.ts";
import { MEGABYTE } from "./limits.ts";
import { WANTED_UPDATES } from "./updates.ts";

export type StopReceiving = () => Promise<void>;

/** The webhooks that this Carrel has set, which it may therefore delete. */
const ownWebhooks = defineCollection<{ _id: string }>("telegramWebhooks");

export function webhookInfo(client: TelegramClient): Promise<WebhookInfo> {
  return client.call((api, signal) => api.getWebhookInfo(signal));
}

/** The host of another program's webhook. Its path is left out, as that often holds the token. */
export async function foreignHost(client: TelegramClient, { url }: WebhookInfo): Promise<string | undefined> {
  if (!url || (await ownWebhooks(client.db).findOne({ _id: fingerprint(url) }))) return undefined;
  return URL.parse(url)?.host ?? "?";
}

/** Telegram refuses to be polled while a webhook is set. */
export async function clearOwnWebhook(client: TelegramClient): Promise<void> {
  const info = await webhookInfo(client);
  const host = await foreignHost(client, info);
  if (host) throw new CarrelError("telegram_conflict", telegramWords.foreignWebhook(host));
  if (info.url) await client.call((api, signal) => api.deleteWebhook({}, signal));
}

async function statusFor(client: TelegramClient, intake: Intake, secret: string, request: IncomingMessage) {
  const given = Buffer.from(String(request.headers["x-telegram-bot-api-secret-token"]));
  if (given.length !== secret.length || !timingSafeEqual(given, Buffer.from(secret))) return 401;
  if (Number(request.headers["content-length"]) > MEGABYTE) return 413;
  const body = await json(request).catch(() => undefined);
  if (body === undefined) return 400;
  try {
    await intake.take(body);
    return 200;
  } catch (error) {
    client.log.error({ err: error }, "An update from Telegram was not stored, so it was not acknowledged");
    return 503;
  }
}

/** The webhook stays set after a stop, so Telegram keeps what arrives meanwhile. */
export async function startWebhook(client: TelegramClient, intake: Intake, url: string): Promise<StopReceiving> {
  const { TELEGRAM_BOT_TOKEN = "", TELEGRAM_HOST, TELEGRAM_PORT } = client.settings;
  // Made from the token, so that every process agrees on it and there is nothing to set.
  const secret = createHmac("sha256", TELEGRAM_BOT_TOKEN).update("webhook").digest("hex");
  const server = createServer(async (request, response) => {
    response.writeHead(await statusFor(client, intake, secret, request)).end();
  });
  const stop: StopReceiving = () =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  await once(server.listen(TELEGRAM_PORT, TELEGRAM_HOST), "listening").catch((error: NodeJS.ErrnoException) => {
    const wording = telegramWords.cannotListen(`${TELEGRAM_HOST}:${TELEGRAM_PORT}`, error.code ?? error.message);
    throw new CarrelError("cannot_listen", wording);
  });
  try {
    await ownWebhooks(client.db).replaceOne({ _id: fingerprint(url) }, {}, { upsert: true });
    // One connection keeps the updates in order.
    const webhook = { url, secret_token: secret, allowed_updates: WANTED_UPDATES, max_connections: 1 };
    await client.call((api, signal) => api.setWebhook(webhook, signal));
  } catch (error) {
    await stop();
    throw setupFailure(error, telegramWords.webhookRefused);
  }
  return stop;
}
