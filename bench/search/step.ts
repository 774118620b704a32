import { readdirSync, readFileSync } from "node:fs";
import { wire } from "../../src/cli/wiring.ts";
import { createLog } from "../../src/log.ts";
import { dot, unitVector } from "../../src/models/encoders/vectors.ts";
import { matchMeaning } from "../../src/retrieval/index/by-meaning.ts";
import { searchLibrary, searchPapers } from "../../src/retrieval/index/library-search.ts";
import { filesInReach } from "../../src/retrieval/index/reach.ts";
import { embedderKey, passageVectors } from "../../src/retrieval/index/rows.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { bagOfWords } from "../../test/support/embedding-server.ts";
import { median, percentile } from "../support/figures.ts";
import { growLibrary, readListings, SCOPE } from "./library.ts";

/** One step of the search benchmark, in a process of its own, so that it starts cold and its memory is its own. */
const { step, data, folder, count, queries, checksRecall } = JSON.parse(process.argv[2]);
const RECALL_QUERIES = 20;

const settings = loadSettings({ ...process.env, CARREL_DATA_DIR: folder, MONGODB_URI: undefined });
const lane = { name: `bench ${process.pid}`, passing: true };
const { services, stop } = await wire({ settings, log: createLog(settings, "file"), lane, adapters: () => [] });
const { db, encoders } = services;

// Searches go through the real model where there is one, so its time and memory count. Stored vectors are made up.
const real = await encoders.embedder();
const standIn = async (texts) => texts.map((text) => unitVector(bagOfWords(text, { dimensions: 384 })));
const embed = real ? (...given) => real.embed(...given) : standIn;
const dimensions = (await embed(["length"], "query"))[0].length;
const embedder = { id: `synthetic ${dimensions}`, remote: false, provider: "bench", embed };
services.encoders = {
  embedder: async () => embedder,
  reranker: () => encoders.reranker(),
  close: () => encoders.close(),
};

const listings = readListings(data);
const texts = Array.from(
  { length: queries * 2 },
  (_, at) => `What is known of ${listings[(at * 37) % listings.length].title}?`,
);

async function timed(questions, search) {
  const times = [];
  for (const text of questions) {
    const start = performance.now();
    if ((await search(text)).length !== 10) throw new Error(`Fewer than 10 hits for: ${text}`);
    times.push(performance.now() - start);
  }
  return { p50Ms: Math.round(median(times)), p95Ms: Math.round(percentile(times, 0.95)) };
}

/** The models run in child processes, which only Linux lets this count. */
function childrenPeakMb() {
  if (process.platform !== "linux") return null;
  const peaks = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      try {
        const status = readFileSync(`/proc/${pid}/status`, "utf8");
        return status.includes(`PPid:\t${process.pid}\n`) ? Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? 0) : 0;
      } catch {
        return 0;
      }
    });
  return Math.round(peaks.reduce((sum, kb) => sum + kb, 0) / 1024);
}

async function measure() {
  const plain = (text) => searchLibrary(services, SCOPE, { text, rerank: false });
  const firstSearchMs = (await timed(["sparse attention for long documents"], plain)).p50Ms;
  const coldStartMs = Math.round(performance.now());
  const cpu = process.cpuUsage();
  const beforeReranking = await timed(texts.slice(0, queries), plain);
  const { user, system } = process.cpuUsage(cpu);
  // The models remember their latest texts, so no question is asked twice.
  const [some, others] = [texts.slice(queries, queries * 1.5), texts.slice(queries * 1.5)];
  const wholePapers = await timed(some, (text) => searchPapers(services, SCOPE, text, 10));
  const reranker = await encoders.reranker();
  await reranker?.score("warm", ["up"]);
  const withReranking = reranker ? await timed(others, (text) => searchLibrary(services, SCOPE, { text })) : null;
  const memory = {
    carrel: Math.round(process.resourceUsage().maxRSS / 1024),
    models: childrenPeakMb(),
    mongod: (await db.admin().serverStatus()).mem.resident,
  };
  return {
    queryEmbedder: real?.id ?? "none: a hashed bag of words stands in",
    dimensions,
    beforeReranking: { ...beforeReranking, meanCarrelCpuMs: Math.round((user + system) / 1000 / queries) },
    withReranking,
    wholePapers,
    coldStartMs,
    firstSearchMs,
    memoryMb: { ...memory, total: memory.carrel + memory.models + memory.mongod },
    recallAt10: checksRecall ? await recall() : null,
  };
}

/** Against a plain scan of every full vector. */
async function recall() {
  const vectors = await embed(texts.slice(0, RECALL_QUERIES), "query");
  const tops = vectors.map(() => []);
  for await (const { fileId, key, vector } of passageVectors(db).find()) {
    const stored = vector.toFloat32Array();
    vectors.forEach((query, at) => {
      const score = dot(stored, query);
      if (tops[at].length === 10 && score <= tops[at][9].score) return;
      tops[at] = [...tops[at], { fileId, key, score }].sort((a, b) => b.score - a.score).slice(0, 10);
    });
  }
  const fileIds = [...(await filesInReach(db, SCOPE)).keys()];
  let found = 0;
  for (const [at, vector] of vectors.entries()) {
    const query = { embedder: embedderKey(embedder.id), vector };
    const { matches } = await matchMeaning(services, fileIds, query, { count: 10, oneAFile: false });
    found += tops[at].filter((top) =>
      matches.some(({ fileId, key }) => fileId === top.fileId && key === top.key),
    ).length;
  }
  return found / (10 * vectors.length);
}

if (step === "load") await growLibrary(db, { listings, count, embedderId: embedder.id, dimensions });
const figures = step === "load" ? {} : { passages: await passageVectors(db).estimatedDocumentCount() };
Object.assign(figures, step === "load" ? {} : await measure());
await stop();
process.stdout.write(JSON.stringify(figures), () => process.exit(0));
