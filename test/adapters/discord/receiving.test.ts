import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { commandListings } from "../../../src/commands/registry.ts";
import { delayWords } from "../../../src/wording/delays.ts";
import { discordWords } from "../../../src/wording/discord.ts";
import { BOT, BOT_ROLE, GUILD, threadOf } from "../../support/discord/server-state.ts";
import { discordWithAdapter } from "./setup.ts";

const pdf = { name: "paper.pdf", bytes: Buffer.from("%PDF-1.7 words") };
const eventually = (check) => vi.waitFor(check, { timeout: 10_000 });
/** Longer than the SDK waits before it connects again. */
const RECONNECT_MS = 800;

test("commands are registered in both languages, and again only when they differ", async () => {
  const { discord, adapter, inbox, callsTo } = await discordWithAdapter();
  const { commands } = discord.state;
  expect(commands.map(({ name }) => name)).toEqual(commandListings().map(({ name }) => name));
  expect(commands.find(({ name }) => name === "read")).toMatchObject({
    description_localizations: { "zh-CN": expect.stringMatching(/\p{sc=Han}/u) },
    options: [{ name: "text", autocomplete: true }, { name: "file" }],
  });
  const restart = () => adapter.stop().then(() => adapter.start(inbox));
  await restart();
  expect(callsTo("PUT /applications/*/commands")).toHaveLength(1);
  commands[0].description = "Older wording";
  await restart();
  expect(callsTo("PUT /applications/*/commands")).toHaveLength(2);
});

test("a command is stored, then acknowledged, and its receipt gives way to the result", async () => {
  const { discord, adapter, inbox, events, place, post, user, channel } = await discordWithAdapter();
  inbox.beforeStoring = async () => {
    await sleep(50);
    expect(discord.messages()).toEqual([]);
  };
  await discord.command({ user, channel, name: "read", text: "<https://example.org/a>", file: pdf, locale: "zh-CN" });
  expect(events).toMatchObject([{ name: "read", text: "https://example.org/a", place, sender: { locale: "zh-CN" } }]);
  expect(discord.messages()).toMatchObject([{ text: discordWords.received.zh, privateTo: user }]);
  const [{ replyHandle, files }] = events;
  expect(await adapter.download(files[0], 100, new AbortController().signal)).toEqual(pdf.bytes);

  const message = await post({ blocks: [], buttons: [{ id: "b1", label: "Save" }] }, place, { replyHandle });
  expect(discord.messages()).toMatchObject([{ id: message, privateTo: undefined }]);

  inbox.beforeStoring = async () => {};
  await discord.press({ user, message, label: "Save" });
  expect(events[1]).toMatchObject({ kind: "button", buttonId: "b1", messageId: message });
  await post("Saved", place, { replyHandle: events[1].replyHandle });
  expect(discord.messages()).toMatchObject([{ id: message }, { text: "Saved" }]);
});

test("a whisper may outrun the acknowledgement, and work may outlast the token", async () => {
  const { discord, adapter, inbox, events, place, post, partOf, user, channel } = await discordWithAdapter();
  let whispering;
  inbox.beforeStoring = async ({ sender, replyHandle }) => {
    whispering = adapter.whisper(place, sender, await partOf("Early"), replyHandle);
    await sleep(50);
  };
  await discord.command({ user, channel, name: "help" });
  await whispering;
  expect(discord.messages()).toMatchObject([{ text: "Early", privateTo: user }]);

  const [{ sender, replyHandle }] = events;
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 16 * 60_000);
  await post("Result", place, { replyHandle });
  await adapter.whisper(place, sender, await partOf("Late"), replyHandle).finally(() => clock.mockRestore());
  expect(discord.messages().slice(1)).toMatchObject([
    { text: "Result", channel },
    { text: "Late", channel: discord.direct(user) },
  ]);
});

test("when the database fails, a command is answered all the same, and a message is stored later", async () => {
  const { discord, inbox, events, logged, user, channel } = await discordWithAdapter();
  const storing = Promise.withResolvers();
  inbox.beforeStoring = () => storing.promise;
  await discord.command({ user, channel, name: "help" });
  expect(discord.messages()).toMatchObject([{ text: delayWords.slowToStore.en }]);
  storing.reject(new Error("no database"));
  await eventually(() => expect(discord.messages()).toMatchObject([{ text: discordWords.notStored.en }]));

  await discord.say({ user, channel, text: "hello", mention: true });
  inbox.beforeStoring = async () => {};
  await eventually(() => expect(events).toMatchObject([{ text: "hello" }]));
  expect(logged.join()).toContain("no database");
  expect(logged.join()).not.toMatch(/interaction-token|bot-token/);
});

test("suggestions keep to Discord's limits", async () => {
  const { discord, inbox, place, user, channel } = await discordWithAdapter();
  inbox.suggest = vi.fn(async () => Array.from({ length: 30 }, (_, n) => ({ label: "a".repeat(150), value: `p${n}` })));
  const choices = await discord.complete({ user, channel, name: "read", text: "att" });
  expect(inbox.suggest).toHaveBeenCalledWith(expect.objectContaining({ id: user }), place, "att");
  expect(choices).toHaveLength(25);
  expect(choices[0]).toEqual({ name: `${"a".repeat(99)}…`, value: "p0" });
});

