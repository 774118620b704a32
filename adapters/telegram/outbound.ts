import { InputFile } from "grammy";
import type { Message } from "grammy/types";
import type { PartPosition } from "../../src/chat/adapter.ts";
import type { Account, Place } from "../../src/chat/events.ts";
import { findChannel } from "../../src/library/channels.ts";
import { defineCollection } from "../../src/storage/collections.ts";
import { telegramWords } from "../../src/wording/telegram.ts";
import { sendable } from "../shared/spans.ts";
import { deliverWhisper, SHORT_WHISPER_LENGTH } from "../shared/whisper.ts";
import { type Chat, callIn, membership, messageKey, messageNumber, reachableMessage } from "./chats.ts";
import { type Call, isPassing, Refusal, type TelegramClient, transferMs } from "./client.ts";
import { escapeHtml, spansHtml } from "./html.ts";
import { isUpload, READ_BUTTON, type TelegramPart } from "./render.ts";

/** Bots may react only with a fixed set of emoji, which has no book. */
export const READ_EMOJI = "🤓";
const AS_HTML = { parse_mode: "HTML", link_preview_options: { is_disabled: true } } as const;

const readButtons = defineCollection<{ _id: string }>("telegramReadButtons");

const richContent = (html: string) => ({ rich_message: { html, skip_entity_detection: true } });
const markup = ({ keyboard }: TelegramPart) => (keyboard ? { reply_markup: { inline_keyboard: keyboard } } : {});
const topicOf = ({ topic }: Place) => (topic ? { message_thread_id: Number(topic) } : {});
const timeFor = (part: TelegramPart): number => (isUpload(part) ? transferMs(part.data.length) : 0);

function sending(chat: Chat, place: Place, part: TelegramPart): Call<Message> {
  const message_id = messageNumber(chat, place.thread);
  const common = {
    chat_id: chat.id,
    disable_notification: part.silent,
    ...topicOf(place),
    ...(message_id && { reply_parameters: { message_id, allow_sending_without_reply: true } }),
    ...markup(part),
  };
  return (api, signal) => {
    if (part.kind === "text") return api.sendMessage({ ...common, text: part.html, ...AS_HTML }, signal);
    if (part.kind === "rich") return api.sendRichMessage({ ...common, ...richContent(part.html) }, signal);
    const file = new InputFile(part.data, part.name);
    return part.kind === "photo"
      ? api.sendPhoto({ ...common, photo: file, caption: part.caption }, signal)
      : api.sendDocument({ ...common, document: file, caption: part.caption }, signal);
  };
}

function editing(chat: Chat, messageId: string, part: TelegramPart): Call<unknown> {
  const common = { ...reachableMessage(chat, messageId), ...markup(part) };
  return (api, signal) => {
    if (part.kind === "text") return api.editMessageText({ ...common, text: part.html, ...AS_HTML }, signal);
    if (part.kind === "rich") return api.editMessageText({ ...common, ...richContent(part.html) }, signal);
    const media = { type: part.kind, media: new InputFile(part.data, part.name), caption: part.caption };
    return api.editMessageMedia({ ...common, media }, signal);
  };
}

/** Rich messages are new, and an older Bot API server has none. The note is still owed, so it goes as a file. */
function fallbackFor({ log }: TelegramClient, part: TelegramPart, error: unknown): TelegramPart {
  if (part.kind !== "rich" || !(error instanceof Refusal) || error.fault !== "rejected") throw error;
  log.warn({ err: error }, "Telegram refused a rich message. Set TELEGRAM_RICH_NOTES=false to split long notes.");
  return { ...part.asFile, keyboard: part.keyboard, silent: part.silent };
}

export async function post(client: TelegramClient, place: Place, part: TelegramPart): Promise<string> {
  try {
    const { chat, result } = await callIn(client, place.channel, (to) => sending(to, place, part), timeFor(part));
    return messageKey(chat, result.message_id);
  } catch (error) {
    return post(client, place, fallbackFor(client, part, error));
  }
}

