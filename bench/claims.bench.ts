import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { checkClaim } from "../src/citations/check.ts";
import { createModels } from "../src/models/models.ts";
import { termsOf } from "../src/retrieval/terms.ts";
import { loadSettings } from "../src/settings/settings.ts";
import { openDatabase } from "../src/storage/database.ts";
import { fingerprint, randomId } from "../src/storage/keys.ts";
import { keyPassages } from "../src/workflows/grounding/keyed-passages.ts";
import { checkSupport } from "../src/workflows/grounding/support.ts";

const VERDICT_FOR = { supports: "supported", refutes: "contradicted", not_enough_info: "not_enough" };
const LABELS = Object.keys(VERDICT_FOR);
const NEGATION = /\b(?:not|no|never|without) /i;
/** It has no figure, so only the quote can fail it. */
const NEUTRAL_CLAIM = "The paper says so.";

const share = (rows, test) => (rows.length ? Number((rows.filter(test).length / rows.length).toFixed(3)) : null);
const byLabel = (rows, measure) =>
  Object.fromEntries(LABELS.map((label) => [label, measure(rows.filter((row) => row.label === label))]));
const common = (one, other) => new Set(termsOf(one)).intersection(new Set(termsOf(other))).size;
const best = (items, score) => items.reduce((kept, item) => (score(item) > score(kept) ? item : kept), items[0]);
const placed = (text) => ({ text, page: 1, breaks: [], boxes: [] });

async function readLines(data, name) {
  const text = await readFile(join(data, "claims", name), "utf8");
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}

function sourceOf(id, title, parts) {
  const pages = [{ number: 1, source: "text", width: 0, height: 0 }];
  const empty = { sections: [], captions: [], tables: [], footnotes: [], references: [], furniture: [] };
  return { paperId: id, fileId: id, title, role: "paper", document: { title, authors: [], pages, ...empty, ...parts } };
}

/** The quotes are the annotators' rationale; where there is none, the sentence that is most like the claim. */
async function scifact(data) {
  const abstracts = new Map((await readLines(data, "scifact_abstracts.jsonl")).map((one) => [one.id, one]));
  return (await readLines(data, "scifact_claims.jsonl")).map(({ id, claim, label, cited, evidence: [marked] }) => {
    const abstract = abstracts.get(marked?.doc ?? cited[0]);
    const sentences = abstract.sentences.map((sentence) => sentence.trim());
    const quotes = marked?.sentences[0].map((at) => sentences[at]) ?? [best(sentences, (one) => common(one, claim))];
    const sections = [{ heading: "Abstract", level: 1, page: 1, paragraphs: [placed(sentences.join(" "))] }];
    return { id, claim, label, quotes, source: sourceOf(abstract.id, abstract.title, { sections }) };
  });
}

/** The data marks no cells, so the quote is the cell that has most in common with the claim, headings included. */
async function scitab(data) {
  const clean = (cell) =>
    cell
      .replace(/\[(?:BOLD|ITALIC|EMPTY|CONTINUE)\]|<\/?(?:bold|italic)>/g, " ")
      .replace(/\s+/g, " ")
      .trim();
  return (await readLines(data, "scitab.jsonl")).flatMap((table, index) => {
    const [columns, ...body] = [table.columns, ...table.rows].map((row) => row.map(clean));
    const number = /^Table (\d+)/.exec(table.caption)?.[1] ?? "1";
    const source = sourceOf(`${table.paper} ${index}`, table.title, {
      captions: [{ ...placed(table.caption), kind: "table", number }],
      tables: [{ number, page: 1, headerRows: 1, rows: [columns, ...body] }],
    });
    const cells = body
      .flatMap((row) => row.map((cell, at) => [row[0], columns[at], cell]).slice(1))
      .filter((parts) => parts.every((part) => part && !part.includes("|")));
    return table.claims.map(({ id, claim, label }) => {
      const cell = best(cells, (parts) => common(parts.join(" "), claim) + common(parts[2], claim));
      return { id, claim: clean(claim), label, source, quotes: [cell?.join(" | ") ?? table.caption] };
    });
  });
}

/** Each digit in turn is changed; a negation is taken out if there is one, and one is put in. */
function alterations(quote) {
  const digit = [...quote.matchAll(/\d/g)].map(
    ({ index, 0: found }) => quote.slice(0, index) + ((Number(found) + 1) % 10) + quote.slice(index + 1),
  );
  const added = quote.includes(" | ")
    ? quote.replace(/\| (?=[^|]*$)/, "| not ")
    : quote.replace(/\b(?:is|are|was|were|did|does|do|can|may|has|have)\b|(?<=^\S+ \S+)(?= \S+ \S)/, "$& not");
  return { digit, negation: [quote.replace(NEGATION, ""), added].filter((altered) => altered !== quote) };
}

