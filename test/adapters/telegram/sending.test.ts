import { inspect } from "node:util";
import { expect, test } from "vitest";
import { heading, paragraph } from "../../../src/chat/cards.ts";
import { TOKEN } from "../../support/telegram/chats.ts";
import { pdf, telegramWithAdapter } from "./setup.ts";

const MEGABYTE = 1024 * 1024;
const failureOf = (promise) => promise.then(expect.unreachable, (error) => error);

test("a worker posts, edits and removes without starting, and each refusal has its kind", async () => {
  const { telegram, adapter, place, post, partOf, admin, user, channel } = await telegramWithAdapter({ start: false });
  const id = await post("One", { ...place, thread: "1" });
  for (const _ of [1, 2]) await adapter.edit(place, id, await partOf("Two"));
  expect(telegram.messages()).toMatchObject([{ text: "Two", edits: 1 }]);
  await adapter.showTyping(place);
  expect(telegram.calls.at(-1)).toMatchObject({ method: "sendChatAction", args: { action: "typing" } });
  await adapter.remove(place, id);
  const admins = await Promise.all([admin, channel, user, "-5"].map((id) => adapter.isAdmin(place, { id })));
  expect(admins).toEqual([true, true, false, false]);

  const failures = [await failureOf(adapter.remove(place, id)), await failureOf(post("x", { ...place, topic: "7" }))];
  for (const trouble of [telegram.throttleNext, telegram.loseNextAnswer, () => telegram.forbid(channel)]) {
    trouble();
    failures.push(await failureOf(post("x")));
  }
  expect(failures.map(({ fault }) => fault)).toEqual(["gone", "gone", "throttled", "temporary", "forbidden"]);
  expect(failures[2].retryAfterMs).toBe(50);
  expect(inspect(failures, { depth: null })).not.toContain(TOKEN);
});

test("a long note is one folded message, with its formula after it; or a file, or split", async () => {
  const { telegram, adapter, another, place } = await telegramWithAdapter({ start: false });
  const paragraphs = Array.from({ length: 20 }, (_, at) => `Point ${at}. ${"A finding. ".repeat(40)}End.`);
  const blocks = [heading("Notes"), { kind: "formula", tex: "E = mc^2" }, ...paragraphs.map((text) => paragraph(text))];
  async function shown(by, card) {
    const before = telegram.messages().length;
    const note = { collapsed: true, buttons: [{ id: "a", label: "Save", style: "primary" }], ...card };
    for (const part of await by.render(note)) await by.post({ ...place, channel: telegram.users[before % 5] }, part);
    return telegram.messages().slice(before);
  }
  const image = { photo: true, text: "📎 1", buttons: [], silent: true };
  const folded = { unfolded: "Notes", buttons: ["Save"], text: expect.stringContaining("📎 1") };
  const short = await shown(adapter, { blocks: blocks.slice(0, 4) });
  expect([short, short[0].rich]).toMatchObject([[folded, image], undefined]);
  const long = await shown(adapter, { blocks });
  expect(long).toMatchObject([{ ...folded, rich: true }, image]);
  for (const text of paragraphs) expect(long[0].text).toContain(text);

  const split = (await shown(another({ TELEGRAM_RICH_NOTES: "false" }), { blocks })).slice(0, -1);
  expect(split.map(({ text, unfolded }) => [unfolded, text.slice(-4)])).toEqual([
    ["Notes", "End."],
    ["", "End."],
    ["", "End."],
  ]);

  telegram.bot.hasRichMessages = false;
  const [file] = await shown(adapter, { blocks });
  expect(file).toMatchObject({ buttons: ["Save"], files: [{ name: "note.md" }] });
  expect(file.files[0].bytes.toString()).toContain("Point 19");
});

