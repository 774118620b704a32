import { parse } from "csv-parse/sync";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { storeAbstract } from "../../src/library/files.ts";
import { hold } from "../../src/library/holdings.ts";
import { papers } from "../../src/library/papers.ts";
import { startLab, textOf } from "../support/lab.ts";
import { countTokens } from "../support/model-server.ts";
import { INVENTED_QUOTE } from "../support/scripted-model.ts";
import { evidenceIn, madeUpRecord, screenReply } from "../support/scripted-screener.ts";

// The default style alone takes seconds to load.
const CRITERIA = '--criteria "reading lessons, since 1990" --style ieee';

/** A channel whose shelf holds these records, each as its abstract. A record's `guard` is put on its file. */
async function startShelf(records, { model = screenReply, env = {} } = {}) {
  const lab = await startLab({ model, env });
  const { services } = lab.carrel;
  await lab.command("library");
  const [{ _id: personId }] = await lab.rows("people");
  const owner = `channel:slack:${lab.channel}`;
  for (const { title, authors, abstract, year, guard } of records) {
    const fileId = await storeAbstract(services, title, authors, abstract);
    const _id = fileId.slice(0, 12);
    await papers(services.db).insertOne({ _id, keys: [_id], title, authors, abstract, year, catalogued: false });
    const files = [{ fileId, role: "abstract", addedBy: personId, private: true, guard }];
    await hold(services.db, owner, { paperId: _id, personId, files });
  }
  const calls = (purpose) => lab.carrel.model.calls.filter((call) => call.purpose === purpose);
  return { ...lab, calls, screen: (text, where) => lab.command("screen", text, where) };
}

const records = (count) => Array.from({ length: count }, (_, index) => madeUpRecord(index));
const bytesOf = (messages, name) =>
  messages.flatMap(({ files }) => files).findLast((file) => file.name === name)?.bytes;
const indexIn = (messages) => parse(Buffer.from(bytesOf(messages, "index.csv")), { bom: true, columns: true });
const reportIn = (messages) => Buffer.from(bytesOf(messages, "report.md")).toString();
const withButton = (messages, label) => messages.findLast(({ buttons }) => buttons.includes(label));
const titleIn = ({ prompt }) => /^<paper title="(.*?)"/m.exec(prompt)[1];

