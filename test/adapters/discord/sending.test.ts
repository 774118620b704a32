import { expect, test } from "vitest";
import { notice, paragraph } from "../../../src/chat/cards.ts";
import { MANAGER_ROLE } from "../../support/discord/server-state.ts";
import { hasSpec, specFaults } from "../../support/discord/spec.ts";
import { discordWithAdapter } from "./setup.ts";

/** As on a worker: nothing here calls `start`. */
const worker = (env) => discordWithAdapter({ start: false, env });
const titled = (text, threadTitle, more) => ({ ...notice(text), threadTitle, ...more });

test("a paper's thread opens with its card, takes the real title once, and loses it with the card", async () => {
  const { discord, adapter, place, post, partOf, callsTo } = await worker();
  const card = await post(titled("Reading", "paper.pdf", { working: true }));
  const thread = discord.state.channels.get(card);
  expect(thread.name).toBe("paper.pdf");

  const final = await partOf(titled("The card", "A long title ".repeat(20)));
  await adapter.edit(place, card, final);
  await adapter.edit(place, card, final);
  expect(thread.name).toMatch(/^A long title .{80,}…$/);
  expect(callsTo("PATCH /channels/*")).toHaveLength(1);
  expect(discord.messages()).toMatchObject([{ text: "The card" }]);

  const inThread = { ...place, thread: card };
  const note = await post("Note", inThread);
  thread.thread_metadata.archived = true;
  await adapter.edit(inThread, note, await partOf("New note"));
  thread.thread_metadata.archived = true;
  await adapter.offerRead(inThread, note);
  expect(discord.messages()[1]).toMatchObject({ thread: card, text: "New note" });
  expect(discord.reactions()).toEqual([{ message: note, emoji: "📖" }]);

  await adapter.remove(place, card);
  expect(thread.name).toBe("Carrel");
  await expect(adapter.edit(place, card, final)).rejects.toMatchObject({ fault: "gone" });
  thread.thread_metadata.locked = true;
  await expect(post("More", inThread)).rejects.toMatchObject({ fault: "forbidden" });
});

test("an answer's thread is named after the question, and two answers at once share it", async () => {
  const { discord, adapter, place, post, user, channel, callsTo } = await worker();
  const thread = await discord.say({ user, channel, text: "what is **new** here?", mention: true });
  await adapter.showTyping({ ...place, thread });
  expect(callsTo("POST /channels/*/typing").at(-1).path).toContain(channel);
  await Promise.all(["One", "Two"].map((text) => post(text, { ...place, thread })));
  expect(discord.state.channels.get(thread).name).toBe("what is new here?");
  expect(discord.messages()).toMatchObject([{ thread }, { thread }]);
});

test("where no thread can be, answers are replies, and can still be edited", async () => {
  const { discord, adapter, place, post, partOf, user } = await worker();
  discord.state.mayOpenThreads = false;
  const direct = { platform: "discord", channel: discord.direct(user), direct: true };
  const others = [discord.voice, discord.privateThread].map((channel) => ({ ...place, channel }));
  for (const where of [place, direct, ...others]) {
    const thread = await post(titled(`Card ${where.channel}`, "Title"), where);
    const reply = await post(`Reply ${where.channel}`, { ...where, thread });
    await adapter.edit({ ...where, thread }, reply, await partOf("Edited"));
    expect(discord.state.messages.at(-1)).toMatchObject({ channel: where.channel, replyTo: thread, edits: 1 });
  }
  discord.state.mayReadHistory = false;
  await post("Plain", { ...place, thread: discord.messages()[0].id });
  expect(discord.messages().at(-1)).toMatchObject({ text: "Plain", thread: undefined });
});

test("in a forum a card is a post, made once although its answer was lost", async () => {
  const { discord, adapter, place, post, partOf } = await worker();
  const forum = { ...place, channel: discord.forum };
  discord.loseNextAnswer();
  await expect(post("Digest", forum)).rejects.toMatchObject({ fault: "temporary" });
  const thread = await post("Digest", forum, { repeated: true });
  await adapter.edit(forum, thread, await partOf(titled("Card", "Real title")));
  await post("Note", { ...forum, thread });
  expect(discord.messages()).toMatchObject([
    { id: thread, channel: discord.forum, text: "Card" },
    { thread, text: "Note" },
  ]);
  expect(discord.state.channels.get(thread).name).toBe("Real title");
});

