import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { unseenCandidates } from "../../src/digests/delivery/candidates.ts";
import { dailyDigestJob } from "../../src/digests/delivery/daily.ts";
import { makePlan } from "../../src/digests/delivery/plan.ts";
import { freshFeeds, listings } from "../../src/digests/feeds.ts";
import { itemIdOf, items, votes } from "../../src/digests/items.ts";
import { paperVectors } from "../../src/digests/selection/vectors.ts";
import { createModels } from "../../src/models/models.ts";
import { textToEmbed } from "../../src/ranking/features.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { createSources } from "../../src/sources/sources.ts";
import { openDatabase } from "../../src/storage/database.ts";
import { startPaperServices } from "../../test/support/paper-services.ts";
import { draws } from "./draws.ts";
import { rounded } from "./ranking.ts";

const A_DAY = 2000;
const DAY = "2026-10-26";
const CATEGORIES = ["cs.AI", "cs.CL", "cs.CV", "cs.LG"];
const KINDS = [...Array(10).fill("up"), "read", "read", "down", "down", "down"];
const now = () => new Date(`${DAY}T12:00Z`);

/** It has two interests with votes of their own, and each interest ranks the whole day. */
async function subscribe(db, number, papers) {
  const channel = `slack:C${number}`;
  const interests = [];
  const voted = [];
  for (const [at, id] of ["first", "second"].entries()) {
    const [named, ...earlier] = draws(2 * number + at).several(papers, KINDS.length + 1);
    const sentence = named.title.split(" ").slice(0, 6).join(" ");
    const filters = { authors: named.authors.slice(0, 1), excluded: ["survey"] };
    interests.push({ id, name: id, categories: CATEGORIES, sentence, examples: [], ...filters });
    for (const [place, paper] of earlier.entries())
      voted.push({ interestId: id, kind: KINDS[place], paper: { ...paper, id: `earlier ${id} ${paper.id}` } });
  }
  const idOf = ({ id }) => itemIdOf(channel, id);
  await items(db).insertMany(
    voted.map(({ interestId, paper }) => ({ _id: idOf(paper), channel, interestId, paper, messageId: "1" })),
  );
  await votes(db).insertMany(
    voted.map(({ kind, paper }) => ({ itemId: idOf(paper), channel, personId: "reader", kind, at: now() })),
  );
  return { _id: channel, owner: `shelf:${channel}`, interests, size: 5, cursors: [], since: DAY };
}

/** All that a morning's digest does before its first message. */
async function planFor(services, subscription, signal) {
  const { _id } = subscription;
  const feeds = await freshFeeds(services, CATEGORIES, signal);
  const candidates = await unseenCandidates(services.db, subscription, feeds);
  const asked = { kind: "daily", language: "en", personId: "reader", requestId: _id, signal };
  return makePlan(services, { _id, subscription, feeds, candidates, ...asked });
}

export async function timeSubscriptions(encoders, papers, count) {
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const arxiv = await startPaperServices({ now });
  const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const settings = loadSettings({ ...arxiv.env, CARREL_DATA_DIR: folder, CARREL_MONGOD, CARREL_CACHE_DIR });
  const { db, close } = await openDatabase(settings, console.error);
  try {
    const base = { db, settings, log: console, now };
    // The interests' sentences are embedded on the clock, as a process that has just started must do.
    const services = { ...base, encoders: encoders.uncached, sources: createSources(base), models: createModels(base) };
    const { signal } = new AbortController();
    const inFeeds = (paper, at) => ({ ...paper, categories: [CATEGORIES[at % CATEGORIES.length]] });
    arxiv.announce(DAY, papers.slice(-A_DAY).map(inFeeds));
    await freshFeeds(services, CATEGORIES, signal);
    const listed = (await listings(db).find().toArray()).map(({ paper }) => paper);
    if (encoders.model) await paperVectors(services, encoders.model, [...papers, ...listed].map(textToEmbed));
    const subscriptions = [];
    while (subscriptions.length < count) subscriptions.push(await subscribe(db, subscriptions.length, papers));

    const [started, cpu] = [performance.now(), process.cpuUsage()];
    const limit = pLimit(dailyDigestJob.concurrency(services));
    const plans = await limit.map(subscriptions, (subscription) => planFor(services, subscription, signal));
    const { user, system } = process.cpuUsage(cpu);
    return {
      subscriptions: count,
      papersADay: listed.length,
      feeds: CATEGORIES.length,
      fetches: arxiv.requests.length,
      picked: plans.reduce((sum, { entries }) => sum + entries.length, 0),
      rankingSeconds: rounded((performance.now() - started) / 1000, 1),
      rankingCpuSeconds: rounded((user + system) / 1e6, 1),
    };
  } finally {
    await Promise.all([close(), arxiv.close()]);
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