test("wide tables and thin images go as files, which can be replaced", async () => {
  const { telegram, adapter, place } = await telegramWithAdapter({ start: false });
  const png = Buffer.alloc(30);
  png.writeUInt32BE(2100, 16);
  png.writeUInt32BE(100, 20);
  const table = { kind: "table", header: ["x".repeat(50)], rows: [["1"]] };
  const parts = await adapter.render({
    blocks: [table, { kind: "image", name: '公式;"1"\n.png', description: "", png }],
  });
  for (const part of parts) await adapter.post(place, part);
  const names = () => telegram.messages().map(({ files }) => files[0]?.name);
  expect(names()).toEqual([undefined, "table.csv", "公式__1__.png"]);
  await adapter.edit(place, telegram.messages()[2].id, parts[1]);
  expect(names()).toEqual([undefined, "table.csv", "table.csv"]);
});

test("a whisper is private if it can be, else a short reply", async () => {
  const { telegram, adapter, place, partOf, user, channel } = await telegramWithAdapter();
  const asked = await telegram.say({ user, channel, text: "/cancel" });
  const whisper = async (text) => adapter.whisper(place, { id: user, name: "<A>" }, await partOf(text), asked);
  await whisper("Stopped.");
  telegram.chat(user).neverStarted = true;
  await whisper("Stopped.");
  await whisper("A long list. ".repeat(50));
  expect(telegram.messages()).toMatchObject([
    { channel: user, text: "Stopped." },
    { channel, thread: asked, text: "<A>: Stopped." },
    { channel, thread: asked, text: expect.stringMatching(/^<A>: I can't message you privately.*again\.$/) },
  ]);
});

test("files are fetched up to Telegram's limit, and the token shows nowhere", async () => {
  const { telegram, adapter, events, logged, user, channel } = await telegramWithAdapter();
  async function fetched(file, maxBytes = 100 * MEGABYTE) {
    await telegram.say({ user, channel, files: [file] });
    return adapter.download(events.at(-1).files[0], maxBytes, new AbortController().signal);
  }
  expect(await fetched(pdf("a.pdf"))).toEqual(pdf("a.pdf").bytes);
  const big = { name: "big.pdf", bytes: Buffer.alloc(20 * MEGABYTE + 1) };
  for (const file of [big, { ...big, size: null }]) {
    await expect(fetched(file)).rejects.toThrow(/only 20 MB, and big.pdf is larger. Send a link/);
  }
  await expect(fetched({ ...pdf("a.pdf"), size: null }, 4)).rejects.toMatchObject({ code: "file_too_large" });
  telegram.bot.filesDown = true;
  const failure = await failureOf(fetched(pdf("a.pdf")));
  expect(failure).toMatchObject({ code: "download_failed", temporary: true });
  expect(inspect([failure, events, logged], { depth: null })).not.toContain(TOKEN);
});

test("start and diagnose name each fault and its mend", async () => {
  const { telegram, adapter, another, inbox, user, channel } = await telegramWithAdapter({ privacyMode: true });
  const findings = async (of) => (await of.diagnose()).map(({ status, wording }) => `${status}: ${wording.en}`);
  for (const group of [channel, telegram.otherChannel, telegram.basicGroup])
    await telegram.join({ user, channel: group });
  telegram.chat(telegram.otherChannel).botStatus = "member";
  telegram.chat(telegram.basicGroup).botStatus = "kicked";
  const expected = [
    /^ok.*token/,
    /^warning.*setprivacy/,
    /^ok.*polling/,
    /^ok.*Lab 0/,
    /^warning.*Lab 1.*Administrators/,
    /^fault.*Lab 2/,
  ];
  expect(await findings(another())).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));

  const wrong = another({ TELEGRAM_BOT_TOKEN: "1:wrong" });
  await expect(wrong.start(inbox)).rejects.toMatchObject({ code: "telegram_refused", temporary: false });
  expect(await findings(wrong)).toEqual([expect.stringMatching(/^fault.*@BotFather/)]);

  await adapter.stop();
  await telegram.close();
  const failure = await failureOf(adapter.start(inbox));
  expect(failure).toMatchObject({ code: "telegram_unreachable", temporary: true });
  expect(inspect(failure, { depth: null })).not.toContain(TOKEN);
});
