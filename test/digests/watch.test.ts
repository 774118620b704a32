import { expect, test } from "vitest";
import { changesBetween } from "../../src/digests/watch/changes.ts";
import { catalogue } from "../../src/library/papers.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";
import { idOfItem, isItem, paperOn, startDigests } from "./setup.ts";

const OTHER_ID = "2401.00002";

test("a starred paper's new version and any paper's withdrawal are said once, in their threads", async () => {
  const { carrel, command, say, after, colleague, dm, rows } = await startLab({ at: "2026-10-26T09:00Z" });
  const tick = (time) => after(() => carrel.tick(time));
  const publish = carrel.papers.addArxiv;
  const title = "A Second Paper";
  publish({ id: OTHER_ID, title, pdf: await samplePaper({ title }) });
  const starred = (await command("read", ARXIV_ID)).find(isNote);
  const plain = (await command("read", OTHER_ID)).find(isNote);
  // The colleague has not read it, so only the star says where its thread is.
  await command("library", "star sparse routing", { user: colleague });

  // A record that came without a file or a thread, as an import's do.
  await say("help", dm());
  const imported = { arxivId: "2401.00003", title: "An Imported Paper", authors: [] };
  const [{ owner, addedBy }] = await rows("holdings", { owner: /^person/, starred: { $ne: true } });
  const paperId = await catalogue(carrel.services, { record: imported });
  await carrel.services.db.collection("holdings").insertOne({ owner, addedBy, paperId, files: [], starred: true });
  publish({ id: imported.arxivId, title: imported.title, version: 4 });

  carrel.papers.requests.length = 0;
  expect(await tick("2026-10-26T10:00Z")).toEqual([]);
  expect(await tick("2026-10-26T11:00Z")).toEqual([]);
  expect(carrel.papers.requests.map(({ service }) => service)).toEqual(["arxiv-api"]);

  const extra = ["A larger run with sixteen experts reaches 32.9 BLEU on the same benchmark."];
  publish({ id: ARXIV_ID, version: 2, title: SAMPLE.title, pdf: await samplePaper({ extra }) });
  publish({ id: OTHER_ID, version: 2, title, pdf: await samplePaper({ title, extra }) });
  for (const [service, hour] of [
    ["arxiv-api", "08"],
    ["arxiv", "09"],
  ]) {
    carrel.papers.fail(service, 503);
    expect(await tick(`2026-10-27T${hour}:00Z`)).toEqual([]);
    carrel.papers.fail(service, 503, 0);
  }
  const [version, ...others] = await tick("2026-10-27T10:00Z");
  expect([version.thread, others]).toEqual([starred.thread, []]);
  expect(version.text).toMatch(
    /Version 2 is on arXiv.*since version 1:\W*3 Experiments: 1 sentence added \(p\. 2\)\s*To read/s,
  );
  expect(version.text).toContain(`read ${ARXIV_ID}v2`);

  publish({ id: OTHER_ID, version: 3, title, withdrawn: "An error in Lemma 2 <!channel>" });
  publish({ id: imported.arxivId, version: 5, title: imported.title, withdrawn: true });
  await carrel.restart();
  const withdrawals = await tick("2026-10-28T10:00Z");
  expect(withdrawals.map(({ channel, thread }) => thread ?? channel).sort()).toEqual(
    [plain.thread, dm().channel].sort(),
  );
  expect(textOf(withdrawals)).toMatch(/Withdrawn from arXiv: A Second Paper.*An error in Lemma 2 <!channel>/s);
  expect(await tick("2026-10-29T10:00Z")).toEqual([]);
});

