import type { Adapter, Inbox } from "../../src/chat/adapter.ts";
import type { Account, Place } from "../../src/chat/events.ts";
import { membership, permalink } from "./chats.ts";
import { createClient, identify, isPassing, setupFailure, type TelegramBase, type TelegramClient } from "./client.ts";
import { diagnose } from "./diagnose.ts";
import { download } from "./files.ts";
import { type Intake, openIntake } from "./intake.ts";
import { MEGABYTE, telegramPaces, UPLOAD_MB } from "./limits.ts";
import { menuName, publishMenu } from "./menu.ts";
import { edit, offerRead, post, READ_EMOJI, remove, showTyping, whisper } from "./outbound.ts";
import { startPolling } from "./polling.ts";
import { renderCard, type TelegramPart } from "./render.ts";
import { type StopReceiving, startWebhook } from "./webhook.ts";

async function isAdmin(client: TelegramClient, place: Place, account: Account): Promise<boolean> {
  // Only a group's admins can act as the group itself.
  if (account.id === place.channel) return true;
  try {
    return (await membership(client, place.channel, Number(account.id))).isAdmin;
  } catch (error) {
    if (isPassing(error)) throw error;
    return false;
  }
}

async function isMember(client: TelegramClient, group: string, accountId: string): Promise<boolean> {
  try {
    return (await membership(client, group, Number(accountId))).isMember;
  } catch (error) {
    if (isPassing(error)) throw error;
    return false;
  }
}

export function createTelegramAdapter(base: TelegramBase): Adapter<TelegramPart> {
  const client = createClient(base);
  const { TELEGRAM_WEBHOOK_URL: url, TELEGRAM_RICH_NOTES } = base.settings;
  let username: string | undefined;
  let intake: Intake | undefined;
  let stopReceiving: StopReceiving | undefined;

  async function start(inbox: Inbox): Promise<void> {
    try {
      const bot = await identify(client);
      username = bot.username;
      intake = await openIntake(client, bot, inbox);
      stopReceiving = await (url ? startWebhook(client, intake, url) : startPolling(client, intake));
    } catch (error) {
      await stop();
      throw setupFailure(error);
    }
    await publishMenu(client);
  }

  async function stop(): Promise<void> {
    await stopReceiving?.();
    await intake?.stop();
    stopReceiving = undefined;
    intake = undefined;
  }

  return {
    platform: "telegram",
    readEmoji: READ_EMOJI,
    largestFile: UPLOAD_MB * MEGABYTE,
    start,
    async prepare() {
      ({ username } = await identify(client).catch((error: unknown) => Promise.reject(setupFailure(error))));
    },
    stop,
    render: (card) => renderCard(card, TELEGRAM_RICH_NOTES),
    paces: telegramPaces,
    post: (place, part) => post(client, place, part),
    edit: (place, messageId, part) => edit(client, place, messageId, part),
    remove: (place, messageId) => remove(client, place, messageId),
    offerRead: (place, messageId) => offerRead(client, place, messageId),
    whisper: (place, account, part, replyHandle, position = "only") =>
      whisper(client, { ...place, thread: replyHandle ?? place.thread }, account, part, position),
    download: (file, maxBytes, signal) => download(client, file, maxBytes, signal),
    isAdmin: (place, account) => isAdmin(client, place, account),
    isMember: (group, accountId) => isMember(client, group, accountId),
    permalink: (place) => permalink(client.db, place),
    // In privacy mode, only a command that names the bot is sure to arrive.
    commandLine: (name, place) => `/${menuName(name)}${place.direct || !username ? "" : `@${username}`}`,
    showTyping: (place) => showTyping(client, place),
    diagnose: () => diagnose(client),
  };
}
