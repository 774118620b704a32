import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { QUICK } from "../support/carrel.ts";
import { runCarrel, tempFolder } from "../support/cli.ts";
import { emptyDatabaseUri } from "../support/database.ts";
import { startLab, textOf } from "../support/lab.ts";
import { startPaperServices } from "../support/paper-services.ts";
import { LEFT, typesetter } from "../support/pdf-fixtures.ts";
import { comparingReply } from "../support/scripted-comparer.ts";
import { INVENTED_QUOTE } from "../support/scripted-model.ts";

const PAPERS = [
  ["2401.00011", "Alpha: Pruning and Growing, Revisited", "91.2% accuracy on the CIFAR-10 test set", "improves"],
  ["2401.00012", "Beta: Smaller Networks", "89.5% accuracy on the CIFAR10 test set", "improves"],
  ["2401.00013", "Gamma: Doubts About Sparsity", "93.7% accuracy on the CIFAR-10 dev set", "does not improve"],
];

async function pdfOf([, title, score, verdict]) {
  const name = title.split(":")[0];
  const pen = await typesetter();
  pen.newPage(1);
  pen.centre(title, 18, "bold");
  pen.centre("First Author and Second Author", 12);
  pen.moveTo(LEFT, pen.y + 10);
  pen.section("Abstract", [
    "Large networks are a problem for phones, which have little memory to spare.",
    `We propose ${name}, a method that removes the weights that matter least.`,
  ]);
  pen.section("1 Introduction", ["Earlier systems keep every weight, and so they are slow to load and to run."]);
  pen.newPage(2);
  pen.section("2 Results", [
    `In our experiments ${name} reaches ${score} after pruning.`,
    `Pruning ${verdict} the accuracy of the small networks that we tried.`,
    ...(name === "Alpha" ? ["We trained the network for 12 hours on 8 GPUs in a single machine."] : []),
  ]);
  return pen.save();
}

async function publishAll(services) {
  for (const paper of PAPERS) services.addArxiv({ id: paper[0], title: paper[1], pdf: await pdfOf(paper) });
}

async function labWithPapers(options) {
  const lab = await startLab(options);
  await publishAll(lab.carrel.papers);
  return lab;
}

const IDS = PAPERS.map(([id]) => id).join(" ");
const fileIn = (messages, name) => messages.flatMap(({ files }) => files).find((file) => file.name === name);
const textIn = (messages, name) => Buffer.from(fileIn(messages, name).bytes).toString();