/** A changed digit may give another real cell, as when "top-1" becomes "top-2" and both read the same. */
function isReal({ document }, quote) {
  const [row, column, cell] = quote.split(" | ");
  const inTable = ({ rows: [columns, ...body] }) =>
    body.some((cells) => cells.includes(row) && cells.some((text, at) => text === cell && columns[at] === column));
  return (
    document.tables.some(inTable) || document.sections.some(({ paragraphs }) => paragraphs[0].text.includes(quote))
  );
}

function check(one) {
  const passages = keyPassages([one.source]);
  const keyOf = (quote) => passages.keyOf(passages.all.find(({ text }) => text.includes(quote)) ?? passages.all[0]);
  const run = (text, quotes) =>
    checkClaim({ text, evidence: quotes.map((quote) => ({ key: keyOf(quote), quote })) }, passages.byKey);
  const found = one.quotes.filter((quote) => run(NEUTRAL_CLAIM, [quote]).ok);
  const altered = found.flatMap((quote) =>
    Object.entries(alterations(quote)).flatMap(([kind, quotes]) =>
      quotes.map((changed) => ({
        kind,
        changed,
        isReal: isReal(one.source, changed),
        passed: run(NEUTRAL_CLAIM, [changed]).ok,
      })),
    ),
  );
  return { ...one, quotesFound: found.length === one.quotes.length, result: run(one.claim, one.quotes), altered };
}

function citationFigures(rows) {
  const all = rows.flatMap(({ altered }) => altered);
  const altered = all.filter(({ isReal }) => !isReal);
  for (const { changed } of altered.filter(({ passed }) => passed)) console.error(`Let through: ${changed}`);
  const stopped = (kind) => {
    const own = altered.filter((one) => one.kind === kind);
    return {
      tried: own.length,
      missed: own.filter(({ passed }) => passed).length,
      stopped: share(own, ({ passed }) => !passed),
    };
  };
  return {
    claims: byLabel(rows, ({ length }) => length),
    quotesFound: share(rows, ({ quotesFound }) => quotesFound),
    letThrough: byLabel(rows, (own) => share(own, ({ result }) => result.ok)),
    alteredDigit: stopped("digit"),
    alteredNegation: stopped("negation"),
    alteredIntoRealQuote: all.length - altered.length,
  };
}

/** Of the claims that the citation check let through: all, or `sample` of each label, chosen by `seed`. */
async function supportFigures(env, rows, { sample, seed, batch }) {
  const order = (one, other) => fingerprint(seed, one.id).localeCompare(fingerprint(seed, other.id));
  const passed = rows.filter(({ result }) => result.ok).sort(order);
  const chosen = Object.values(byLabel(passed, (own) => own.slice(0, sample)))
    .flat()
    .sort(order);
  const options = { sources: [...new Set(chosen.map(({ source }) => source))], claimsPerCall: batch };
  const verdicts = await checkSupport(
    env,
    chosen.map(({ result }) => result.claim),
    options,
  );
  const judged = chosen.map(({ label }, at) => ({ label, verdict: verdicts[at] }));
  return {
    model: env.model.name,
    claims: byLabel(judged, ({ length }) => length),
    letThrough: byLabel(judged, (own) => share(own, ({ verdict }) => verdict === "supported")),
    accuracy: share(judged, ({ label, verdict }) => verdict === VERDICT_FOR[label]),
    unchecked: share(judged, ({ verdict }) => verdict === "unchecked"),
  };
}

async function withModel(work) {
  const settings = loadSettings(process.env);
  if (!settings.OPENAI_API_KEY && !settings.OPENAI_BASE_URL) return work(undefined);
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const { db, close } = await openDatabase(
    { ...settings, MONGODB_URI: undefined, CARREL_DATA_DIR: folder },
    console.error,
  );
  const log = pino({ level: "silent" });
  try {
    return await work({ db, log, model: createModels({ settings, db, log }).writer, requestId: randomId() });
  } finally {
    await close();
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

function wholeNumber(args, name) {
  if (args[name] === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(args[name])) throw new Error(`Give a whole number, as in --${name}=20.`);
  return Number(args[name]);
}

export default async function run({ data, args }) {
  const options = {
    sample: wholeNumber(args, "sample"),
    seed: wholeNumber(args, "seed") ?? 1,
    batch: wholeNumber(args, "batch"),
  };
  return withModel(async (env) => {
    if (!env) console.error("No model is set, so the support check is not measured.");
    const figures = {};
    for (const [name, load] of Object.entries({ scifact, scitab })) {
      const rows = (await load(data)).map(check);
      figures[name] = { ...citationFigures(rows), support: env ? await supportFigures(env, rows, options) : null };
    }
    return figures;
  });
}
