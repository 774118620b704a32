import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { MongoDBSaver } from "@langchain/langgraph-checkpoint-mongodb";
import { expect, onTestFinished, test, vi } from "vitest";
import { Turn } from "../../src/chat/turn.ts";
import { CarrelError } from "../../src/errors.ts";
import { storePdf } from "../../src/library/files.ts";
import { mergePeople } from "../../src/library/merge-people.ts";
import { moves } from "../../src/workflows/survey/steer.ts";
import { spawnCarrel, tempFolder } from "../support/cli.ts";
import { runHere } from "../support/cli-here.ts";
import { startLab, textOf } from "../support/lab.ts";
import { quotesIn, sentenceOn, smallPaper, surveyReply } from "../support/scripted-surveyor.ts";

const TOPIC = "lightweight encoders";
/** For stories that start Carrel, or take a survey up, again and again. */
const LONG = { timeout: 180_000 };
const BROKEN = { raw: { content: '{"problem": [{"text": "The' } };

async function addPapers(services, count, options = {}, first = 0) {
  const papers = await Promise.all(Array.from({ length: count }, (_, index) => smallPaper(first + index, options)));
  for (const paper of papers) services.addArxiv(paper);
  return papers;
}

const withButton = (messages, label) => messages.findLast(({ buttons }) => buttons.includes(label));
const filesIn = (messages) => messages.flatMap(({ files }) => files);
const fileEnding = (messages, ending) =>
  Buffer.from(filesIn(messages).findLast(({ name }) => name.endsWith(ending)).bytes).toString();
