import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { enqueueDue } from "../../jobs/start.ts";
import { serve } from "../../src/cli/serve.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { runCarrel, tempFolder } from "../support/cli.ts";
import { runHere } from "../support/cli-here.ts";
import { textOf } from "../support/lab.ts";
import { samplePaper } from "../support/pdf-fixtures.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";
import { warmParser } from "../support/warm-parser.ts";
import { idOfItem, isItem, paperOn, startDigests } from "./setup.ts";

const MONDAY = "2026-10-26";
const AT = `${MONDAY}T11:00Z`;
const several = (count, topic, more = {}) => Array.from({ length: count }, () => paperOn(topic, more));

test("a restart halfway and a second process repeat nothing, and a lasting failure is said once", async () => {
  const chat = await startSlack();
  const env = { CARREL_PACE_FACTOR: "0.1" };
  const { carrel, after, digest, tick, requests } = await startDigests(chat, { at: AT, env });
  carrel.papers.announce(MONDAY, several(12, "context"));
  await digest("add cs.CL long context size: 10");
  await carrel.tick();
  carrel.setClock(`${MONDAY}T12:00Z`);
  await enqueueDue(carrel.services);
  await chat.waitFor(isItem);
  expect(chat.messages().filter(isItem).length).toBeLessThan(9);
  await after(() => carrel.restart({ CARREL_PACE_FACTOR: "0.02" }));
  const sent = chat.messages().filter(isItem).map(idOfItem);
  expect([sent.length, new Set(sent).size]).toEqual([10, 10]);
  expect(chat.messages().filter(({ text }) => text.includes("New on arXiv"))).toHaveLength(1);

  const elsewhere = { channel: chat.otherChannel };
  await digest("size: 2");
  await digest("add cs.CL speech size: 2", elsewhere);
  const settings = loadSettings(carrel.environment);
  const second = await serve(settings, pino({ level: "error" }), {
    parser: warmParser(settings),
    now: carrel.services.now,
  });
  onTestFinished(() => second.stop());
  carrel.papers.announce("2026-10-27", several(3, "speech"));
  const said = await after(() => Promise.all([carrel.tick("2026-10-27T12:00Z"), enqueueDue(second.services)]));
  expect([said.length, requests("arxiv-rss").length]).toEqual([6, 2]);
  await second.stop();
  await digest("pause", elsewhere);

  carrel.papers.announce("2026-10-28", several(1, "context"));
  carrel.papers.fail("arxiv-rss", 503);
  const told = [];
  for (const hour of [12, 13, 14, 15, 16]) told.push(textOf(await tick(`2026-10-28T${hour}:00Z`)));
  expect(told).toEqual(["", "", expect.stringMatching(/digest is late.*HTTP 503/), "", ""]);
  expect(await digest("now")).toContain("can't get arXiv's listings (HTTP 503)");
  carrel.papers.fail("arxiv-rss", 503, 0);
  expect((await tick("2026-10-28T18:00Z")).map(({ channel }) => channel)).toEqual([chat.channel, chat.channel]);

  // Yesterday's feed is still up at eight.
  carrel.papers.announce("2026-10-29", several(1, "context"));
  carrel.papers.freezeFeed("2026-10-28");
  expect(await tick("2026-10-29T12:00Z")).toEqual([]);
  carrel.papers.freezeFeed();
  expect(await tick("2026-10-29T13:00Z")).toHaveLength(2);
});

test("a place that is denied or shuts Carrel out gets no digests; link and forget me carry a person's", async () => {
  const chat = await startTelegram();
  const [admin, user] = chat.users;
  const env = { CARREL_OPERATORS: `telegram:${admin}`, CARREL_ALLOW: `telegram:${user},telegram:${chat.users[2]}` };
  const { carrel, after, command, digest, tick, rows } = await startDigests(chat, { at: AT, env });
  const days = [MONDAY, "2026-10-27", "2026-10-28", "2026-10-29"];
  for (const day of days) carrel.papers.announce(day, several(1, "context"));
  const dm = (who) => ({ user: who, channel: chat.direct(who) });
  await command("allow", "");
  for (const where of [{}, { channel: chat.basicGroup }, dm(user)]) await digest("add cs.CL long context", where);
  const itemsOn = async (day) => (await tick(`${day}T12:00Z`)).filter(isItem);
  const first = await itemsOn(MONDAY);
  expect(first).toHaveLength(3);

  await command("deny", "");
  chat.forbid(chat.basicGroup);
  for (const day of days.slice(1)) expect((await itemsOn(day)).map(({ channel }) => channel)).toEqual([user]);
  expect(await digest("status")).toContain("had not allowed this place");
  expect(await rows("digestSubscriptions", { paused: true })).toMatchObject([{ last: { kind: "cannot_post" } }]);

  const inGroup = first.find(({ channel }) => channel === chat.channel);
  const other = chat.users[2];
  for (const who of [user, other]) await after(() => chat.react({ user: who, message: inGroup, emoji: "👍" }));
  expect(await rows("digestVotes")).toHaveLength(2);
  const [, code] = /link (\w{5}-\w{5})/.exec(textOf(await command("link", "", dm(other))));
  await command("link", code, dm(user));
  const [vote, ...more] = await rows("digestVotes");
  expect(more).toEqual([]);
  expect(await rows("digestSubscriptions", { owner: `person:${vote.personId}` })).toHaveLength(1);

  const asked = await command("forget", "me export", dm(user));
  const exported = asked.flatMap(({ files }) => files).map(({ bytes }) => Buffer.from(bytes).toString());
  expect(exported.join()).toContain("Long-Context Inference");
  await command("forget", "me confirm", dm(user));
  const left = await Promise.all(["Votes", "Items", "Plans", "Subscriptions"].map((name) => rows(`digest${name}`)));
  expect(JSON.stringify(left)).not.toMatch(new RegExp(`${vote.personId}|telegram:${user}`));
  expect(left[3]).toHaveLength(2);
});

