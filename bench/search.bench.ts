import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { loadSettings } from "../src/settings/settings.ts";
import { useManagedServer } from "../src/storage/managed-server.ts";
import { compareWithPaperQa } from "./peers/paperqa.ts";

/**
 * Library search in one scope, on the managed database. `--papers=1000,10000` gives the sizes, `--queries=100` the
 * searches at each, and `--keep=DIR` a data folder that is kept, so that the next run need not fill it.
 * `--no-recall` leaves out the slow comparison with a plain scan.
 */
async function measureSearch({ data, args }) {
  const folder = args.keep ?? (await mkdtemp(join(tmpdir(), "carrel-bench-")));
  const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const settings = loadSettings({ CARREL_DATA_DIR: folder, CARREL_MONGOD, CARREL_CACHE_DIR });
  const server = await useManagedServer(settings, console.error);
  async function inProcess(step, count) {
    const task = JSON.stringify({
      step,
      data,
      folder,
      count,
      queries: Number(args.queries ?? 100),
      checksRecall: !args["no-recall"],
    });
    const { stdout } = await promisify(execFile)(process.execPath, [
      join(import.meta.dirname, "search", "step.ts"),
      task,
    ]);
    return JSON.parse(stdout);
  }

  try {
    const sizes = [];
    for (const count of (args.papers ?? "1000,10000").split(",").map(Number)) {
      console.error(`Filling the library to ${count} papers…`);
      await inProcess("load", count);
      sizes.push({ ...(await inProcess("measure", count)), loadAverage: Number(loadavg()[0].toFixed(1)) });
      console.error(sizes.at(-1));
    }
    return { vectors: "synthetic", text: "sentences of real abstracts, drawn at random", sizes };
  } finally {
    await server.release();
    if (!args.keep) await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Then an answer's cost beside PaperQA2's. `--peer-only` runs that alone, and `--no-peer` leaves it out. */
export default async function run({ data, args }) {
  const search = args["peer-only"] ? {} : await measureSearch({ data, args });
  if (args["no-peer"]) return search;
  const { CARREL_CACHE_DIR } = loadSettings({ CARREL_CACHE_DIR: process.env.CARREL_CACHE_DIR });
  // It needs Python and a download, whose failure must not cost the figures above.
  const answerCost = await compareWithPaperQa(data, CARREL_CACHE_DIR).catch((error) => {
    if (args["peer-only"]) throw error;
    return { failed: error.message };
  });
  return { ...search, answerCost };
}
