import { expect, test } from "vitest";
import { isNote, textOf } from "../support/lab.ts";
import { samplePaper } from "../support/pdf-fixtures.ts";
import { honestReply } from "../support/scripted-model.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";
import { idOfItem, isItem, paperOn, startDigests } from "./setup.ts";

const MONDAY = "2026-10-26";
const AT = `${MONDAY}T11:00Z`;

test("five people make one read; what waits can be seen, taken back and cancelled, and lets questions pass", async () => {
  const chat = await startSlack();
  let gate = Promise.withResolvers();
  gate.resolve();
  const model = async (call) => {
    if (call.purpose === "note") await gate.promise;
    return honestReply(call);
  };
  const { carrel, after, command, digest, publish, current, rows, requests } = await startDigests(chat, {
    model,
    at: AT,
  });
  carrel.papers.announce(
    MONDAY,
    [1, 2, 3, 4, 5].map(() => paperOn("context")),
  );
  await digest("add cs.CL long context votes: 2 emoji: :bookmark: 📖");
  const items = (await command("digest", "now")).filter(isItem);
  expect(carrel.model.calls.map(({ purpose }) => purpose)).toEqual(["digest_rerank", "digest_sentences"]);
  expect(items.map(({ text }) => text)).toEqual(Array(5).fill(expect.stringContaining("In short: We propose")));
  const [shared, slow, takenBack, cancelled, missing] = items;
  await publish(shared);
  const [admin, ann, bob] = chat.users;
  const react = (user, message, emoji = "📖", added = true) => chat.react({ user, message, emoji, added });

  await after(() => Promise.all([react(ann, shared), react(ann, shared, "🔖")]));
  expect(current(shared).text).toContain("1 of 2 votes");
  const readers = chat.users.slice(0, 5);
  gate = Promise.withResolvers();
  await Promise.all(readers.map((user) => react(user, shared)));
  await expect.poll(async () => new Set((await rows("digestVotes")).map(({ personId }) => personId)).size).toBe(5);
  const said = await after(() => gate.resolve());
  expect(said.filter(isNote)).toHaveLength(1);
  expect([requests("arxiv").length, chat.pings().sort()]).toEqual([1, readers.toSorted()]);
  for (const user of readers)
    expect(textOf(await command("library", "", { user, channel: chat.direct(user) }))).toContain("1 paper");
  expect((await rows("notes"))[0].owners).toHaveLength(6);

  await digest("set votes 1");
  expect(current(shared).text).toContain("Read: the note is in the thread");
  carrel.papers.addArxiv({ id: idOfItem(slow), title: "Slow", pdf: await samplePaper({ title: "A Slow Paper" }) });
  gate = Promise.withResolvers();
  await react(ann, slow);
  await chat.waitFor(({ thread }) => thread === slow.id);
  await react(ann, takenBack);
  await react(bob, takenBack);
  await react(ann, cancelled);
  await expect.poll(async () => (await rows("digestItems", { "read.state": "waiting" })).length).toBe(2);
  const ask = async (user, name, text, wanted) => {
    const before = new Set(chat.messages().map(({ id }) => id));
    await chat.command({ user, channel: chat.channel, name, text });
    return (await chat.waitFor((message) => !before.has(message.id) && wanted.test(message.text))).text;
  };
  expect(await ask(bob, "queue", "", /waiting/)).toMatch(/1 being read, 2 waiting.*2 people asked/s);
  await ask(bob, "ask", `--paper ${idOfItem(shared)} How does the router choose experts?`, /p\. ?\d/);
  await ask(bob, "queue", `cancel ${idOfItem(cancelled)}`, /Only those who asked/);
  await ask(admin, "queue", `cancel ${idOfItem(cancelled)}`, /Cancelled: Long-Context/);
  await react(ann, takenBack, "📖", false);
  await expect.poll(async () => (await rows("digestVotes", { itemId: RegExp(idOfItem(takenBack)) })).length).toBe(1);
  expect(await ask(bob, "queue", "", /waiting/)).toContain("1 waiting");
  await react(bob, takenBack, "📖", false);
  await expect.poll(() => current(takenBack).text).not.toContain("Read requested");
  await after(() => gate.resolve());
  const threads = new Set(chat.messages().map(({ thread }) => thread));
  expect([slow, takenBack, cancelled].map(({ id }) => threads.has(id))).toEqual([true, false, false]);

  const [failure, told] = await after(() => chat.press({ user: bob, message: missing, label: "Read" }));
  expect([failure.buttons, told.text]).toEqual([["Try again"], expect.stringContaining("did not work")]);
  await publish(missing);
  expect((await after(() => chat.press({ user: ann, message: failure, label: "Try again" }))).some(isNote)).toBe(true);
  expect(textOf(await after(() => react(ann, missing)))).toContain("has been read");
  expect(textOf(await command("library", "", { user: ann, channel: chat.direct(ann) }))).toMatch(/[23] papers/);
});

test("votes train the next picks and are undone, also by button in a group that migrates", async () => {
  const chat = await startTelegram();
  const { carrel, after, command, digest, tick, current, rows } = await startDigests(chat, { at: AT });
  const [admin, user] = chat.users;
  const days = [MONDAY, "2026-10-27", "2026-10-28", "2026-10-29"];
  for (const day of days) carrel.papers.announce(day, [paperOn("speech"), paperOn("poetry")]);
  const group = { channel: chat.basicGroup };
  await digest("add cs.CL", group);
  const items = (await tick(`${MONDAY}T12:00Z`)).filter(isItem);
  expect(items.map(({ silent }) => silent)).toEqual([true, true]);
  const [speech, poetry] = ["Speech", "Poetry"].map((word) => items.find(({ text }) => text.includes(word)));
  await digest("size 1", group);
  const pickOn = async (day) => (await tick(`${day}T12:00Z`)).filter(isItem).map(({ text }) => text.split(" ")[0]);

  chat.chat(chat.basicGroup).botStatus = "member";
  await after(() => chat.press({ user, message: poetry, label: "👎" }));
  await after(() => chat.press({ user, message: poetry, label: "👍" }));
  expect(current(poetry).buttons).toEqual(["Read", "👍 1", "👎"]);
  expect(await pickOn(days[1])).toEqual(["Poetry"]);
  await after(() => chat.press({ user, message: poetry, label: "👍 1" }));
  expect([current(poetry).buttons, await rows("digestVotes")]).toEqual([["Read", "👍", "👎"], []]);

  chat.chat(chat.basicGroup).botStatus = "administrator";
  await after(() => chat.react({ user, message: poetry, emoji: "👎" }));
  await after(() => chat.react({ user: admin, message: speech, emoji: "👍" }));
  expect(await pickOn(days[2])).toEqual(["Speech"]);
  await after(() => chat.react({ user, message: poetry, emoji: "👎", added: false }));
  await after(() => chat.react({ user: admin, message: speech, emoji: "👍", added: false }));
  expect(await rows("digestVotes")).toEqual([]);
  await after(() => chat.react({ user, message: speech, emoji: "👎" }));

  const channel = await chat.migrate();
  const [item] = (await tick(`${days[3]}T12:00Z`)).filter(isItem);
  expect([item.channel, item.text.split(" ")[0]]).toEqual([channel, "Poetry"]);
  expect(textOf(await command("digest", "list", { channel }))).toContain("Up to 1 paper");
});