test("a shelf is screened, its directions are approved, and a vote overrides the model", async () => {
  const given = [...records(12), madeUpRecord(12, "Perhaps ")];
  const lab = await startShelf(given);
  expect(textOf(await lab.screen(`${CRITERIA} --dry-run`))).toMatch(/13 articles to screen.*up to [\d,]+ model tokens/);
  expect(textOf(await lab.screen("statsu"))).toContain("Say what you are looking for");
  expect([lab.carrel.model.calls, await lab.rows("screenRuns")]).toEqual([[], []]);

  const first = await lab.screen(CRITERIA);
  expect(first.filter(({ thread }) => !thread)).toHaveLength(1);
  expect(textOf(first)).toContain("13 articles: 9 included, 3 excluded, 1 unsure.");
  expect(lab.calls("screen_article").map(({ prompt }) => prompt.match(/^<paper /gm).length)).toEqual(
    given.map(() => 1),
  );
  for (const row of indexIn(first)) {
    const { abstract, year } = given.find(({ title }) => title === row.Title);
    expect(row).toMatchObject({ Year: String(year), "Decided by": "model", Quote: expect.stringMatching(/\w+ \w+/) });
    expect(abstract).toContain(row.Quote);
  }
  expect(bytesOf(first, "report.md")).toBeUndefined();

  const offer = withButton(first, "Include");
  expect(offer.text).toContain("Perhaps");
  await lab.press(offer, "Include", lab.colleague);
  const proposal = withButton(first, "Approve");
  expect(textOf(await lab.screen("resume", { user: lab.colleague }))).toContain("Only the person who started");
  await lab.press(proposal, "Give my own");
  const written = await lab.say("Phonics; Fluency: speed", { thread: proposal.thread });
  const report = reportIn(written);
  expect(report.match(/^## .*/gm).slice(0, 4)).toEqual(["## Overview", "## Phonics", "## Fluency", "## Other"]);
  const phonics = /^## Phonics\n\n(.*)/m.exec(report)[1];
  const years = phonics.match(/\d+(?= pupils)/g).map((pupils) => given[pupils - 100].year);
  expect(years).toEqual([1990, 1998, 2006, 2019]);
  expect(report).toContain("](timeline.png)");
  expect(Object.keys(unzipSync(bytesOf(written, "report.docx"))).join()).toMatch(/media\/.*\.png/);
  const overridden = indexIn(written).find(({ Title }) => Title.startsWith("Perhaps"));
  expect(overridden).toMatchObject({ Verdict: "include", "Decided by": "people", "Model's verdict": "unsure" });
  expect(textOf(await lab.press(proposal, "Approve"))).toContain("replaced or approved already");

  // Only what the vote touches is written again.
  const periods = lab.calls("screen_period").length;
  await lab.screen(`exclude ${overridden["No."]}`);
  expect(reportIn(await lab.screen("resume"))).not.toContain("Perhaps");
  expect([lab.calls("screen_period").length, lab.calls("screen_article").length]).toEqual([periods + 1, 13]);
  expect(textOf(await lab.screen("status", lab.dm()))).toContain("Nothing has been screened here yet");
});

test("bad replies never enter the table or the report, and failures are retried", async () => {
  const given = records(6);
  const faults = [
    () => ({ raw: { content: "Sure! It is relevant." } }),
    (reply) => ({ ...reply, verdict: "maybe" }),
    (reply) => ({ ...reply, evidence: { key: "P1", quote: INVENTED_QUOTE } }),
    (reply) => ({ ...reply, relevance: 80 }),
    (reply) => ({ ...reply, topic: "=HYPERLINK(1) sum", reason: "It has 999 pupils." }),
  ];
  const lab = await startShelf(given, {
    model(call) {
      const reply = screenReply(call);
      if (call.purpose === "screen_sort") return { sorted: reply.sorted.map(({ id }) => ({ id, direction: 9 })) };
      if (call.purpose === "screen_article")
        return faults[given.findIndex(({ title }) => title === titleIn(call))]?.(reply) ?? reply;
      const lies = [
        { quotes: ["Q1"], text: "Scores rose by 77%." },
        { quotes: ["Q99"], text: "Everyone agrees." },
      ];
      return { sentences: call.purpose === "screen_period" ? lies : [...reply.sentences, ...lies] };
    },
  });
  const first = await lab.screen(`${CRITERIA} --directions "Fluency; Vocabulary; Phonics"`);
  expect(textOf(first)).toContain("6 articles: 2 included, 4 failed.");
  const rows = given.map(({ title }) => indexIn(first).find(({ Title }) => Title === title));
  for (const row of rows.slice(0, 4)) expect(row).toMatchObject({ Topic: "", Verdict: "", Quote: "", Relevance: "" });
  expect(rows[2].Note).toBe("The model's quote is not in the article.");
  expect(rows[4]).toMatchObject({ Topic: "'=HYPERLINK(1) sum", "Model's reason": "", Direction: "Fluency" });
  expect(reportIn(first)).not.toMatch(/77%|Everyone agrees/);
  expect(reportIn(first)).toContain(`“${given[4].sentences[0].slice(0, -1)}”`);

  lab.carrel.model.reply = screenReply;
  const asked = lab.calls("screen_article").length;
  const second = await lab.screen("retry");
  expect(textOf(second)).toContain("6 articles: 5 included, 1 excluded.");
  expect(textOf(second)).not.toMatch(/nothing usable|matching words/);
  expect(lab.calls("screen_article").length - asked).toBe(4);
});

test("a run goes one item at a time, stops at an outage, pauses and cancels, and leaves calls for questions", async () => {
  const lab = await startShelf(records(12), { env: { CARREL_MODEL_CALLS_AT_ONCE: "4" } });
  const { model } = lab.carrel;
  expect(textOf(await lab.screen(`${CRITERIA} --once --reasoning low`))).toContain("11 not yet judged");
  expect(model.requests.at(-1).reasoning_effort).toBe("low");
  model.fail(503);
  const outage = await lab.screen("resume");
  model.recover();
  expect(textOf(await lab.screen("--status"))).toMatch(/It is stopped.*11 not yet judged/s);

  const gate = Promise.withResolvers();
  model.reply = (call) => gate.promise.then(() => screenReply(call));
  await lab.chat.press({ user: lab.user, message: withButton(outage, "Try again"), label: "Try again" });
  await expect.poll(() => lab.calls("screen_article").length).toBe(1 + 3);
  expect(textOf(await lab.screen("pause"))).toContain("Paused.");
  expect(lab.calls("screen_article")).toHaveLength(1 + 3);
  gate.resolve();

  // The same command finds its run, until that is cancelled.
  expect(textOf(await lab.screen(`${CRITERIA} --reasoning low`))).toContain("12 articles: 9 included, 3 excluded.");
  expect(lab.calls("screen_article")).toHaveLength(12 + 3);
  await lab.screen("cancel");
  expect(textOf(await lab.screen("resume"))).toContain("That run was cancelled");
  await lab.screen(`${CRITERIA} --reasoning low --once`);
  expect(await lab.rows("screenRuns")).toHaveLength(2);
});

test("a small context is never outgrown, and every included article is in the report", async () => {
  const lab = await startShelf(records(32), { env: { CARREL_CONTEXT_TOKENS: "2048" } });
  const report = reportIn(await lab.screen(`--criteria 阅读课程 reading --auto --directions Reading`));
  for (const { prompt, body } of lab.carrel.model.calls)
    expect(countTokens(prompt) + body.max_completion_tokens - 8000).toBeLessThan(2048);
  const written = lab.calls("screen_period").flatMap(({ prompt }) => evidenceIn(prompt).map(({ about }) => about));
  expect(new Set(written).size).toBe(24);
  expect(lab.calls("screen_summary").length).toBeGreaterThan(2);
  expect(report).toContain("本报告涵盖 32 篇文章中的 24 篇");
});

test("a guarded file reaches no remote model until its sender allows it, and goes when it is removed", async () => {
  const secret = { ...madeUpRecord(4, "Zebra "), guard: { reason: "confidential", clearedFor: [] } };
  const lab = await startShelf([...records(3), secret], { env: { CARREL_MODEL_REMOTE: "true" } });
  const sent = () => lab.carrel.model.calls.some(({ prompt }) => /zebra|104/i.test(prompt));
  const first = await lab.screen(`${CRITERIA} --auto`);
  expect(textOf(first)).toContain("I kept 1 article from");
  await lab.press(withButton(first, "Include"), "Include");
  expect(reportIn(await lab.screen("resume --send", { user: lab.admin }))).toContain("of 104 pupils");
  expect(sent()).toBe(false);
  await lab.screen("resume --send");
  expect(sent()).toBe(true);

  await lab.command("remove", secret.title);
  const kept = await Promise.all(
    ["screenRuns", "screenRows", "screenTexts", "modelReplies"].map((name) => lab.rows(name)),
  );
  expect(JSON.stringify(kept)).not.toMatch(/zebra|104 pupils/i);
  expect(indexIn(await lab.screen("resume"))).toHaveLength(3);
});

test("with no model people screen: the likeliest comes next, doubts go to the channel, and the rest is estimated", async () => {
  const lab = await startShelf(records(44), { model: null });
  const first = await lab.screen('--criteria "nitrogen in soil" --style ieee');
  const index = indexIn(first);
  expect(new Set(index.map(({ Verdict }) => Verdict))).toEqual(new Set([""]));
  const numbers = (isSoil) => index.filter(({ Title }) => /Soil/.test(Title) === isSoil).map((row) => row["No."]);
  expect(index.filter(({ Relevance }) => Relevance === "10").map((row) => row["No."])).toEqual(numbers(true));

  const offer = withButton(first, "Include");
  expect(offer.text).toMatch(/Soil.*Too few verdicts/s);
  const doubt = (await lab.press(offer, "Unsure")).find(({ thread }) => !thread);
  expect(doubt.text).toContain("A colleague is unsure");
  expect(textOf(await lab.press(doubt, "Include", lab.colleague))).toContain("The votes on this one say: include");

  expect(textOf(await lab.screen("include 3, 99"))).toContain("no article 99");
  await lab.screen(`include ${numbers(true).slice(0, 8).join(", ")}`);
  const next = textOf(await lab.screen(`exclude ${numbers(false).slice(0, 25).join(" ")}`));
  expect(next).toMatch(/Nitrogen in.*Relevant among the undecided: about [1-5] /s);
  const report = reportIn(await lab.screen("resume --auto"));
  expect(report).toContain("“We measure nitrogen in the soil");
  expect(report).not.toContain("language model");
});
