export const BOT = { id: 7000, is_bot: true, first_name: "Carrel", username: "carrel_test_bot" };
export const TOKEN = `${BOT.id}:stand-in_TOKEN-0123456789abcdefghijk`;
export const USERS = ["101", "102", "103", "104", "105"];
export const STRANGER = "999";
/** Two supergroups, of which the second is a forum, and a basic group that can be upgraded. */
export const [GROUP, FORUM, BASIC_GROUP] = ["-1002000000000001", "-1002000000000002", "-4000000003"];

/** A refusal, as Telegram words it. */
export class Refused extends Error {
  constructor(status, description, parameters = undefined) {
    super(description);
    this.answer = { ok: false, error_code: status, description, parameters };
  }
}

export const badRequest = (reason, parameters = undefined) => new Refused(400, `Bad Request: ${reason}`, parameters);
export const person = (id) => ({ id: Number(id), is_bot: false, first_name: `User ${id}` });

/** What Telegram holds: chats, their messages and files. Tests may change a chat's `botStatus` and the like. */
export function createChats() {
  const chats = new Map();
  const messages = [];

  function addChat(id, type, extra = {}) {
    const info = { id: Number(id), type, ...(type !== "private" && { title: `Lab ${chats.size}` }), ...extra };
    // Chats count from different numbers, so that a test can name a message by its id alone.
    const chat = { id, info, last: (chats.size + 1) * 10_000, botStatus: "administrator", topics: new Set() };
    chats.set(id, chat);
    return chat;
  }
  addChat(GROUP, "supergroup");
  addChat(FORUM, "supergroup", { is_forum: true });
  addChat(BASIC_GROUP, "group");
  for (const user of [...USERS, STRANGER]) addChat(user, "private");

  const find = (chat, number) => messages.find((it) => it.chat === chat && it.number === number && !it.deleted);

  function addMessage(chat, fields) {
    const number = ++chat.last;
    const root = fields.parent && (fields.parent.root ?? fields.parent);
    messages.push({ chat, number, id: String(number), root, edits: 0, ...fields });
    return messages.at(-1);
  }

  /** A message as the Bot API gives it, with one level of reply. */
  function wire(message, withReply = true) {
    const { chat, number, topic, root, from, content } = message;
    const parent = message.parent ?? (topic && find(chat, topic));
    return {
      message_id: number,
      date: 1,
      chat: chat.info,
      from,
      ...content,
      ...(chat.info.type === "supergroup" && root && { message_thread_id: root.number }),
      ...(topic && { message_thread_id: topic, is_topic_message: true }),
      ...(withReply && parent && { reply_to_message: wire(parent, false) }),
    };
  }

  return { chats, messages, files: new Map(), addChat, addMessage, find, wire };
}
