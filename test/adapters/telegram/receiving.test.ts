import { expect, test } from "vitest";
import { commandListings } from "../../../src/commands/registry.ts";
import { pdf, telegramWithAdapter } from "./setup.ts";

const PATIENT = { timeout: 10_000 };

test("commands, captions, mentions and replies become the right events", async () => {
  const { telegram, events, user, channel, post } = await telegramWithAdapter();
  async function heard(text, more = {}) {
    await telegram.say({ user, channel, text, ...more });
    return events.pop();
  }
  const names = commandListings().map(({ name }) => name.replaceAll("-", "_"));
  expect(telegram.bot.menus.default.map(({ command }) => command)).toEqual(names);
  expect(telegram.bot.menus.zh[0].description).toBe(commandListings()[0].summary.zh);

  const place = { channel, workspace: channel, direct: false };
  expect(await heard("/Read@Carrel_Test_Bot 1706.03762")).toMatchObject({ name: "read", text: "1706.03762", place });
  expect(await heard("/ask这是什么")).toMatchObject({ kind: "command", name: "ask", text: "这是什么" });
  expect(await heard("/start payload", { channel: user })).toMatchObject({
    name: "help",
    text: "",
    place: { direct: true },
  });
  expect(await heard("/read@other_bot x")).toBeUndefined();
  expect(await heard("/weather")).toBeUndefined();
  expect(await heard("/weather@carrel_test_bot")).toMatchObject({ name: "weather" });
  expect(await heard("/weather", { channel: user })).toMatchObject({ name: "weather" });
  expect(await heard("/usr/bin is full")).toMatchObject({ kind: "message" });
  expect(await heard("/read in Chinese", { files: [pdf("a.pdf")] })).toMatchObject({
    name: "read",
    text: "in Chinese",
    files: [{ name: "a.pdf" }],
  });
  expect(await heard("🙂 @carrel_test_bot why?")).toMatchObject({
    text: "🙂  why?",
    mentionsCarrel: true,
    mentionsOthers: false,
  });
  expect(await heard("@someone look")).toMatchObject({ mentionsCarrel: false, mentionsOthers: true });
  const entities = [{ type: "text_link", offset: 0, length: 4, url: "https://arxiv.org/abs/1706.03762" }];
  expect((await heard("this", { extra: { entities } })).text).toBe("this https://arxiv.org/abs/1706.03762");
  expect((await heard("hello", { anonymous: true })).sender.id).toBe(channel);

  const dropped = await telegram.say({ user, channel, files: [pdf("b.pdf")] });
  expect(await heard("/read", { replyTo: dropped })).toMatchObject({ text: "", files: [{ name: "b.pdf" }] });
  const linked = await telegram.say({ user, channel, text: "arxiv.org/abs/1706.03762" });
  expect(await heard("/read", { replyTo: linked })).toMatchObject({ text: "arxiv.org/abs/1706.03762" });

  const reply = await heard("why?", { replyTo: await post("A card") });
  expect([reply.replyTo, reply.place.topic]).toEqual([telegram.messages()[0].id, undefined]);
  const topic = telegram.openTopic();
  const inTopic = await heard("hello", { channel: telegram.otherChannel, topic });
  expect([inTopic.replyTo, inTopic.place.topic]).toEqual([undefined, topic]);
  await post("In the topic", inTopic.place);
  expect(telegram.messages().at(-1).topic).toBe(topic);

  events.length = 0;
  await telegram.join({ user, channel });
  expect(events).toMatchObject([{ kind: "joined", sender: { id: user } }]);
});

test("reactions are compared with the earlier ones, and a button stands in where they cannot arrive", async () => {
  const { telegram, adapter, events, user, channel, place } = await telegramWithAdapter();
  const message = await telegram.say({ user, channel, text: "a link" });
  await telegram.react({ user, message, emoji: "🤓" });
  await telegram.react({ user, message, emoji: "❤" });
  await telegram.react({ user, message, emoji: "🤓", added: false, anonymous: true });
  expect(events.slice(1).map(({ emoji, added, sender }) => [emoji, added, sender.id])).toEqual([
    ["🤓", true, user],
    ["❤", true, user],
    ["🤓", false, channel],
  ]);

  for (const change of [{ botStatus: "member" }, { botStatus: "administrator", reactionsOff: true }]) {
    Object.assign(telegram.chat(channel), change);
    const link = await telegram.say({ user, channel, text: "a link" });
    await adapter.offerRead(place, link);
    await adapter.offerRead(place, link);
    const offers = telegram.messages().filter(({ thread }) => thread === link);
    expect(offers).toMatchObject([{ buttons: ["Read"], silent: true }]);
    await telegram.press({ user, message: offers[0], label: "Read" });
    expect(events.at(-1)).toMatchObject({ kind: "reaction", messageId: link, emoji: adapter.readEmoji, added: true });
  }
  expect(telegram.reactions()).toEqual([]);
  await expect
    .poll(() => telegram.calls.filter(({ method }) => method === "answerCallbackQuery"), PATIENT)
    .toHaveLength(2);
});