test("papers are compared by dimension, by id, name, tag and thread, and only like numbers are charted", async () => {
  const { carrel, command, say, dm } = await labWithPapers({ model: comparingReply });
  const messages = await command("compare", `${IDS} 2401.09999`);
  const [card, ...others] = messages.filter(({ thread }) => !thread);
  expect(others).toEqual([]);
  expect(card.text).toContain("Comparison of 3 papers");
  expect(card.text).toMatch(/Left out .*2401\.09999/);
  const table = textOf(messages.filter(({ thread }) => thread === card.id));
  expect(table).toMatch(/pruning helps accuracy\. \(Alpha, p\. 2\) \(Beta, p\. 2\)/);
  expect(table).toMatch(/whether pruning helps\. \(Alpha, p\. 2\) \(Gamma, p\. 2\)/);
  expect(table).toContain("does not come from one split: test (Alpha, Beta); dev (Gamma)");
  expect(table).toMatch(/Cost\s.*Alpha: .*12 hours on 8 GPUs.*\(p\. 2\)\s.*Beta: not reported/s);
  expect(fileIn(messages, "comparison-1.png")).toBeDefined();
  expect(fileIn(messages, "comparison-2.png")).toBeUndefined();
  const charted = /## Comparable numbers(.*?)##/s.exec(textIn(messages, "comparison.md"))[1];
  expect(charted.match(/\*\*\w+\*\*: [\d.]+/g)).toEqual(["**Alpha**: 91.2", "**Beta**: 89.5"]);
  expect(textIn(messages, "comparison.csv")).toContain('"Paper","Problem","Method","Data","Results","Cost","Limits"');
  const asked = carrel.model.calls.filter(({ purpose }) => purpose === "compare_cells");
  expect(asked.map(({ prompt }) => prompt.match(/<paper title/g).length)).toEqual([1, 1, 1]);

  const inThread = await say("compare them on GPUs, =cmd", { thread: card.id, mention: true });
  expect(textIn(inThread, "comparison.csv")).toContain(`"Paper","GPUs","'=cmd"`);
  const byName = await command("compare", `${PAPERS[0][1]} and gamma --by results`);
  expect(textOf(byName)).toContain("Comparison of 2 papers");
  expect(fileIn(byName, "comparison-1.png")).toBeUndefined();
  for (const name of ["Beta", "Gamma"]) await command("library", `tag ${name} #small`);
  expect(textOf(await command("compare", "--tag small"))).toMatch(/Comparison of 2 papers/);
  expect(textOf(await say("比较Alpha和Beta的结果", dm()))).toMatch(/2 篇论文的对比.*一致之处.*论文指出/s);

  const [found] = await command("search", "2 papers on networks for phones");
  const results = { thread: found.id, mention: true };
  const listed = [...found.text.matchAll(/^\d\. (\w+)/gm)].map(([, name]) => name);
  const namesIn = (shown) => textIn(shown, "comparison.csv").match(/(?<=\n")\w+/g);
  expect(namesIn(await say("compare these on cost", results))).toEqual(listed);
  expect(namesIn(await say("compare 1 and 2 on cost", results))).toEqual(listed);
  expect(textOf(await say("compare 1 and 7", results))).toContain("Pick one from 1 to 2");
  expect(textOf(await say("cite 2 in IEEE", results))).toContain(`“${listed[1]}`);

  expect(textOf(await command("compare", "Alpha, Delta"))).toContain("No paper here fits “Delta”");
  expect(textOf(await command("compare", "Alpha"))).toContain("needs two papers or more");
  expect(textOf(await command("compare", "--tag none"))).toContain("has the tag “none”");
  // By now the shelf has a paper with "dense" in its abstract, and one with "Networks" in its title.
  const before = carrel.model.calls.length;
  await say("compare the dense and the pruned networks", { thread: card.id, mention: true });
  expect(carrel.model.calls.slice(before).map(({ purpose }) => purpose)).toEqual(["answer"]);
});

test("a guarded file reaches no remote model, and what a model invents is left out", async () => {
  const lying = (call) => {
    const reply = comparingReply(call);
    if (call.purpose === "repair") return { repairs: [] };
    if (call.purpose === "compare_findings") {
      return { findings: [{ statements: [1, 2], kind: "agreement", text: "Both gain 77% from it." }] };
    }
    if (call.prompt.includes("Beta:")) return { raw: { content: '{"cells": [' } };
    reply.cells.push({ column: 6, evidence: [{ key: "P1", quote: INVENTED_QUOTE }], text: "It is flawless." });
    return { ...reply, numbers: reply.numbers.map((number) => ({ ...number, value: "99.9" })) };
  };
  const { carrel, command, drop, dm } = await labWithPapers({ model: lying, env: { CARREL_MODEL_REMOTE: "true" } });
  await drop("CONFIDENTIAL.pdf", await pdfOf(["", "Zebra: Unpublished Work", PAPERS[0][2], "improves"]), dm());
  const text = textOf(await command("compare", `${PAPERS[0][0]}, ${PAPERS[1][0]}, Zebra`, dm()));
  expect(text).toMatch(/“Zebra: Unpublished Work” was not sent to/);
  expect(text).toMatch(/Zebra: “We propose Zebra/);
  expect(text).toContain("could not be used for Beta");
  expect(text).toContain("Alpha: left out: the model's quote was not found");
  expect(text).not.toMatch(/flawless|99\.9|77%/);
  expect(carrel.model.calls.map(({ purpose }) => purpose)).toContain("compare_findings");
  expect(JSON.stringify(carrel.model.requests)).not.toContain("Zebra");
  expect(textOf(await command("compare", "Alpha, Zebra"))).toContain("No paper here fits “Zebra”");
});

test("a comparison can be cancelled, and after an outage another try pays only for what is missing", async () => {
  const { carrel, chat, command, press, user, channel } = await labWithPapers({ model: comparingReply });
  carrel.model.latencyMs = 60_000;
  await chat.command({ user, channel, name: "compare", text: IDS });
  await expect.poll(() => carrel.model.calls.length, { timeout: 30_000 }).toBe(3);
  await command("cancel");
  expect(chat.messages().filter(({ privateTo }) => !privateTo)).toMatchObject([
    { text: expect.stringMatching(/cancel/i) },
  ]);

  carrel.model.latencyMs = 0;
  carrel.model.reply = (call) => (call.purpose === "compare_findings" ? Promise.reject("down") : comparingReply(call));
  const [failure] = await command("compare", IDS);
  carrel.model.reply = comparingReply;
  const before = carrel.model.calls.length;
  expect(textOf(await press(failure, "Try again"))).toContain("Where they agree");
  expect(carrel.model.calls.slice(before).map(({ purpose }) => purpose)).toEqual(["compare_findings"]);
});

test("cite formats papers from the library and from outside", async () => {
  const { carrel, command } = await labWithPapers({});
  const authors = ["First Author", "Second van Author"];
  carrel.papers.addDoi({
    doi: "10.1234/example",
    title: "Cats and Dogs",
    authors,
    year: 2020,
    venue: "Journal of Pets",
    volume: "7",
    printedPages: "10-19",
  });
  expect(textOf(await command("cite", "10.1234/example"))).toMatch(/^Author, F\., & van Author, S\. .*Cats and Dogs\./);
  carrel.papers.addArxiv({ id: "1901.00001", title: "Cats and Dogs", published: "2019-01-01", doi: "10.1234/example" });
  expect(textOf(await command("cite", "1901.00001"))).toMatch(/\(2020\).*Journal of Pets, 7, 10–19\./);
  await command("read", PAPERS[1][0]);
  expect(textOf(await command("cite", "Beta in IEEE"))).toMatch(/^F\. Author, “Beta: Smaller Networks,”/);
  const both = textOf(await command("cite", "Beta, 10.1234/example --style GB/T 7714"));
  expect(both).toMatch(/\[1\] AUTHOR F\. Beta: Smaller Networks\[A\/OL\].*\[2\] AUTHOR F, /s);
  expect(textIn(await command("cite", "Beta --style bibtex"), "references.bib")).toContain("eprint = {2401.00012}");
  expect(textOf(await command("cite", "Beta --style fancy"))).toContain("no citation style called “fancy”");
  expect(textOf(await command("cite", "Beta --style own.csl"))).toContain("only in the terminal");
});

test("from the command line with no model, the table is of extracts; and cite takes a .csl file", async () => {
  const [cwd, services] = [await tempFolder(), await startPaperServices()];
  await publishAll(services);
  const env = { ...QUICK, ...services.env, MONGODB_URI: await emptyDatabaseUri() };
  const run = (...args) => runCarrel(["--json", ...args], { cwd, env });
  const { lines, status } = await run("compare", PAPERS[0][0], PAPERS[1][0], "--by", "method, cost", "--out", "out");
  expect([status, lines.length]).toEqual([0, 1]);
  expect(lines[0].dimensions[1]).toMatchObject({
    name: "Cost",
    cells: [
      { status: "extract", citations: [{ page: 2, quote: expect.stringContaining("12 hours on 8 GPUs") }] },
      { status: "not_found", citations: [] },
    ],
  });
  expect(await readFile(join(cwd, "out", "comparison.md"), "utf8")).toContain("| Paper | Method | Cost |");

  const layout = '<layout><text variable="title" prefix="Own: "/></layout>';
  const style = `<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0"><info><id>own</id></info><citation>${layout}</citation><bibliography>${layout}</bibliography></style>`;
  await writeFile(join(cwd, "my style.csl"), `\uFEFF<?xml version="1.0"?>\r\n${style}`);
  expect((await run("cite", "Beta", "--style", "my style.csl")).lines[0].references).toEqual([`Own: ${PAPERS[1][1]}`]);
  await services.close();
});
