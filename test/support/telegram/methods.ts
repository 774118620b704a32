import { BOT, badRequest, person, Refused, USERS } from "./chats.ts";
import { parseHtml } from "./html.ts";

const REACTIONS = ["👍", "👎", "❤", "🔥", "👀", "🤔", "🤓", "✍", "⚡", "💯"];

/** The Bot API methods that Carrel uses. `broke` refuses a call that no correct bot would make, and fails the test. */
export function createMethods({ world, delivery, bot, broke }) {
  function chatOf({ chat_id }, isPosting = false) {
    const chat = world.chats.get(String(chat_id));
    if (!chat) throw badRequest("chat not found");
    if (chat.migratedTo) {
      throw badRequest("group chat was upgraded to a supergroup chat", { migrate_to_chat_id: chat.migratedTo });
    }
    if (chat.botStatus === "kicked") throw new Refused(403, "Forbidden: bot was kicked from the supergroup chat");
    if (chat.neverStarted) throw new Refused(403, "Forbidden: bot can't initiate conversation with a user");
    if (isPosting && chat.botStatus === "restricted")
      throw badRequest("not enough rights to send text messages to the chat");
    return chat;
  }

  function messageOf(args, verb) {
    const message = world.find(chatOf(args), args.message_id);
    if (!message) throw badRequest(`message to ${verb} not found`);
    return message;
  }

  function parsed(html, rich = false) {
    try {
      return parseHtml(html, rich);
    } catch (error) {
      throw broke(error.message);
    }
  }

  function shown(args, uploads) {
    const keys = args.reply_markup?.inline_keyboard.flat() ?? [];
    const isBad = ({ text, callback_data }) => !text || !callback_data || Buffer.byteLength(callback_data) > 64;
    if (keys.some(isBad) || keys.length > 100) throw broke("BUTTON_DATA_INVALID");
    const source = JSON.stringify([args.text, args.rich_message, args.reply_markup]);
    if (args.rich_message) {
      if (!bot.hasRichMessages) throw new Refused(404, "Not Found: method not found");
      return { ...parsed(args.rich_message.html, true), keys, source, files: [], rich: true };
    }
    if (args.text !== undefined) {
      if (args.parse_mode !== "HTML" || !args.link_preview_options?.is_disabled)
        throw broke("HTML without previews is expected");
      return { ...parsed(args.text), keys, source, files: [] };
    }
    const { photo, document, media, caption = "" } = args.media ?? args;
    const file = uploads.get((photo ?? document ?? media).replace("attach://", ""));
    if (!file?.bytes.length || caption.length > 1024) throw broke("file must be non-empty, and its caption short");
    if (photo) {
      const [width, height] = [file.bytes.readUInt32BE(16), file.bytes.readUInt32BE(20)];
      if (width + height > 10_000 || Math.max(width / height, height / width) > 20)
        throw broke("PHOTO_INVALID_DIMENSIONS");
    }
    return { text: caption, links: [], mentioned: [], detected: [], keys, files: [file], photo: Boolean(photo) };
  }

  function send(args, uploads) {
    const chat = chatOf(args, true);
    const { message_thread_id: topic, reply_parameters: reply } = args;
    if (topic && !chat.topics.has(topic)) throw badRequest("message thread not found");
    const parent = reply && world.find(chat, reply.message_id);
    if (reply && !parent && !reply.allow_sending_without_reply) throw badRequest("message to be replied not found");
    const fields = { from: BOT, parent, topic, silent: args.disable_notification, shown: shown(args, uploads) };
    return world.wire(world.addMessage(chat, fields));
  }

  function edit(args, uploads) {
    const message = messageOf(args, "edit");
    if (!args.media && message.shown.files.length > 0) throw badRequest("there is no text in the message to edit");
    const next = shown(args, uploads);
    if (next.source && next.source === message.shown.source) throw badRequest("message is not modified");
    return world.wire(Object.assign(message, { shown: next, edits: message.edits + 1 }));
  }

  return {
    getMe: () => ({ ...BOT, can_join_groups: true, can_read_all_group_messages: !bot.privacyMode }),
    getUpdates: (args, _, closed) => delivery.getUpdates(args, closed),
    setWebhook: delivery.setWebhook,
    deleteWebhook: () => delivery.setWebhook(undefined),
    getWebhookInfo() {
      const { webhook, pending, lastError } = delivery.state;
      return { url: webhook?.url ?? "", pending_update_count: pending.length, last_error_message: lastError };
    },
    setMyCommands({ commands, language_code = "default" }) {
      const isBad = ({ command, description }) =>
        !/^[a-z0-9_]{1,32}$/.test(command) || !/^.{1,256}$/su.test(description);
      if (commands.length > 100 || commands.some(isBad)) throw broke("BOT_COMMAND_INVALID");
      bot.menus[language_code] = commands;
      return true;
    },
    sendMessage: send,
    sendRichMessage: send,
    sendPhoto: send,
    sendDocument: send,
    editMessageText: edit,
    editMessageMedia: edit,
    deleteMessage(args) {
      const message = messageOf(args, "delete");
      if (message.number <= message.chat.oldUpTo) throw badRequest("message can't be deleted for everyone");
      message.deleted = true;
      return true;
    },
    sendChatAction: (args) => Boolean(chatOf(args, true)),
    answerCallbackQuery: () => true,
    setMessageReaction(args) {
      const message = messageOf(args, "react");
      if (args.reaction.length > 1 || !REACTIONS.includes(args.reaction[0].emoji)) throw broke("REACTION_INVALID");
      if (message.chat.reactionsOff) throw badRequest("REACTION_INVALID");
      message.botReaction = args.reaction[0].emoji;
      return true;
    },
    getChatMember(args) {
      const chat = chatOf(args);
      if (args.user_id === BOT.id) return { user: BOT, status: chat.botStatus, can_send_messages: false };
      if (args.user_id < 0) throw badRequest("invalid user_id specified");
      return { user: person(args.user_id), status: String(args.user_id) === USERS[0] ? "creator" : "member" };
    },
    getFile({ file_id }) {
      const bytes = world.files.get(file_id);
      if (!bytes) throw badRequest("invalid file_id");
      if (bytes.length > 20 * 1024 * 1024) throw badRequest("file is too big");
      return { file_id, file_unique_id: file_id, file_path: `documents/${file_id}` };
    },
  };
}
