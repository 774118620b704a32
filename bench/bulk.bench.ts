import { readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../src/storage/keys.ts";
import { measureBoundaries, scoreBoundaries } from "./bulk/boundaries.ts";
import { runKilled, runWhole } from "./bulk/job.ts";
import { bindVolumes } from "./bulk/volumes.ts";

async function measureJob(volumes, volumeFolder, folder, args) {
  const articles = volumes.flatMap((volume) => volume.articles).length;
  const { table, spans, figures } = await runWhole(volumeFolder, join(folder, "whole"));
  const load = Number(loadavg()[1].toFixed(1));
  const byVolume = Map.groupBy(spans, ({ volumeId }) => volumeId);
  const rows = table.articles;
  const whole = {
    articlesFound: spans.length,
    boundariesRight: scoreBoundaries(volumes, ({ path }) => byVolume.get(sha256(readFileSync(path))) ?? []),
    stage: table.stage,
    rows: rows.length,
    rowsWithVerdict: rows.filter(({ verdict }) => verdict).length,
    rowsWithYear: rows.filter(({ year }) => year).length,
    ...figures,
    load,
  };
  if (args["no-kills"]) return whole;
  console.log(`In one go: ${JSON.stringify(whole)}`);
  const killed = await runKilled(volumeFolder, join(folder, "killed"), articles);
  const again = killed.table.articles;
  for (const row of rows.filter((row, at) => !isDeepStrictEqual(row, again[at])).slice(0, 5))
    console.log("Differs after the kills:", row, again[rows.indexOf(row)]);
  const sameTable = isDeepStrictEqual(rows, again);
  return { ...whole, kills: killed.kills, modelCallsWithKills: killed.modelCalls, sameTable };
}

/** Options: --volumes=N, --seed=N, --no-kills, --boundaries (split only), --untouched (articles as they came). */
export default async function run({ data, args }) {
  const options = { count: Number(args.volumes ?? 30), seed: Number(args.seed ?? 1), untouched: args.untouched };
  if (![options.count, options.seed].every(Number.isInteger) || [args.volumes, args.seed].includes(true))
    throw new Error("Give whole numbers, as in --volumes=3 --seed=2");
  const folder = await mkdtemp(join(tmpdir(), "carrel-bench-"));
  const volumeFolder = join(folder, "volumes");
  await mkdir(volumeFolder);
  try {
    const volumes = await bindVolumes(data, volumeFolder, options);
    return {
      volumes: volumes.length,
      pages: volumes.reduce((sum, { pages }) => sum + pages, 0),
      articles: volumes.flatMap(({ articles }) => articles).length,
      ...(await (args.boundaries ? measureBoundaries(data, volumes) : measureJob(volumes, volumeFolder, folder, args))),
    };
  } finally {
    // The managed servers stop by themselves once their folders are gone.
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