export async function edit(client: TelegramClient, place: Place, messageId: string, part: TelegramPart): Promise<void> {
  try {
    await callIn(client, place.channel, (chat) => editing(chat, messageId, part), timeFor(part));
  } catch (error) {
    if (error instanceof Refusal && error.message.includes("message is not modified")) return;
    await edit(client, place, messageId, fallbackFor(client, part, error));
  }
}

/** After 48 hours a message cannot be deleted, but its text can still be taken out. A file has to stay. */
export async function remove(client: TelegramClient, place: Place, messageId: string): Promise<void> {
  try {
    await callIn(client, place.channel, (chat) => {
      const message = reachableMessage(chat, messageId);
      return (api, signal) => api.deleteMessage(message, signal);
    });
  } catch (error) {
    if (!(error instanceof Refusal && error.message.includes("can't be deleted"))) throw error;
    await edit(client, place, messageId, { kind: "text", html: "…" }).catch((failure: unknown) => {
      throw isPassing(failure) ? failure : error;
    });
  }
}

export async function showTyping(client: TelegramClient, place: Place): Promise<void> {
  const typing = { action: "typing" as const, ...topicOf(place) };
  await callIn(
    client,
    place.channel,
    (chat) => (api, signal) => api.sendChatAction({ chat_id: chat.id, ...typing }, signal),
  );
}

/** Whether the reaction is there and clicks on it will arrive, which in a group they do only for an admin. */
async function react(client: TelegramClient, place: Place, messageId: string): Promise<boolean> {
  try {
    if (!place.direct && !(await membership(client, place.channel, client.botId)).isAdmin) return false;
    await callIn(client, place.channel, (chat) => {
      const message = reachableMessage(chat, messageId);
      return (api, signal) =>
        api.setMessageReaction({ ...message, reaction: [{ type: "emoji", emoji: READ_EMOJI }] }, signal);
    });
    return true;
  } catch (error) {
    if (isPassing(error)) throw error;
    return false;
  }
}

export async function offerRead(client: TelegramClient, place: Place, messageId: string): Promise<void> {
  const offered = { _id: `${place.channel} ${messageId}` };
  if ((await readButtons(client.db).findOne(offered)) || (await react(client, place, messageId))) return;
  const language = (await findChannel(client.db, place)).language ?? client.settings.CARREL_LANGUAGE;
  const keyboard = [[{ text: telegramWords.readButton[language], callback_data: READ_BUTTON + messageId }]];
  const html = escapeHtml(telegramWords.offer[language]);
  await post(client, { ...place, thread: messageId }, { kind: "text", html, keyboard, silent: true });
  await readButtons(client.db).replaceOne(offered, {}, { upsert: true });
}

/** A bot may write only to people who have started it, and never to someone who posts as a group or channel. */
async function tellPrivately(client: TelegramClient, account: Account, part: TelegramPart): Promise<boolean> {
  if (account.id.startsWith("-")) return false;
  try {
    await post(client, { platform: account.platform, channel: account.id, direct: true }, part);
    return true;
  } catch (error) {
    if (isPassing(error)) throw error;
    return false;
  }
}

export async function whisper(
  client: TelegramClient,
  place: Place,
  account: Account,
  part: TelegramPart,
  position: PartPosition,
): Promise<void> {
  if (place.direct) return void (await post(client, place, part));
  const { keyboard } = part;
  const html = part.kind === "text" ? part.html : undefined;
  const language = account.locale?.startsWith("zh") ? "zh" : client.settings.CARREL_LANGUAGE;
  const name = spansHtml([{ kind: "mention", text: sendable(account.name ?? account.id), accountId: account.id }]);
  await deliverWhisper({
    position,
    isShort: html !== undefined && html.length <= SHORT_WHISPER_LENGTH,
    hasButtons: keyboard !== undefined,
    invitation: telegramWords.openPrivateChat,
    tellPrivately: () => tellPrivately(client, account, { ...part, keyboard: undefined }),
    reply: ({ words, withButtons }) =>
      post(client, place, {
        kind: "text",
        html: `${name}: ${words ? escapeHtml(words[language]) : html}`,
        keyboard: withButtons ? keyboard : undefined,
        silent: true,
      }),
  });
}
