import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { smallPaper, surveyReply } from "../test/support/scripted-surveyor.ts";
import { startBenchCarrel } from "./support/carrel.ts";
import { folded, isOnPage, modelTime, pagesByPoppler } from "./support/reading.ts";

const TOPIC = "lightweight encoders";
const TIMED = { papers: 20, latencyMs: 10_000, contextTokens: 128_000, mostPages: 30 };
const LARGE = { papers: 200, latencyMs: 0, contextTokens: 4096 };

/** The first papers of the corpus that have text, served as arXiv's, with an abstract that the search will match. */
function realPapers(data) {
  const folder = join(data, "papers");
  const papers = [];
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".pdf"))) {
    const pages = pagesByPoppler(join(folder, name));
    if (pages.join("").length < 2000 || pages.length > TIMED.mostPages) continue;
    const { title, authors } = JSON.parse(readFileSync(join(folder, name.replace(/pdf$/, "json")), "utf8"));
    const listing = { id: `2401.${10_001 + papers.length}`, title, authors, abstract: `Listed under ${TOPIC}.` };
    if (papers.push({ ...listing, pages, pdf: readFileSync(join(folder, name)) }) === TIMED.papers) break;
  }
  return papers;
}

async function generatedPapers(count, folder) {
  const papers = [];
  for (let index = 0; index < count; index++) {
    const paper = await smallPaper(index);
    writeFileSync(join(folder, "paper.pdf"), paper.pdf);
    papers.push({ ...paper, pages: pagesByPoppler(join(folder, "paper.pdf")) });
  }
  return papers;
}

/** One sentence of each section is false at first, so that every section goes through its revision. */
function imperfectReply(call) {
  const reply = surveyReply(call);
  const [sentence] = call.purpose === "survey_section" ? reply.paragraphs[0].sentences : [];
  if (sentence) sentence.text = `Wrongly, ${sentence.text}`;
  return reply;
}

/** True, false, or null where TeX is not installed. */
function compiles(folder, name) {
  for (let pass = 0; pass < 2; pass++) {
    const { error, status, stdout } = spawnSync("pdflatex", ["-halt-on-error", "-interaction=batchmode", name], {
      cwd: folder,
    });
    if (error?.code === "ENOENT") return null;
    if (status !== 0) return Boolean(console.log(String(stdout)));
  }
  return !/Citation .* undefined/.test(readFileSync(join(folder, name.replace(/tex$/, "log")), "latin1"));
}

async function survey(papers, { latencyMs, contextTokens }, folder) {
  const carrel = await startBenchCarrel({ reply: imperfectReply, latencyMs, contextTokens });
  const { chat, model, services } = carrel;
  for (const paper of papers) carrel.papers.addArxiv(paper);
  const startedAt = performance.now();
  const text = `${TOPIC} --auto --papers ${papers.length}`;
  await chat.command({ user: chat.users[0], channel: chat.channel, name: "survey", text });
  await services.queue.idle();
  const wallMs = performance.now() - startedAt;
  const stored = await services.db.collection("surveys").findOne();
  const read = await services.db.collection("surveyPapers").find({ status: "read" }).toArray();
  const usage = await services.db.collection("modelUsage").find().toArray();
  const messages = chat.messages();
  await carrel.stop();
  if (stored?.status !== "done") throw new Error(`The survey did not finish: ${messages.at(-1).text}`);

  mkdirSync(folder, { recursive: true });
  for (const { name, bytes } of messages.flatMap(({ files }) => files)) writeFileSync(join(folder, name), bytes);
  const draft = readFileSync(join(folder, `survey-${stored.name}.md`), "utf8");
  const references = /^## References\n([\s\S]*?)^## /m.exec(draft)[1].trim().split(/\n+/);
  const isServed = (entry) =>
    papers.some(({ id, title }) => entry.includes(id) && folded(entry).includes(folded(title)));

  const byFile = new Map(papers.map((paper) => [createHash("sha256").update(paper.pdf).digest("hex"), paper]));
  const claims = [
    ...stored.parts.flatMap(({ paragraphs }) => paragraphs.flat()),
    ...read.flatMap(({ cells }) => cells.cells.flatMap(({ claims }) => claims)),
  ];
  const quotes = [
    ...new Map(claims.flatMap(({ citations }) => citations).map((one) => [one.fileId + one.quote, one])).values(),
  ];
  const misses = quotes.filter((citation) => !isOnPage(byFile.get(citation.fileId).pages, citation));
  for (const { fileId, page, quote } of misses)
    console.log("Not found by pdftotext:", JSON.stringify({ title: byFile.get(fileId).title, page, quote }));

  const needed = ({ messages: sent, max_completion_tokens }) =>
    Math.ceil(Buffer.byteLength(sent.map(({ content }) => content).join("\n")) / 4) + max_completion_tokens;
  console.table(
    Object.fromEntries(
      [...Map.groupBy(model.calls, ({ purpose }) => purpose)].map(([purpose, { length }]) => [purpose, length]),
    ),
  );
  return {
    papersRead: read.length,
    calls: model.calls.length,
    tokens: usage.reduce((sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens, 0),
    ...(latencyMs > 0 && {
      latencyMs,
      roundTrips: modelTime(model.calls).roundTrips,
      wallMs: Math.round(wallMs),
      modelBusyMs: modelTime(model.calls).busyMs,
      shareOfSequence: Number((wallMs / (model.calls.length * latencyMs)).toFixed(3)),
    }),
    contextTokens,
    largestCallTokens: Math.max(...model.requests.map(needed)),
    refusedAsTooLong: model.requests.length - model.calls.length,
    quotes: quotes.length,
    quotesNotFoundByPdftotext: misses.length,
    falseSentencesLeft: draft.match(/Wrongly/g)?.length ?? 0,
    references: references.length,
    referencesNotServed: references.filter((entry) => !isServed(entry)).length,
    latexCompiles: compiles(folder, `survey-${stored.name}.tex`),
  };
}

/** `--only=timed` or `--only=large` runs one half, `--latency=MS` changes the first, and `--keep=DIR` keeps the drafts. */
export default async function run({ data, args }) {
  const scratch = mkdtempSync(join(tmpdir(), "carrel-survey-"));
  const folder = args.keep ?? scratch;
  const figures = {};
  if (args.only !== "large") {
    const model = { ...TIMED, latencyMs: Number(args.latency ?? TIMED.latencyMs) };
    figures.timed = await survey(realPapers(data), model, join(folder, "timed"));
  }
  if (args.only !== "timed")
    figures.large = await survey(await generatedPapers(LARGE.papers, scratch), LARGE, join(folder, "large"));
  rmSync(scratch, { recursive: true, force: true });
  return figures;
}
