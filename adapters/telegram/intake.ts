import type { Inbox } from "../../src/chat/adapter.ts";
import type { ChatEvent } from "../../src/chat/events.ts";
import { collectAlbums } from "./albums.ts";
import { chatWithId, forgetGroup, recordMigration, rememberGroup } from "./chats.ts";
import type { TelegramClient } from "./client.ts";
import { type Delivery, filesOf, messageEvent, pressEvent, reactionEvents } from "./inbound.ts";
import { type ChatInfo, type Message, type Press, update } from "./updates.ts";

export interface Intake {
  /** Resolves once the update is stored, or is known to need nothing. Only then may it be acknowledged. */
  take(body: unknown): Promise<void>;
  stop(): Promise<void>;
}

export async function openIntake(client: TelegramClient, bot: Delivery["bot"], inbox: Inbox): Promise<Intake> {
  const { db, log } = client;
  const titles = new Map<number, string | undefined>();

  async function accept(event: ChatEvent | undefined): Promise<void> {
    if (event) await inbox.accept(event);
  }

  async function deliveryIn({ id: chatId, type, title }: ChatInfo, id: string): Promise<Delivery> {
    const chat = await chatWithId(db, chatId);
    if (type.endsWith("group") && titles.get(chatId) !== title) {
      await rememberGroup(db, chat, title);
      titles.set(chatId, title);
    }
    return { id, chat, bot };
  }

  const albums = collectAlbums(client, async (id, lead, batch) =>
    accept(messageEvent(await deliveryIn(lead.chat, id), lead, batch.flatMap(filesOf))),
  );

  async function takeMessage(id: string, message: Message): Promise<void> {
    const { chat, migrate_to_chat_id: to, migrate_from_chat_id: from } = message;
    if (to || from) return recordMigration(db, from ?? chat.id, to ?? chat.id);
    const files = filesOf(message);
    if (message.media_group_id && files.length > 0) return albums.add(message);
    await albums.finishBefore(message);
    await accept(messageEvent(await deliveryIn(chat, id), message, files));
  }

  async function takePress(id: string, press: Press): Promise<void> {
    if (press.message) await accept(pressEvent(await deliveryIn(press.message.chat, id), press));
    // The button spins until it is answered. Later updates need not wait, and "query is too old" does no harm.
    client
      .call((api, signal) => api.answerCallbackQuery({ callback_query_id: press.id }, signal))
      .catch((error: unknown) => log.debug({ err: error }, "A press in Telegram was not answered"));
  }

  async function take(body: unknown): Promise<void> {
    const parsed = update.safeParse(body);
    // Refusing it would only bring it back, ahead of everything else.
    if (!parsed.success) return log.warn({ issues: parsed.error.issues }, "An update from Telegram was unreadable");
    const { update_id, message, callback_query, message_reaction: change, my_chat_member: member } = parsed.data;
    const id = `${bot.id} ${update_id}`;
    if (message) await takeMessage(id, message);
    if (callback_query) await takePress(id, callback_query);
    if (change) for (const event of reactionEvents(await deliveryIn(change.chat, id), change)) await accept(event);
    if (member) {
      const { chat } = await deliveryIn(member.chat, id);
      if (!["left", "kicked"].includes(member.new_chat_member.status)) return;
      titles.delete(chat.id);
      await forgetGroup(db, chat);
    }
  }

  await albums.resume();
  return { take, stop: albums.stop };
}