test("subscribing: interests, settings, mistakes, a weekend's preview, and the command line", async () => {
  const chat = await startSlack();
  const { carrel, command, digest, tick, rows } = await startDigests(chat, {
    at: "2026-10-31T15:00Z",
    embeddings: true,
  });
  const followed = paperOn("poetry", { authors: ["Third Author"], categories: ["cs.AI"] });
  carrel.papers.announce("2026-10-29", several(2, "context"));
  carrel.papers.announce("2026-10-30", [...several(5, "context"), ...several(2, "speech"), followed]);
  carrel.papers.addArxiv({ id: "2401.00007", title: "Hearing Accents", abstract: "Speech recognition, noisy audio." });

  expect(await digest("now")).toContain("no digest here yet");
  expect(await digest("add cs.CL x", { user: chat.users[1] })).toContain("Only this channel's admins");
  expect(await digest("add cs.LC x")).toMatch(/no category "cs\.LC"\. Did you mean cs\.CL\?/);
  expect(await digest("add cs.CL x zone: Europe/Berlni")).toContain("Did you mean Europe/Berlin?");
  expect(await digest("lsit")).toContain("Did you mean list?");
  expect(await digest("cs.cl speech")).toMatch(/Did you mean .*digest add cs\.CL/);
  expect(await digest('add cs.cl "efficient long-context inference"')).toContain("Next: Mon 2 Nov 08:00");
  await digest("add cs.CL name: speech like: 2401.00007");
  expect(await digest("add cs.AI authors: Third Author")).toContain("3. Papers by Third Author · cs.AI\n");
  expect(await digest("pause 2")).toContain("acts on the whole digest");
  expect(await digest("add cs.AI name: Speech")).toContain("already an interest");
  expect(await digest("set time 9:30pm zone berlin days mon,thu size 3")).toContain(
    "Up to 3 papers on Mon, Thu at 21:30 (Europe/Berlin)",
  );
  expect(await digest("edit 1 library: nosuchtag")).toContain("No public paper here matches");
  expect(await digest("edit 1 library: none")).not.toContain("No public paper");
  expect(await digest("roundup on")).toContain("each week");

  const [header, ...items] = await command("digest", "now", { user: chat.users[1] });
  expect(header.text).toMatch(/3 of 8 papers in cs\.CL, cs\.AI · Fri 30 Oct/);
  expect(items.map(({ text }) => text.split(" ")[0]).sort()).toEqual(["Long-Context", "Poetry", "Speech"]);
  expect(await digest("status")).toMatch(/is quiet.*weekends/);
  expect(await digest("edit speech exclude accents, audio")).toMatch(/like Hearing Accents · without accents, audio/);
  expect(await digest("remove")).toContain("Give one interest's number");
  expect(await digest("remove 3")).not.toContain("Third Author");
  const monday = (await tick("2026-11-02T20:30Z")).filter(isItem);
  expect(monday.map(({ text }) => text.split(" ")[0])).toEqual(Array(3).fill("Long-Context"));
  expect(monday.map(idOfItem)).not.toContain(idOfItem(items[0]));

  const dm = { user: chat.users[1], channel: chat.direct(chat.users[1]) };
  carrel.papers.addArxiv({ id: "2401.00008", title: "Rhyme in Translated Poetry", pdf: await samplePaper() });
  await command("read", "2401.00008", dm);
  carrel.papers.announce("2026-11-03", [paperOn("context"), paperOn("poetry"), paperOn("speech")]);
  const embedded = (await rows("digestVectors")).length;
  expect(await tick("2026-11-03T15:00Z")).toEqual([]);
  expect(await rows("digestVectors")).toHaveLength(embedded + 3);
  await digest("add cs.CL library size: 1", dm);
  expect((await command("digest", "now", dm)).filter(isItem)[0].text).toContain("Poetry Translation");
  expect(await digest("remove all")).toContain("No more digests");

  // The command line keeps the real clock.
  const today = new Intl.DateTimeFormat("sv-SE", { timeZone: "America/New_York" }).format();
  carrel.setClock(Date.now());
  carrel.papers.announce(today, several(3, "speech", { categories: ["eess.AS"] }));
  const options = {
    cwd: await tempFolder(),
    env: { ...carrel.papers.env, MONGODB_URI: carrel.environment.MONGODB_URI },
  };
  const added = await runCarrel(["--json", "digest", "add", "eess.AS", "noisy speech", "--size", "2"], options);
  expect(added.lines).toMatchObject([
    { subscription: { size: 2, nextAt: null, interests: [{ name: "noisy speech" }] } },
  ]);
  const { lines, status } = await runHere(["digest", "now"], { ...options, json: true });
  const paper = { paper: { title: expect.stringContaining("Speech") } };
  expect([status, lines]).toMatchObject([0, [{ digest: { papers: 2, considered: 3 } }, paper, paper]]);
});

test("an edit before a weekly digest's first delivery loses none of its days", async () => {
  const { carrel, digest, tick } = await startDigests(await startSlack(), { at: AT });
  const [early, late] = several(2, "context");
  carrel.papers.announce(MONDAY, [early]);
  carrel.papers.announce("2026-10-27", [late]);
  await digest("add cs.CL long context days: tue");
  await tick(`${MONDAY}T12:00Z`);
  carrel.setClock("2026-10-27T11:00Z");
  await digest("edit 1 exclude: survey");
  expect((await tick("2026-10-27T12:00Z")).filter(isItem).map(idOfItem).sort()).toEqual([early.id, late.id]);
});
