/**
 * The parser beside bare pdf.js and pymupdf4llm: CPU time, scores, memory and growth.
 * `--no-peer` skips pymupdf4llm, and `--resume` keeps the papers that it has already converted.
 */
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { loadSettings } from "../src/settings/settings.ts";
import { longPaper } from "../test/support/pdf-fixtures.ts";
import { PYMUPDF4LLM_VERSION, runPymupdf4llm } from "./peers/pymupdf4llm.ts";

/** The papers that were not looked at while the rules were written. */
const HELD_OUT = new Set([
  "acl-2020-s2orc",
  "arxiv-dominoes-hexagons",
  "bmc-trials-2014",
  "elsevier-hydrology-2005",
  "hindawi-ophthalmology-2016",
  "ieee-sensor-routing",
  "jcap-acceleration",
  "manuscript-soil-2016",
  "npj-microgravity-2021",
  "plos-one-0115884",
  "springer-bes-2015",
  "zh-knowledge-integration-2004",
]);
const SCORER = join(import.meta.dirname, "..", "..", "shared", "tools", "score-parse.mjs");
const PAGE_COUNTS = [250, 500, 1000, 2000];

const round = (value) => Number(value.toFixed(2));
const idOf = (path) => basename(path, ".pdf");
const cpuOf = (results) => results.reduce((total, result) => total + result.cpuSeconds, 0);

function read(reader, paths) {
  const script = join(import.meta.dirname, "peers", "timed-parse.ts");
  return execFileSync(process.execPath, [script, reader, ...paths], { encoding: "utf8", maxBuffer: 2 ** 30 })
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** The scorer takes a whole folder, so each set of papers gets its own. */
function score(results, paths, scratch) {
  if (paths.length === 0) return undefined;
  const folder = mkdtempSync(join(scratch, "labels-"));
  for (const file of paths.flatMap((path) => [path, path.replace(/pdf$/, "json")]))
    copyFileSync(file, join(folder, basename(file)));
  const input = results.map((result) => JSON.stringify(result)).join("\n");
  const printed = execFileSync(process.execPath, [SCORER, folder], { input, encoding: "utf8" });
  return Object.fromEntries([...printed.matchAll(/(\w+) (\d\.\d+)/g)].map(([, field, mean]) => [field, Number(mean)]));
}

async function growth(scratch) {
  const rows = [];
  for (const pages of PAGE_COUNTS) {
    const path = join(scratch, `${pages}.pdf`);
    writeFileSync(path, await longPaper(pages));
    const [{ cpuSeconds, peakMb, error }] = read("carrel", [path]);
    if (error) throw new Error(`The paper of ${pages} pages failed: ${error}`);
    rows.push({ pages, cpuMsPerPage: round((1000 * cpuSeconds) / pages), peakMb: Math.round(peakMb) });
  }
  return rows;
}

export default async function run({ data, args }) {
  const folder = join(data, "papers");
  const paths = readdirSync(folder).flatMap((name) => (name.endsWith(".pdf") ? join(folder, name) : []));
  const scratch = mkdtempSync(join(tmpdir(), "carrel-bench-"));
  const scores = (results) => ({
    all: score(results, paths, scratch),
    working: score(
      results,
      paths.filter((path) => !HELD_OUT.has(idOf(path))),
      scratch,
    ),
    heldOut: score(
      results,
      paths.filter((path) => HELD_OUT.has(idOf(path))),
      scratch,
    ),
  });
  try {
    const [bare, carrel] = [read("bare", paths), read("carrel", paths)];
    const { CARREL_CACHE_DIR } = loadSettings({ CARREL_CACHE_DIR: process.env.CARREL_CACHE_DIR });
    const peer = args["no-peer"] ? undefined : runPymupdf4llm(paths, CARREL_CACHE_DIR, args.resume);
    const pageCount = (result) => result.pages?.length ?? 0;
    const [longest] = carrel.toSorted((a, b) => pageCount(b) - pageCount(a));
    const [alone] = read("carrel", [longest.file]);
    return {
      papers: paths.length,
      pages: carrel.reduce((total, result) => total + pageCount(result), 0),
      bare: { cpuSeconds: round(cpuOf(bare)) },
      carrel: { cpuSeconds: round(cpuOf(carrel)), timesBare: round(cpuOf(carrel) / cpuOf(bare)), ...scores(carrel) },
      pymupdf4llm: peer && {
        version: PYMUPDF4LLM_VERSION,
        cpuSeconds: round(cpuOf(peer)),
        timesCarrel: round(cpuOf(peer) / cpuOf(carrel)),
        failed: peer.filter((result) => result.error).length,
        ...scores(peer),
      },
      longest: { paper: idOf(longest.file), pages: pageCount(longest), peakMb: Math.round(alone.peakMb) },
      growth: await growth(scratch),
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
