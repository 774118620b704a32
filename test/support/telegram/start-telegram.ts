import { closeAfterTest, freePort, idOf, waitForMessage } from "../driver.ts";
import { startBotApi } from "./bot-api.ts";
import { BASIC_GROUP, BOT, createChats, FORUM, GROUP, person, STRANGER, TOKEN, USERS } from "./chats.ts";
import { createDelivery } from "./delivery.ts";
import { detect } from "./html.ts";

const ANONYMOUS_ADMIN = { id: 1_087_968_824, is_bot: true, first_name: "Group" };

/** A `Driver` for Telegram, with what only Telegram has: topics, albums, privacy mode and upgraded groups. */
export async function startTelegram({ mode = "polling", privacyMode = false } = {}) {
  const faults = [];
  const world = createChats();
  const bot = { privacyMode, hasRichMessages: true, filesDown: false, menus: {} };
  const delivery = createDelivery(faults);
  const api = await startBotApi({ world, delivery, bot, faults });
  const port = mode === "webhook" && (await freePort());
  const chat = (id) => world.chats.get(id);
  const named = (reference) => world.messages.findLast(({ id }) => id === idOf(reference));
  const ours = () => world.messages.filter(({ shown, deleted }) => shown && !deleted);
  const arrive = (message) => delivery.send("message", world.wire(message));
  const service = (channel, content, user = USERS[0]) =>
    world.addMessage(chat(channel), { from: person(user), content });
  let serial = 0;

  function reachesBot({ chat: { info, botStatus }, parent, content }) {
    if (!bot.privacyMode || info.type === "private" || botStatus === "administrator") return true;
    return parent?.from === BOT || new RegExp(`^/\\w+@${BOT.username}`).test(content.text ?? content.caption);
  }

  function documentOf({ name, bytes, size = bytes.length }) {
    const file_id = `file-${++serial}`;
    world.files.set(file_id, bytes);
    const mime_type = name.endsWith(".pdf") ? "application/pdf" : "application/octet-stream";
    return { file_id, file_unique_id: file_id, file_name: name, mime_type, file_size: size ?? undefined };
  }

  /** In a thread, people reply to the last thing that a person said there. Several files make an album. */
  async function say({ user, channel, thread, replyTo, topic, text = "", mention, files = [], anonymous, extra }) {
    const isInThread = (message) => message.root?.id === thread && !message.shown;
    const parent = replyTo ? named(replyTo) : thread && (world.messages.findLast(isInThread) ?? named(thread));
    const words = mention ? `@${BOT.username} ${text}` : text;
    const album = files.length > 1 ? { media_group_id: `album-${++serial}` } : {};
    const caption = words && { caption: words, caption_entities: detect(words) };
    const contents = files.map((file, at) => ({
      document: documentOf(file),
      ...album,
      ...(at === files.length - 1 && caption),
    }));
    let message;
    for (const content of files.length > 0 ? contents : [{ text: words, entities: detect(words) }]) {
      message = world.addMessage(chat(channel), {
        from: anonymous ? ANONYMOUS_ADMIN : person(user),
        parent,
        topic: topic ? Number(topic) : parent?.topic,
        content: { ...content, ...(anonymous && { sender_chat: chat(channel).info }), ...extra },
      });
      if (reachesBot(message)) await arrive(message);
    }
    return message.id;
  }

  const messages = () =>
    ours().map(({ id, chat, root, topic, edits, silent, shown: { keys, source: _, ...shown } }) => ({
      ...shown,
      id,
      channel: chat.id,
      thread: root?.id,
      topic: topic?.toString(),
      buttons: keys.map(({ text }) => text),
      edits,
      silent,
    }));

  async function close() {
    delivery.close();
    await api.close();
    if (faults.length > 0) throw new Error(`Carrel broke Telegram's rules:\n${faults.splice(0).join("\n")}`);
  }
  await closeAfterTest(close);

  return {
    platform: "telegram",
    env: {
      TELEGRAM_BOT_TOKEN: TOKEN,
      TELEGRAM_API_URL: api.url,
      TELEGRAM_ALBUM_WAIT_MS: "400",
      CARREL_ALLOW: [GROUP, FORUM, BASIC_GROUP, ...USERS].map((id) => `telegram:${id}`).join(","),
      ...(port && { TELEGRAM_PORT: String(port), TELEGRAM_WEBHOOK_URL: `http://127.0.0.1:${port}/telegram` }),
    },
    users: USERS,
    stranger: STRANGER,
    repeatsLostPosts: true,
    channel: GROUP,
    otherChannel: FORUM,
    basicGroup: BASIC_GROUP,
    direct: (user) => user,
    bot,
    chat,
    addChat: world.addChat,
    server: api.server,
    calls: api.calls,
    updates: delivery.state,

    say,
    async command({ name, text = "", ...where }) {
      const suffix = chat(where.channel).info.type === "private" ? "" : `@${BOT.username}`;
      await say({ ...where, text: `/${name}${suffix} ${text}`.trim() });
    },
    async press({ user, message, label }) {
      const pressed = named(message);
      const data = pressed.shown.keys.find(({ text }) => text === label).callback_data;
      const query = { id: `query-${++serial}`, from: person(user), chat_instance: "1", data };
      await delivery.send("callback_query", { ...query, message: world.wire(pressed) });
    },
    async react({ user, message, emoji, added = true, anonymous = false }) {
      const target = named(message);
      const { info, botStatus } = target.chat;
      target.reactions ??= {};
      const before = target.reactions[user] ?? [];
      target.reactions[user] = [...before.filter((other) => other !== emoji), ...(added ? [emoji] : [])];
      if (botStatus !== "administrator") return;
      const wire = (all) => all.map((each) => ({ type: "emoji", emoji: each }));
      await delivery.send("message_reaction", {
        chat: info,
        message_id: target.number,
        date: 1,
        ...(anonymous ? { actor_chat: info } : { user: person(user) }),
        old_reaction: wire(before),
        new_reaction: wire(target.reactions[user]),
      });
    },
    /** Adds the bot to a group, which may be a new one. */
    async join({ user, channel }) {
      const { info } = chat(channel) ?? world.addChat(channel, "supergroup");
      const change = {
        old_chat_member: { status: "left", user: BOT },
        new_chat_member: { status: "member", user: BOT },
      };
      await delivery.send("my_chat_member", { chat: info, from: person(user), date: 1, ...change });
      await arrive(service(channel, { new_chat_members: [BOT] }, user));
    },
    openTopic() {
      const { number } = service(FORUM, { forum_topic_created: { name: "Papers", icon_color: 0 } });
      chat(FORUM).topics.add(number);
      return String(number);
    },
    /** Upgrades the basic group, whose message numbers are then used again. Returns its new id. */
    async migrate({ announce = true } = {}) {
      const [old, upgraded] = [chat(BASIC_GROUP), world.addChat("-1002000000000009", "supergroup")];
      upgraded.last = old.last - (old.last % 10_000);
      old.migratedTo = upgraded.info.id;
      if (announce) {
        await arrive(service(old.id, { migrate_to_chat_id: upgraded.info.id }));
        await arrive(service(upgraded.id, { migrate_from_chat_id: old.info.id }));
      }
      return upgraded.id;
    },

    redeliverLast: delivery.redeliverLast,
    throttleNext: () => void Object.assign(api.next, { throttle: true }),
    loseNextAnswer: () => void Object.assign(api.next, { lose: true }),
    dropConnection: () => api.server.closeAllConnections(),
    forbid: (channel) => void Object.assign(chat(channel), { botStatus: "restricted" }),

    messages,
    reactions: () => world.messages.flatMap(({ id, botReaction: emoji }) => (emoji ? { message: id, emoji } : [])),
    pings: () =>
      ours().flatMap(({ shown }) => [...shown.mentioned, ...shown.detected.filter((sign) => sign[0] === "@")]),
    throttled: () => api.counts.throttled,
    waitFor: (wanted, timeoutMs = undefined) => waitForMessage(messages, wanted, timeoutMs),
    close,
  };
}