test("files, buttons and a mention arrive, and only the mention notifies", async () => {
  const { discord, post, user } = await worker();
  const data = new TextEncoder().encode("@article{key}");
  await post({
    blocks: [
      paragraph({ kind: "mention", text: "you", accountId: user }, " @everyone <@303>"),
      { kind: "file", name: "文献.bib", mediaType: "text/plain", data },
    ],
    buttons: Array.from({ length: 25 }, (_, index) => ({ id: "same", label: `${index}` })),
    silent: true,
  });
  expect(discord.messages()).toMatchObject([{ files: [{ name: "文献.bib", bytes: data }], buttons: { length: 25 } }]);
  expect(discord.pings()).toEqual([user]);
  expect(discord.state.messages[0].body.flags).toBe(4096 | 4);
});

test("a formula comes as an image under the text that leads to it", async () => {
  const { discord, post } = await worker();
  await post({ blocks: [paragraph("The loss:"), { kind: "formula", tex: "\\frac{a}{b}" }] });
  const [{ text, files }] = discord.messages();
  expect(text).toBe("The loss:");
  expect(Buffer.from(files[0].bytes).toString("latin1", 1, 4)).toBe("PNG");
});

test("each kind of failure reaches the outbox as what it is", async () => {
  const { discord, post } = await worker();
  discord.faults.isDown = true;
  await expect(post("a")).rejects.toMatchObject({ fault: "temporary" });
  discord.faults.isDown = false;
  discord.throttleNext(20_000);
  const throttled = await post("a").catch((error) => error);
  expect(throttled.fault).toBe("throttled");
  expect(throttled.retryAfterMs).toBeGreaterThanOrEqual(20_000);

  const revoked = await worker({ DISCORD_BOT_TOKEN: "an.old.token" });
  for (const text of ["a", "b"]) await expect(revoked.post(text)).rejects.toMatchObject({ fault: "forbidden" });
});

test("the owner, and those whom a channel lets manage it, are its admins", async () => {
  const { discord, adapter, place, user, channel } = await worker();
  const isAdmin = (id, where = channel) => adapter.isAdmin({ ...place, channel: where }, { platform: "discord", id });
  const manager = discord.users.at(-1);
  const overwrites = discord.state.channels.get(channel).permission_overwrites;
  overwrites.push({ id: MANAGER_ROLE, type: 0, allow: "16", deny: "0" });
  const people = [discord.users[0], manager, user, discord.stranger];
  expect(await Promise.all(people.map((id) => isAdmin(id)))).toEqual([true, true, false, false]);
  expect(await isAdmin(manager, discord.privateThread)).toBe(true);
  expect(await isAdmin(manager, discord.otherChannel)).toBe(false);
  overwrites.push({ id: manager, type: 1, allow: "0", deny: "16" });
  expect(await isAdmin(manager)).toBe(false);
});

test("the doctor gives the invite link, and says how to mend each fault", async () => {
  const { discord, adapter } = await worker();
  const faults = async (from = adapter) =>
    (await from.diagnose()).filter(({ status }) => status !== "ok").map(({ wording }) => wording.en);
  expect(await faults()).toEqual([]);
  const invite = new URL(/https:[^"]+/.exec(JSON.stringify(await adapter.diagnose()))[0]);
  discord.state.botPermissions = BigInt(invite.searchParams.get("permissions"));
  expect(await faults()).toEqual([]);

  discord.state.botPermissions &= ~(1n << 38n);
  discord.state.hasContentIntent = false;
  expect(await faults()).toEqual([
    expect.stringContaining("turn on Message Content Intent"),
    expect.stringContaining("lacks Send Messages in Threads."),
  ]);
  discord.faults.isDown = true;
  expect(await faults()).toEqual([expect.stringContaining("did not answer")]);
  const revoked = await worker({ DISCORD_BOT_TOKEN: "an.old.token" });
  expect(await faults(revoked.adapter)).toEqual([expect.stringContaining("Reset Token")]);
});

test.skipIf(!hasSpec)("the stand-in refuses what Discord's description refuses", () => {
  expect(specFaults("POST", "/channels/1/messages", { content: "a" })).toEqual([]);
  expect(specFaults("POST", "/channels/1/messages", { embeds: [{ color: "red" }] })).toHaveLength(1);
  expect(specFaults("POST", "/channels/1/letters", {})).toHaveLength(1);
});
