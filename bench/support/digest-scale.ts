import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listings } from "../../src/digests/feeds.ts";
import { selectPapers } from "../../src/digests/selection/select.ts";
import { paperVectors } from "../../src/digests/selection/vectors.ts";
import { textToEmbed } from "../../src/ranking/features.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { inDays } from "../../src/storage/collections.ts";
import { openDatabase } from "../../src/storage/database.ts";
import { draws } from "./draws.ts";
import { rounded } from "./ranking.ts";

const A_DAY = 2000;
const SIZE = 5;

function interestOf(id, seed, papers) {
  const [named, ...voted] = draws(seed).several(papers, 16);
  return {
    id,
    name: id,
    sentence: named.title.split(" ").slice(0, 6).join(" "),
    examples: [],
    authors: named.authors.slice(0, 1),
    excluded: ["survey"],
    liked: voted.slice(0, 10),
    read: voted.slice(10, 12),
    disliked: voted.slice(12),
  };
}

/** Every subscription has two interests with votes of their own, and each interest ranks the whole day. */
export async function timeSubscriptions(encoders, papers, subscriptions) {
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const settings = loadSettings({ CARREL_DATA_DIR: folder, CARREL_MONGOD, CARREL_CACHE_DIR });
  const { db, close } = await openDatabase(settings, console.error);
  try {
    // The interests' sentences are embedded on the clock, as a process that has just started must do.
    const services = { db, settings, log: console, encoders: encoders.uncached };
    const candidates = papers.slice(-A_DAY);
    const listed = { category: "all", batch: 1, day: "2026-01-01", expiresAt: inDays(1) };
    await listings(db).insertMany(candidates.map((paper) => ({ ...listed, _id: paper.id, paper })));
    if (encoders.model) await paperVectors(services, encoders.model, papers.map(textToEmbed));
    const [started, cpu] = [performance.now(), process.cpuUsage()];
    let picked = 0;
    for (let at = 0; at < subscriptions; at++) {
      const interests = [interestOf("first", 2 * at, papers), interestOf("second", 2 * at + 1, papers)];
      const selection = { candidates, interests, size: SIZE, language: "en" as const, requestId: String(at) };
      picked += (await selectPapers(services, selection)).length;
    }
    const { user, system } = process.cpuUsage(cpu);
    return {
      subscriptions,
      papersADay: candidates.length,
      picked,
      rankingSeconds: rounded((performance.now() - started) / 1000, 1),
      rankingCpuSeconds: rounded((user + system) / 1e6, 1),
    };
  } finally {
    await close();
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
