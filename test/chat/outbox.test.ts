import { pino } from "pino";
import { expect, test, vi } from "vitest";
import { DeliveryError } from "../../src/chat/adapter.ts";
import { notice, paragraph } from "../../src/chat/cards.ts";
import { Outbox } from "../../src/chat/outbox.ts";
import { whileWorking } from "../../src/chat/working-sign.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { discordWithAdapter } from "../adapters/discord/setup.ts";
import { telegramWithAdapter } from "../adapters/telegram/setup.ts";
import { testDatabase } from "../support/database.ts";

const QUICK = { CARREL_RETRY_MS: "20", CARREL_PACE_FACTOR: "0.02" };
const file = { kind: "file", name: "mine.json", mediaType: "application/json", data: Buffer.from("{}") };
const buttons = Array.from({ length: 10 }, (_, at) => ({ id: `b${at}`, label: `Choice ${at}` }));
const labels = buttons.map(({ label }) => label);
const around = (word) => ({ blocks: [paragraph(`${word} before`), file, paragraph(`${word} after`)], buttons });

async function through(withAdapter) {
  const made = await withAdapter({ start: false });
  const { db } = await testDatabase();
  const outbox = new Outbox(db, loadSettings(QUICK), [made.adapter]);
  const envelope = (place = made.place) => ({ key: "request:reply", place, requestId: "request", owner: "" });
  return { ...made, chat: made.discord ?? made.telegram, outbox, envelope };
}

test.each([
  ["Discord", discordWithAdapter, ({ state }, id) => Object.assign(state.channels.get(id), { isShut: true })],
  ["Telegram", telegramWithAdapter, (telegram, id) => Object.assign(telegram.chat(id), { neverStarted: true })],
])("on %s a whisper's files stay private, and its buttons stay where they work", async (_, withAdapter, shut) => {
  const { chat, outbox, place, user, channel } = await through(withAdapter);
  async function whisper(card) {
    const before = chat.messages().length;
    await outbox.whisper(place, { platform: place.platform, id: user }, card);
    const added = chat.messages().slice(before);
    return {
      seen: added.filter((one) => one.channel === channel),
      told: added.filter((one) => one.channel !== channel),
    };
  }
  const exported = { blocks: [paragraph("Your secret"), file], buttons };
  const { seen, told } = await whisper(exported);
  expect(seen).toMatchObject([{ text: expect.stringContaining("The buttons are here"), files: [], buttons: labels }]);
  expect(told.flatMap((one) => [...one.files.map(({ name }) => name), ...one.buttons])).toEqual(["mine.json"]);
  expect(await whisper({ ...notice("Sure?"), buttons })).toMatchObject({ seen: [{ buttons: labels }], told: [] });

  shut(chat, chat.direct(user));
  expect((await whisper(notice("Stopped."))).seen).toMatchObject([{ text: expect.stringContaining("Stopped.") }]);
  expect((await whisper(around("Secret"))).seen).toMatchObject([
    { text: expect.stringContaining("can't message you privately"), files: [], buttons: [] },
  ]);
});

test("in a Discord forum a card of several messages is one post, which can change and go", async () => {
  const { chat, outbox, envelope, place } = await through(discordWithAdapter);
  const inForum = envelope({ ...place, channel: chat.forum });
  const id = await outbox.post(inForum, around("Old"));
  await outbox.show(inForum, around("New"));
  expect(chat.messages()).toMatchObject([
    { id, text: "New before" },
    { thread: id, text: "New after", buttons: labels },
  ]);
  expect([await outbox.removeAll({}), chat.messages()]).toEqual([0, []]);
});

test("a Discord card that shrinks and grows again is not dropped as a repeat", async () => {
  const { chat, outbox, envelope } = await through(discordWithAdapter);
  for (const card of [around("One"), notice("Two"), around("Three")]) await outbox.show(envelope(), card);
  expect(chat.messages()).toMatchObject([{ text: "Three before" }, { text: "Three after" }]);
});

test("a Telegram card too old to delete can still change, and loses its text when removed", async () => {
  const { chat, outbox, envelope, channel } = await through(telegramWithAdapter);
  await outbox.post(envelope(), around("Old"));
  chat.chat(channel).oldUpTo = chat.chat(channel).last;
  await outbox.show(envelope(), notice("New"));
  expect(chat.messages()).toMatchObject([{ text: "New" }, { files: [{}] }, { text: "…", buttons: [] }]);
  expect(await outbox.removeAll({})).toBe(1);
  expect(chat.messages()[0].text).toBe("…");
});

test("a 429 on a progress edit holds back the next ones", async () => {
  const { adapter, outbox, envelope } = await through(telegramWithAdapter);
  await outbox.post(envelope(), notice("Reading"));
  const edit = vi.spyOn(adapter, "edit").mockRejectedValue(new DeliveryError("throttled", "429", 30_000));
  await expect(outbox.showIfFree(envelope().key, notice("Page 1"))).rejects.toMatchObject({ fault: "throttled" });
  await outbox.showIfFree(envelope().key, notice("Page 2"));
  expect(edit).toHaveBeenCalledTimes(1);
});

test("the jobs of a channel share one budget of typing signs, and stop at a refusal", async () => {
  const { db } = await testDatabase();
  const showTyping = vi.fn(async () => {});
  const services = { db, settings: { CARREL_PACE_FACTOR: 100 }, outbox: { adapter: () => ({ showTyping }) } };
  const turnIn = (channel) => ({ services, log: pino({ enabled: false }), request: { place: { channel } } });
  const settle = () => new Promise((resolve) => setTimeout(resolve, 200));
  const typed = (times) => () =>
    expect
      .poll(() => showTyping.mock.calls.length >= times)
      .toBe(true)
      .then(settle);
  await Promise.all(Array.from({ length: 10 }, () => whileWorking(turnIn("busy"), undefined, typed(3))));
  expect(showTyping).toHaveBeenCalledTimes(3);

  showTyping.mockClear().mockRejectedValue(new DeliveryError("forbidden", "Missing Permissions"));
  const every = vi.spyOn(globalThis, "setInterval");
  const work = async () => {
    const [[typeAgain]] = every.mock.calls;
    every.mockRestore();
    await typed(1)();
    await typeAgain();
  };
  await whileWorking(turnIn("shut"), undefined, work);
  expect(showTyping).toHaveBeenCalledTimes(1);
});