test("the round-up lists the week's most wanted papers on Friday, once, and only where it is on", async () => {
  const chat = await startSlack();
  const { carrel, after, command, digest, tick } = await startDigests(chat, { at: "2026-10-26T11:00Z" });
  carrel.papers.announce("2026-10-26", [paperOn("context"), paperOn("context"), paperOn("speech")]);
  await digest("add cs.CL long context");
  const [some, most, disliked] = (await command("digest", "now")).filter(isItem);
  const [admin, ann] = chat.users;
  for (const [user, message, emoji] of [
    [admin, some, "👍"],
    [admin, most, "👍"],
    [ann, most, "👍"],
    [ann, disliked, "👎"],
  ]) {
    await after(() => chat.react({ user, message, emoji, added: true }));
  }
  const roundups = async (time) => (await tick(time)).filter(({ text }) => text.includes("journal club"));
  expect(await roundups("2026-10-30T19:00Z")).toEqual([]);
  await digest("roundup on");
  expect(await roundups("2026-10-30T18:59Z")).toEqual([]);
  const [roundup] = await roundups("2026-10-30T19:00Z");
  expect(roundup.links.map((link) => link.split("/abs/")[1])).toEqual([most, some].map(idOfItem));
  expect(roundup.text).toMatch(/👍 2.*👍 1/s);
  expect(await roundups("2026-10-31T19:00Z")).toEqual([]);
  expect(await roundups("2026-11-06T20:00Z")).toEqual([]);
});

test("a place that is no longer allowed gets no round-up and no news of its papers", async () => {
  const chat = await startTelegram();
  const env = { CARREL_OPERATORS: `telegram:${chat.users[0]}`, CARREL_ALLOW: "" };
  const { carrel, after, command, digest, tick, rows } = await startDigests(chat, { at: "2026-10-26T11:00Z", env });
  carrel.papers.announce("2026-10-26", [paperOn("context")]);
  const record = { arxivId: OTHER_ID, title: "A Second Paper", authors: [] };
  const paperId = await catalogue(carrel.services, { record });
  for (const channel of [chat.channel, chat.otherChannel]) {
    await command("allow", "", { channel });
    await digest("add cs.CL long context votes: 2", { channel });
    await digest("roundup on", { channel });
    const [item] = (await command("digest", "now", { channel })).filter(isItem);
    await after(() => chat.press({ user: chat.users[1], message: item, label: "Read" }));
  }
  for (const { owner, personId, place } of await rows("digestSubscriptions")) {
    const holding = { owner, addedBy: personId, paperId, files: [], thread: place };
    await carrel.services.db.collection("holdings").insertOne(holding);
  }
  await command("deny", "", { channel: chat.otherChannel });
  carrel.papers.addArxiv({ id: OTHER_ID, version: 2, title: record.title, withdrawn: true });
  const said = await tick("2026-10-30T19:00Z");
  expect(said.map(({ channel }) => channel)).toEqual([chat.channel, chat.channel]);
  expect(textOf(said)).toContain("Withdrawn from arXiv");
  // The read waited for a second vote, so nobody has read it.
  expect(textOf(said)).toMatch(/Long-Context Inference \d+ · 1 asked for a read\n/);
});

test("moving, renumbering and typesetting change nothing; words, figures and cells do", () => {
  const section = (heading, ...texts) => ({
    heading,
    number: heading.split(" ")[0],
    paragraphs: texts.map((text) => ({ text, page: 1, breaks: [] })),
  });
  const paper = (cell, ...sections) => ({ sections, tables: [{ number: "1", page: 3, rows: [["BLEU", cell]] }] });
  const before = paper(
    "31.4",
    section(
      "1 Method",
      "We route each token to well-known experts [3], as Table 1 shows.",
      "The router is one linear layer.",
    ),
    section("2 Results", "The small model reaches 31.4 BLEU on the test set."),
    section("3 Proofs", "Every lemma follows from the definitions."),
  );
  const after = paper(
    "3.14",
    section("1 Background", "Expert layers have a long history in speech."),
    section(
      "2 Approach",
      "The router is one linear layer. We route each token to wellknown experts [7, 9], as Table 2 shows.",
    ),
    section("3 Results", "The small model reaches 3.14 BLEU on the test set."),
  );
  expect(changesBetween(before, before)).toEqual([]);
  expect(changesBetween(before, after).map(({ part, kind }) => `${part} ${kind}`)).toEqual([
    "1 Background added",
    "3 Results revised",
    "3 Proofs removed",
    "1 table",
  ]);
});