const callsFor = (model, purpose) => model.calls.filter((call) => call.purpose === purpose);
const sectionOf = (draft, heading) => draft.split(/^## /m).find((part) => part.startsWith(heading));

test(
  "people decide at the list, the outline and the draft, across a restart, and the critic mends the text",
  LONG,
  async () => {
    /** At first it leaves a paper out, changes a figure, cites a quote that is not there, and misreads another. */
    function careless(call) {
      if (call.purpose === "compare_findings") {
        const results = [...call.prompt.matchAll(/^(\d+)\. \(Results;/gm)].map(([, number]) => Number(number));
        return {
          findings: [{ statements: results.slice(0, 2), kind: "contradiction", text: "They differ on latency." }],
        };
      }
      if (call.purpose !== "survey_section" || !/Your section: Approach A/.test(call.prompt)) return surveyReply(call);
      if (/^The reader asks/m.test(call.prompt)) return surveyReply(call);
      const [quote] = quotesIn(call.prompt)[0].quotes;
      const sentences = [
        sentenceOn(quote),
        sentenceOn(quote, "Wrongly, "),
        { quotes: [quote.key], text: "It is 977 times faster." },
        { quotes: ["Q999"], text: "Everyone on the moon agrees." },
      ];
      return { paragraphs: [{ sentences }] };
    }
    const { carrel, chat, command, press, say, colleague, rows } = await startLab({ model: careless });
    const papers = await addPapers(carrel.papers, 4);
    const [extra] = await addPapers(carrel.papers, 1, { topic: "Speech Models" }, 9);
    carrel.papers.addArxiv({ id: "2401.20001", title: "Lost Lightweight Encoders", abstract: "It has no file." });
    carrel.papers.addArxiv({
      id: "2401.20002",
      title: "Unrelated Lightweight Encoders",
      abstract: "On power grids.",
    });

    const opening = await command("survey", TOPIC);
    expect(opening[0].text).toMatch(/Rough estimate: 20 papers, \d+ minutes, [\d,]+ model tokens/);
    const thread = opening[0].id;
    const list = withButton(opening, "Read these");
    expect(list.text).toContain("5 papers to read");
    expect(list.text).not.toContain("Unrelated");
    expect(callsFor(carrel.model, "note")).toEqual([]);
    expect([await rows("jobs", { open: true }), await rows("leases", { _id: /^survey/ })]).toEqual([[], []]);

    await carrel.restart();
    expect(textOf(await press(list, "Read these", colleague))).not.toContain("Outline");
    await press(list, "Drop");
    const number = new RegExp(`(\\d+)\\. ${papers[3].name}`).exec(list.text)[1];
    expect(textOf(await say(number, { thread }))).toContain("4 papers to read");
    expect(textOf(await command("survey", "drop 99"))).toContain("1 to 5");
    expect(textOf(await command("survey", "redo 1"))).toContain("not waiting at a draft");
    expect(textOf(await command("survey", `add ${extra.id}`))).toContain(`6. ${extra.title}`);

    const compared = await press(list, "Read these");
    expect(textOf(compared)).toMatch(/Left out[\s\S]*Lost Lightweight Encoders: /);
    expect(fileEnding(compared, ".csv")).toContain(extra.title);
    expect(callsFor(carrel.model, "survey_section")).toEqual([]);
    expect(textOf(await press(list, "Read these"))).toContain("moved on");
    const outlined = await command("survey", "outline make it one section");
    expect(textOf(outlined)).toMatch(/2\. Approach A[\s\S]*3\. Conclusions/);

    const drafted = await press(withButton(outlined, "Write the draft"), "Write the draft");
    expect(textOf(drafted)).toContain("3 unsupported sentences, 1 missed disagreement and 3 unused papers");
    expect(callsFor(carrel.model, "survey_revise")).toHaveLength(1);
    const draft = fileEnding(drafted, ".md");
    expect(draft).not.toMatch(new RegExp(`Wrongly|977|moon|${papers[3].name}`));
    for (const { name, title } of [...papers.slice(0, 3), extra]) {
      expect(sectionOf(draft, "Approach A")).toContain(name);
      expect(sectionOf(draft, "References")).toContain(title);
    }

    await press(withButton(drafted, "Finish"), "Redo a section");
    const redone = await say("1 shorter, please", { thread });
    expect(sectionOf(fileEnding(redone, ".md"), "Introduction")).toContain("On a second look");
    expect(sectionOf(fileEnding(redone, ".md"), "Approach A")).toBe(sectionOf(draft, "Approach A"));
    const finished = await press(withButton(redone, "Finish"), "Finish");
    expect(filesIn(finished).map(({ name }) => name.split(".").at(-1))).toEqual(["md", "docx", "tex", "bib"]);
    expect(sectionOf(fileEnding(await command("survey", "redo 3 again"), ".md"), "Conclusions")).toContain(
      "second look",
    );

    const progress = chat.messages().filter(({ text }) => /^The (survey is waiting|work is done)/.test(text));
    expect(progress).toHaveLength(1);
    const stored = [...(await rows("checkpoints")), ...(await rows("checkpoint_writes"))];
    const checkpointed = stored
      .flatMap((row) => Object.values(row).map((value) => String(value?.buffer ?? value)))
      .join();
    expect(checkpointed).toContain("approveDraft");
    expect(checkpointed).not.toMatch(new RegExp(`lightweight|latency|shorter|${papers[0].name}`, "i"));

    await command("remove", extra.id);
    await command("remove", extra.id, { channel: chat.direct(chat.users[1]) });
    expect(sectionOf(fileEnding(await command("survey", "show --style ieee"), ".md"), "References")).toMatch(
      /^References\s+\\\[1\\\].*\s+\\\[2\\\].*\s+\\\[3\\\].*\s*$/,
    );
  },
);

test("in Chinese, it is steered by plain words in its thread, and cancelled at a pause", LONG, async () => {
  function inChinese(call) {
    if (call.purpose === "search_plan") return { queries: [TOPIC] };
    if (call.purpose === "survey_next") return { next: "search", query: "zebras" };
    if (!/^survey_(section|revise)/.test(call.purpose) || !call.prompt.includes("Write in Chinese"))
      return surveyReply(call);
    const sentences = quotesIn(call.prompt).flatMap(({ title, quotes }) => {
      const { key } = quotes.find(({ text }) => text.includes("90 ms")) ?? {};
      const said = (ms) => ({ quotes: [key], text: `${title.split(":")[0]} 优化前的延迟为 ${ms} 毫秒。` });
      return key ? [said(90), said(977)] : [{ quotes: [quotes[0].key], text: "大模型难以在手机上运行。" }];
    });
    return { paragraphs: [{ sentences }] };
  }
  const { carrel, command, press, say, colleague, rows } = await startLab({ model: inChinese });
  const [first, second] = await addPapers(carrel.papers, 2);
  const [extra] = await addPapers(carrel.papers, 1, { topic: "Speech Models" }, 9);
  const printed = { venue: "Journal of Examples", volume: "12", printedPages: "34-56", published: "2021-05-01" };
  carrel.papers.addDoi({ doi: "10.1000/x", arxivId: first.id, title: first.title, authors: first.authors, ...printed });

  const list = withButton(await say("帮我写一篇关于轻量级编码器的文献综述", { mention: true }), "开始阅读");
  const { thread } = list;
  expect(list.text).toMatch(/2 篇待读论文.*已搜索“lightweight encoders”/s);
  expect(textOf(await press(list, "添加"))).toContain("添加哪篇");
  expect(textOf(await say(extra.id, { thread }))).toContain(`3. ${extra.title}`);
  const number = new RegExp(`(\\d+)\\. ${second.name}`).exec(list.text)[1];
  expect(textOf(await say(`去掉第${number}篇`, { thread }))).toContain("2 篇待读论文");
  expect(textOf(await command("cancel", "", { user: colleague }))).toContain("nothing running");
  expect(textOf(await command("cancel"))).toMatch(/综述 \w+ 已停止/);
  expect(textOf(await command("cancel"))).toContain("nothing running");

  // The question that this button asks is never answered, and the search for a gap meets an outage.
  await press(list, "去掉");
  for (const service of ["openalex", "crossref"]) carrel.papers.fail(service, 503);
  expect(textOf(await command("survey", "继续"))).toMatch(/OpenAlex、Crossref 没有响应.*提纲/s);
  const [paused] = await rows("surveys");
  const runAgain = new Turn(carrel.services, { ...paused.request, id: paused.decision.requestId });
  await moves.continue(runAgain, paused);
  expect(await rows("surveys")).toMatchObject([{ status: "waiting", decision: paused.decision }]);
  const drafted = await say("继续", { thread });
  expect(textOf(drafted)).toMatch(/1\. 引言（\d 篇论文，\d+ 字）/);
  const draft = fileEnding(drafted, ".md");
  expect(draft).toMatch(new RegExp(`${first.name} 优化前的延迟为 90 毫秒<sup>\\\\\\[\\d\\\\\\]</sup>。`));
  expect(draft).not.toMatch(new RegExp(`977|${second.name}`));
  expect(sectionOf(draft, "参考文献")).toContain("Journal of Examples, 2021, 12: 34-56");
  expect(await say("完成", { thread, user: colleague })).toEqual([]);
});

test("a model that skips steps, loops or writes malformed notes is held to the order", async () => {
  let wish = "write";
  const unruly = (call) => {
    if (call.purpose === "survey_next") return { next: wish, query: "speech models" };
    const isHopeless = /^(note|survey_outline)$/.test(call.purpose) || /Your section: Introduction/.test(call.prompt);
    return isHopeless ? BROKEN : surveyReply(call);
  };
  const { carrel, command, press } = await startLab({ model: unruly, env: { CARREL_SURVEY_GAP_SEARCHES: "2" } });
  await addPapers(carrel.papers, 2);
  const speech = await addPapers(carrel.papers, 4, { topic: "Speech Models" }, 2);
  const purposes = () => carrel.model.calls.map(({ purpose }) => purpose);

  const skipped = await command("survey", `${TOPIC} --auto --papers 2`);
  expect(purposes().lastIndexOf("compare_findings")).toBeGreaterThan(purposes().lastIndexOf("note"));
  expect(purposes().indexOf("survey_outline")).toBeGreaterThan(purposes().lastIndexOf("compare_findings"));
  expect(textOf(skipped)).toContain("For 2 papers the model's notes were of no use");
  expect(textOf(skipped)).toMatch(/1\. Introduction .*the papers' own sentences/);
  expect(sectionOf(fileEnding(skipped, ".md"), "Introduction")).toMatch(/“We present X/);

  wish = "search";
  let shown = await command("survey", `${TOPIC} --papers 2 --until table`);
  const lists = [];
  for (let list = withButton(shown, "Read these"); list; list = withButton(shown, "Read these")) {
    lists.push(list.text);
    carrel.model.calls.length = 0;
    shown = await press(list, "Read these");
  }
  expect(lists.map((text) => text.includes("1 more paper to fill a gap (speech models)"))).toEqual([false, true, true]);
  expect(speech.filter(({ title }) => fileEnding(shown, ".csv").includes(title))).toHaveLength(2);
  expect(purposes().filter((purpose) => /^survey_(next|outline|section)/.test(purpose))).toEqual([]);
});

test("killed at every node, it goes on without repeating a model call", LONG, async () => {
  const seeksGap = (call) =>
    call.purpose === "survey_next" ? { next: "search", query: "speech models" } : surveyReply(call);
  const { carrel, command } = await startLab({ model: seeksGap, env: { CARREL_REQUESTS_PER_MINUTE: "1000" } });
  await addPapers(carrel.papers, 2);
  await addPapers(carrel.papers, 1, { topic: "Speech Models" }, 2);
  // The worst moment to die: a node has done its work, and nothing of it has reached a checkpoint.
  const killed = new Set();
  let isDead = false;
  for (const method of ["put", "putWrites"]) {
    const real = MongoDBSaver.prototype[method];
    const spy = vi.spyOn(MongoDBSaver.prototype, method).mockImplementation(function (config, ...rest) {
      const { thread_id, checkpoint_id } = config.configurable;
      if (!thread_id.startsWith("survey")) return real.call(this, config, ...rest);
      if (method === "putWrites" && !isDead && !killed.has(checkpoint_id)) isDead = Boolean(killed.add(checkpoint_id));
      const death = new CarrelError("killed", { en: "Killed.", zh: "" }, { temporary: true });
      return isDead ? Promise.reject(death) : real.call(this, config, ...rest);
    });
    onTestFinished(() => spy.mockRestore());
  }

  let shown = await command("survey", `${TOPIC} --auto`);
  while (isDead) {
    isDead = false;
    shown = await command("survey", "continue");
  }
  // The start, six turns of the supervisor and one to end, two rounds of four nodes, and eight nodes after them.
  expect(killed.size).toBe(1 + 7 + 2 * 4 + 8);
  expect(sectionOf(fileEnding(shown, ".md"), "References").match(/Second|Author, S/g)).toHaveLength(3);
  const prompts = carrel.model.calls.map(({ purpose, prompt }) => purpose + prompt);
  expect(prompts).toEqual([...new Set(prompts)]);
  expect(callsFor(carrel.model, "note")).toHaveLength(3);
});

test(
  "it can be cancelled, reuses notes, keeps a guarded file from a remote model, and is linked and forgotten",
  LONG,
  async () => {
    const lab = await startLab({ model: surveyReply, env: { CARREL_MODEL_REMOTE: "true" } });
    const { carrel, chat, command, drop, press, say, dm, rows, colleague } = lab;
    const { model } = carrel;
    const papers = await addPapers(carrel.papers, 2);
    const secret = await smallPaper(7, { banner: "CONFIDENTIAL" });
    const asked = await drop("draft.pdf", secret.pdf, dm());
    await command("read", papers[0].id, dm());

    const list = withButton(await say(`Please write a literature review on ${TOPIC}`, dm()), "Read these");
    expect(list.text).toMatch(new RegExp(`Left out\\s.*${secret.name}.*kept from the remote model`));
    await command("survey", `add ${secret.title}`, dm());
    expect(textOf(await command("survey", "continue", dm(colleague)))).toContain("You have no survey here");
    expect(textOf(await command("survey", "continue"))).toContain("You have no survey here");

    model.reply = (call) => (call.purpose === "compare_cells" ? new Promise(() => {}) : surveyReply(call));
    await chat.press({ user: lab.user, message: list, label: "Read these" });
    await expect.poll(() => callsFor(model, "compare_cells").length).toBe(2);
    expect(textOf(await command("cancel", "", dm()))).toMatch(/its work so far is kept/);
    model.reply = surveyReply;
    const finished = await command("survey", "continue --auto", dm());
    expect(textOf(finished)).toContain("kept from the remote model");
    expect(fileEnding(finished, ".md") + JSON.stringify(model.requests)).not.toContain(secret.name);
    expect(callsFor(model, "note")).toHaveLength(2);

    const send = withButton(asked, "Remove");
    await press(send, send.buttons[0]);
    expect(fileEnding(await command("survey", `${TOPIC} --auto`, dm()), ".md")).toContain(secret.name);
    await carrel.restart({ OPENAI_BASE_URL: model.url.replace("127.0.0.1", "localhost") });
    model.requests.length = 0;
    expect(textOf(await command("survey", "redo 1", dm()))).toContain("may not go to the model that is now set");
    expect(model.requests).toEqual([]);
    await command("remove", secret.title, dm());
    expect([await rows("surveys"), await rows("surveyPapers")]).toEqual([[], []]);

    await command("survey", `${TOPIC} --until search`, dm());
    await command("survey", "", dm(colleague));
    const [{ personId }] = await rows("surveys");
    const [other] = await rows("people", { _id: { $ne: personId } });
    const { db, registry } = carrel.services;
    await mergePeople(db, personId, other._id, registry.personMergers);
    expect(textOf(await command("survey", "", dm(colleague)))).toContain(`${TOPIC} (stopped)`);
    expect(fileEnding(await command("forget", "me export", dm()), ".json")).toContain(`"question": "${TOPIC}"`);
    await command("forget", "me confirm", dm());
    const left = ["surveys", "surveyPapers"].map((name) => rows(name));
    expect((await Promise.all([...left, rows("checkpoints", { thread_id: /^survey/ })])).flat()).toEqual([]);
  },
);

test("with no model it gives a grouped reading list, or a table of extracts, and an outage is no empty list", async () => {
  const { carrel, command, press } = await startLab({ model: null });
  await addPapers(carrel.papers, 2);
  await addPapers(carrel.papers, 2, {}, 5);
  const services = ["arxiv-api", "semantic-scholar", "openalex", "crossref"];
  for (const service of services) carrel.papers.fail(service, 503);
  const failed = withButton(await command("survey", TOPIC), "Try again");
  expect(failed.text).toContain("arXiv");
  for (const service of services) if (service !== "semantic-scholar") carrel.papers.fail(service, 503, 0);

  const listed = await press(failed, "Try again");
  expect(
    fileEnding(listed, ".md")
      .match(/^## .*/gm)
      .sort(),
  ).toEqual(["## Integer quantisation", "## Weight pruning"]);
  expect(textOf(listed)).toMatch(/Semantic Scholar did not answer[\s\S]*A model would read them in full/);
  expect(carrel.papers.requests.filter(({ service }) => service === "arxiv")).toEqual([]);
  const table = await command("survey", `${TOPIC} --until table --auto --papers 2`);
  expect(fileEnding(table, ".csv")).toContain("We present");
  expect(withButton(table, "Write the draft")).toBeUndefined();
  expect(textOf(await command("survey", "敦煌壁画的稀疏"))).toMatch(/都不能用于.*小词表，其中没有“敦煌壁画”/);
  for (const [text, fault] of [
    [`${TOPIC} --papers 0`, "2 to 200"],
    [`${TOPIC} --until draft`, "--until draft"],
    [`${TOPIC} --style nonesuch`, "nonesuch"],
    ["in the last three months", "Say what to survey"],
  ])
    expect(textOf(await command("survey", text))).toContain(fault);
});

test(
  "on the command line a pause says how to go on, a killed run is taken up, and the files are saved",
  LONG,
  async () => {
    const hangs = (call) => (call.purpose === "survey_outline" ? new Promise(() => {}) : surveyReply(call));
    const [{ carrel }, cwd] = await Promise.all([startLab({ model: hangs }), tempFolder()]);
    const { model, services } = carrel;
    // Parsed beforehand, so that no run has to start a parser.
    for (const { id: name, pdf } of await addPapers(carrel.papers, 2))
      await storePdf(services, pdf, { name, signal: new AbortController().signal });
    const env = { ...carrel.environment, CARREL_LEASE_MS: "1500" };

    const paused = await runHere(["survey", TOPIC, "--papers", "2"], { env, cwd });
    const [, id] = /carrel survey continue (\w+) reads them/.exec(paused.stdout);
    const doomed = spawnCarrel(["survey", "continue", id], { env, cwd });
    await expect.poll(() => callsFor(model, "survey_outline").length, LONG).toBe(1);
    doomed.kill("SIGKILL");
    await once(doomed, "exit");

    model.reply = surveyReply;
    await writeFile(join(cwd, `survey-${id}.md`), "My own edits");
    const { lines, status } = await runHere(["survey", "continue", "--auto"], { env, cwd, json: true, out: cwd });
    expect([status, lines.map(({ stage }) => stage)]).toEqual([0, ["table", "done"]]);
    expect(lines[1].files.map((path) => basename(path))).toEqual(
      ["md", "docx", "tex", "bib"].map((end) => `survey-${id}.${end}`),
    );
    expect(await readFile(lines[1].files[0], "utf8")).toContain(lines[1].sections[1].citations[0].quote);
    expect(await readFile(join(cwd, `survey-${id}.old-1.md`), "utf8")).toBe("My own edits");
    expect([callsFor(model, "note").length, callsFor(model, "compare_cells").length]).toEqual([2, 2]);
  },
);