test("an album is one event with its caption, across a restart and ahead of the next message", async () => {
  const env = { TELEGRAM_ALBUM_WAIT_MS: "60000" };
  const { telegram, adapter, another, inbox, events, user, channel } = await telegramWithAdapter({ env });
  const files = ["a.pdf", "b.pdf", "c.pdf"].map(pdf);
  const named = files.map(({ name }) => ({ name }));
  await telegram.say({ user, channel, text: "/read briefly", files });
  await telegram.redeliverLast();
  await telegram.say({ user, channel, text: "And then?" });
  expect(events.splice(0)).toMatchObject([{ name: "read", text: "briefly", files: named }, { text: "And then?" }]);

  await telegram.say({ user, channel, text: "methods only", files, extra: { media_group_id: "slow" } });
  await adapter.stop();
  expect([events, telegram.updates.pending]).toEqual([[], []]);
  await another({ TELEGRAM_ALBUM_WAIT_MS: "20" }).start(inbox);
  await expect.poll(() => events, PATIENT).toMatchObject([{ text: "methods only", files: named }]);
  await telegram.say({ user, channel, files: [pdf("late.pdf")], extra: { media_group_id: "slow" } });
  await expect.poll(() => events[1], PATIENT).toMatchObject({ text: "methods only", files: [{ name: "late.pdf" }] });
  expect(events[1].id).not.toBe(events[0].id);
});

test.each(["polling", "webhook"])("by %s, an update is acknowledged only once it is stored", async (mode) => {
  const { telegram, inbox, events, user, channel } = await telegramWithAdapter({ mode });
  const pendingWhenTried = [];
  inbox.accept = async (event) => {
    if (pendingWhenTried.push(telegram.updates.pending.length) < 3) throw new Error("The database is down");
    events.push(event);
  };
  await telegram.say({ user, channel, text: "hello" });
  expect([pendingWhenTried, telegram.updates.pending]).toEqual([[1, 1, 1], []]);
  expect(events).toMatchObject([{ text: "hello" }]);
});

test("the webhook wants its secret, and gives way to polling only if it is Carrel's own", async () => {
  const { telegram, adapter, another, inbox, events, user, channel } = await telegramWithAdapter({ mode: "webhook" });
  const { url, secret_token } = telegram.updates.webhook;
  const status = async (secret, body) =>
    (await fetch(url, { method: "POST", body, headers: { "x-telegram-bot-api-secret-token": secret } })).status;
  expect([await status("wrong", "{}"), await status(secret_token, "{"), await status(secret_token, "{}")]).toEqual([
    401, 400, 200,
  ]);
  await expect(another().start(inbox)).rejects.toMatchObject({ code: "cannot_listen" });
  await adapter.stop();

  const poller = another({ TELEGRAM_WEBHOOK_URL: "" });
  await poller.start(inbox);
  await telegram.say({ user, channel, text: "hello" });
  expect(events).toMatchObject([{ text: "hello" }]);
  await poller.stop();

  telegram.updates.webhook = { url: "https://other.example/private-path" };
  await expect(poller.start(inbox)).rejects.toMatchObject({ code: "telegram_conflict", temporary: false });
  const { wording } = (await poller.diagnose()).find(({ status }) => status === "fault");
  expect(wording.en).toMatch(/other\.example, so/);
});

test("polling outlives a 409", async () => {
  const { telegram, events, logged, user, channel } = await telegramWithAdapter();
  await telegram.say({ user, channel, text: "one" });
  const { TELEGRAM_API_URL, TELEGRAM_BOT_TOKEN } = telegram.env;
  const rivalPolls = () => fetch(`${TELEGRAM_API_URL}/bot${TELEGRAM_BOT_TOKEN}/getUpdates`, { method: "POST" });
  await expect.poll(() => rivalPolls().then(() => logged.join()), PATIENT).toContain("Another program");
  await telegram.say({ user, channel, text: "two" });
  expect(events).toMatchObject([{ text: "one" }, { text: "two" }]);
});

test("a second gateway stands by, and polls once the first has stopped", async () => {
  const { telegram, adapter, another, events, logged, user, channel } = await telegramWithAdapter();
  await telegram.say({ user, channel, text: "one" });
  const later = [];
  await another().start({ accept: async (event) => void later.push(event) });
  await telegram.say({ user, channel, text: "two" });
  await adapter.stop();
  await telegram.say({ user, channel, text: "three" });
  expect([events, later]).toMatchObject([[{ text: "one" }, { text: "two" }], [{ text: "three" }]]);
  expect(logged.join()).not.toContain("Another program");
});

test("a worker, which receives nothing, still names the bot in a group's commands", async () => {
  const { adapter, place } = await telegramWithAdapter({ start: false });
  await adapter.prepare();
  expect(adapter.commandLine("help", place)).toBe("/help@carrel_test_bot");
});

test.each([true, false])("an upgraded group keeps its first id (announced: %s)", async (announce) => {
  const { telegram, adapter, events, user, post, partOf } = await telegramWithAdapter();
  await telegram.say({ user, channel: telegram.basicGroup, text: "before" });
  const [before] = events;
  const card = await post("A card", before.place);
  const channel = await telegram.migrate({ announce });

  const later = await post("A note", { ...before.place, thread: card });
  expect(telegram.messages().at(-1)).toMatchObject({ channel, text: "A note", thread: undefined });
  await telegram.say({ user, channel, text: "after", replyTo: telegram.messages().at(-1) });
  expect(events).toMatchObject([before, { place: before.place, replyTo: later }]);
  expect(new Set([before.messageId, card, later, events[1].messageId]).size).toBe(4);
  await expect(adapter.edit(before.place, card, await partOf("x"))).rejects.toMatchObject({ fault: "gone" });
  await adapter.edit(before.place, later, await partOf("Edited"));
  expect(telegram.messages().map(({ text }) => text)).toEqual(["A card", "Edited"]);
});
