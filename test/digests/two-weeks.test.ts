import { expect, test } from "vitest";
import { addDays } from "../../src/digests/timetable.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { isNote, textOf } from "../support/lab.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";
import { idOfItem, isItem, paperOn, startDigests } from "./setup.ts";

const HOLIDAY = "2026-10-29";
const DOWN = ["2026-11-03", "2026-11-04"];
/** New York's clocks go back on Sunday 1 November. */
const eightOn = (day) => Date.parse(`${day}T${day < "2026-11-01" ? 12 : 13}:00Z`);
const MINUTE = 60_000;

test.each([
  ["Slack", startSlack, "📖"],
  ["Discord", startDiscord, "📖"],
  ["Telegram", startTelegram, "🤓"],
])("two weeks on %s miss nothing and repeat nothing", { timeout: 180_000 }, async (_name, start, emoji) => {
  const chat = await start();
  const lab = await startDigests(chat, { at: eightOn("2026-10-26") - 60 * MINUTE });
  const { carrel, after, digest, tick, requests } = lab;
  const days = Array.from({ length: 14 }, (_, index) => addDays("2026-10-26", index));
  const announcing = days.filter((day) => ![0, 6].includes(new Date(day).getUTCDay()) && day !== HOLIDAY);
  const wanted = new Map(announcing.map((day) => [day, paperOn("context")]));
  // Moderation held this one for a week.
  wanted.get(DOWN[0]).submitted = Date.parse("2026-10-27T10:00Z");
  for (const [day, paper] of wanted) {
    const replaced = paperOn("context", { type: "replace" });
    carrel.papers.announce(day, [{ raw: "<item><title>Broken <b></item>" }, paper, paperOn("poetry"), replaced]);
  }
  carrel.papers.announce(days[1], [{ ...wanted.get(days[1]), categories: ["cs.AI"], type: "cross" }]);
  // Cross-listed again a week later.
  carrel.papers.announce("2026-11-02", [{ ...wanted.get(days[0]), categories: ["cs.AI"], type: "cross" }]);
  await digest('add cs.CL cs.AI "efficient long-context inference" exclude: poetry days: daily');

  const got = {};
  for (const day of days) {
    if (DOWN.includes(day)) continue;
    const eight = eightOn(day);
    const said = [];
    if (day === "2026-11-05") {
      carrel.papers.sendEmptyPages(2);
      carrel.setClock(eight - 30 * MINUTE);
      said.push(...(await after(() => carrel.restart())));
      expect(said[0].text).toMatch(/Catching up on arXiv.*3 of 6 papers.*Tue 3 Nov to Thu 5 Nov/);
    }
    if (day === "2026-10-27") {
      carrel.papers.fail("arxiv-rss", 429);
      expect([...(await tick(eight - MINUTE)), ...(await tick(eight))]).toEqual([]);
      expect(await digest("status")).toMatch(/cs\.CL has been failing since Tue 27 Oct 07:59 \(HTTP 429\)/);
      carrel.papers.fail("arxiv-rss", 429, 0);
      chat.throttleNext();
      said.push(...(await tick(eight + 15 * MINUTE)));
    } else {
      // This look would also bring anything that yesterday left to come twice.
      expect(await tick(eight - MINUTE), `before eight on ${day}`).toEqual([]);
      said.push(...(await tick(eight)));
    }
    if (day === HOLIDAY) expect(await digest("status")).toMatch(/nothing new.*cs\.CL is quiet/s);
    if (said.length === 0) continue;
    expect(said.map(isItem)).toEqual([false, ...said.slice(1).map(() => true)]);
    got[day] = said.filter(isItem).map(idOfItem).sort();
  }
  const dueOn = Object.groupBy(announcing, (day) => (DOWN.includes(day) ? "2026-11-05" : day));
  const ids = Object.entries(dueOn).map(([day, covered]) => [day, covered.map((one) => wanted.get(one).id)]);
  expect(got).toEqual(Object.fromEntries(ids));
  expect(chat.throttled()).toBeGreaterThan(0);
  // Eight weekdays with Carrel up, and the two refused tries.
  expect(requests("arxiv-rss").filter(({ path }) => path === "/rss/cs.CL")).toHaveLength(8 + 2);

  const first = chat.messages().find(isItem);
  expect(first.text).toContain("We propose an efficient cache");
  expect(first.text).toContain("efficient long-context inference");
  await lab.publish(first);
  const [, user] = chat.users;
  const read = await after(() => chat.react({ user, message: first, emoji }));
  expect(read.filter(isNote).map(({ thread }) => thread)).toEqual([first.id]);
  expect(chat.pings()).toEqual([user]);
  const answer = await after(() =>
    chat.say({ user, channel: chat.channel, thread: first.id, text: "How does the router choose experts?" }),
  );
  expect(textOf(answer)).toMatch(/p\. ?\d/);
  expect(answer.at(-1).thread).toBe(first.id);

  const direct = { user, channel: chat.direct(user) };
  await digest("add cs.CL 长上下文推理 size: 1 exclude: poetry", direct);
  const [header, item] = await lab.command("digest", "now", direct);
  expect(header.text).toMatch(/1 of 2 papers.*Fri 6 Nov/);
  await lab.publish(item);
  expect((await after(() => chat.press({ user, message: item, label: "Read" }))).filter(isNote)).toHaveLength(1);
  const question = { ...direct, text: "How does the router choose experts?" };
  expect(textOf(await after(() => chat.say(question)))).toMatch(/p\. ?\d/);
});