test("messages arrive as people meant them, each in its place", async () => {
  const { discord, events, post, user, channel } = await discordWithAdapter();
  const { forum, privateThread } = discord;
  const heard = async (saying) => {
    events.length = 0;
    await discord.say({ user, channel, ...saying });
    return events[0];
  };
  expect(await heard({ text: `<@&${BOT_ROLE}>: read [this](<https://example.org/a(1)>)` })).toMatchObject({
    text: "read https://example.org/a(1)",
    mentionsCarrel: true,
    mentionsOthers: false,
  });
  expect(await heard({ text: "<@303> look" })).toMatchObject({ text: "@user303 look", mentionsOthers: true });
  const card = await post("Card");
  expect(await heard({ text: "why?", replyTo: card })).toMatchObject({ replyTo: card, mentionsCarrel: false });
  const message_snapshots = [{ message: { content: "forwarded", attachments: [] } }];
  // The SDK throws on a forward that does not say where it is from.
  expect(await heard({ more: { message_snapshots } })).toMatchObject({ text: "forwarded" });
  expect(await heard({ text: "a thread was started", more: { type: 18 } })).toBeUndefined();
  expect(await heard({ text: "hi", more: { author: { ...BOT, id: "950" } } })).toBeUndefined();

  const { place } = await heard({ thread: privateThread, text: "secret" });
  expect(place).toEqual({ platform: "discord", workspace: GUILD, channel: privateThread, direct: false });
  discord.state.channels.set("555", threadOf("555", forum, "A post that Carrel has never seen"));
  await heard({ channel: forum, thread: "555", text: "hi" });
  await eventually(() => expect(events).toMatchObject([{ place: { channel: forum, thread: "555" } }]));
});

test("after a restart, reactions on older messages arrive, and a new server is greeted under one id", async () => {
  const { discord, adapter, inbox, events, post, user, channel } = await discordWithAdapter({ start: false });
  const direct = { platform: "discord", channel: discord.direct(user), direct: true };
  const message = await post("Older", direct);
  discord.state.joinedAt = new Date().toISOString();
  await adapter.start(inbox);
  await adapter.stop();
  await adapter.start(inbox);
  for (const added of [true, false, true]) await discord.react({ user, message, emoji: "👍🏽", added });
  const joined = { kind: "joined", id: events[0].id, place: { channel, workspace: GUILD } };
  const reaction = (added) => ({ kind: "reaction", messageId: message, emoji: "👍", added, place: direct });
  expect(events).toMatchObject([joined, joined, reaction(true), reaction(false), reaction(true)]);
  expect(new Set(events.map(({ id }) => id)).size).toBe(4);
});

test("a file is fetched after its address expires, within its limit, and only from Discord", async () => {
  const { discord, adapter, events, user, channel } = await discordWithAdapter();
  await discord.say({ user, channel, files: [pdf] });
  const [file] = events[0].files;
  const download = (changes, maxBytes = 100) =>
    adapter.download({ ...file, ...changes }, maxBytes, new AbortController().signal);
  discord.state.signature++;
  expect(await download()).toEqual(pdf.bytes);
  await expect(download({ bytes: 1 }, 5)).rejects.toMatchObject({ code: "file_too_large" });

  const other = await discordWithAdapter({ start: false });
  const handle = file.handle.replace(discord.state.url, other.discord.state.url);
  await expect(download({ handle })).rejects.toMatchObject({ code: "file_elsewhere" });
  discord.state.messages.length = 0;
  await expect(download()).rejects.toMatchObject({ code: "file_gone" });
});

test("a lost connection is resumed with nothing missed, but not once Carrel has stopped", async () => {
  const { discord, adapter, events, logged, user, channel } = await discordWithAdapter();
  discord.dropConnection();
  await discord.say({ user, channel, text: "meanwhile" });
  expect(events).toMatchObject([{ text: "meanwhile" }]);

  await discord.gateway.flush();
  discord.dropConnection();
  await eventually(() => expect(logged.filter((line) => line.includes("was lost"))).toHaveLength(2));
  await adapter.stop();
  await sleep(RECONNECT_MS);
  expect(discord.gateway.counts).toEqual({ connections: 2, identifies: 1, resumes: 1 });
});

test("a start that fails says why, and a final close code ends the attempts", async () => {
  const { discord, adapter, inbox, logged } = await discordWithAdapter({ start: false });
  discord.faults.isDown = true;
  await expect(adapter.start(inbox)).rejects.toMatchObject({ code: "discord_unreachable", temporary: true });
  discord.faults.isDown = false;
  discord.state.hasContentIntent = false;
  await expect(adapter.start(inbox)).rejects.toMatchObject({ wording: discordWords.intentOff, temporary: false });
  discord.state.hasContentIntent = true;
  await adapter.start(inbox);
  discord.gateway.cut(4004);
  await eventually(() => expect(logged.join()).toContain("Reset Token"));
  await sleep(RECONNECT_MS);
  expect(discord.gateway.counts).toEqual({ connections: 2, identifies: 2, resumes: 0 });

  const revoked = await discordWithAdapter({ start: false, env: { DISCORD_BOT_TOKEN: "an.old.token" } });
  await expect(revoked.adapter.start(inbox)).rejects.toMatchObject({ code: "discord_token_refused", temporary: false });
});
