import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { spanOf } from "../../src/documents/document.ts";
import { createParser } from "../../src/documents/parser.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { corpusFiles } from "./corpus.ts";

const edgesOf = (spans) => new Set(spans.flatMap(({ first, last }) => [`starts ${first}`, `ends ${last}`]));

/** An article has two boundaries. One that is a page off counts twice: as missed, and as invented. */
export function scoreBoundaries(volumes, spansIn) {
  const rows = volumes.map((volume) => {
    const [truth, found] = [edgesOf(volume.articles), edgesOf(spansIn(volume))];
    const describe = (edge) => {
      const page = Number(edge.split(" ")[1]);
      return `${edge} (${volume.articles.find(({ first, last }) => page >= first && page <= last)?.id ?? "no article"})`;
    };
    const [missed, invented] = [truth.difference(found), found.difference(truth)];
    const kind = `${volume.style ?? "as printed"}, ${volume.guide}`;
    for (const edge of missed) console.log(`Volume ${volume.number} (${kind}): missed ${describe(edge)}`);
    for (const edge of invented) console.log(`Volume ${volume.number} (${kind}): invented ${describe(edge)}`);
    return { kind, right: truth.size - missed.size, all: truth.size + invented.size };
  });
  const total = (some, key) => some.reduce((sum, row) => sum + row[key], 0);
  const byKind = [...Map.groupBy(rows, ({ kind }) => kind)];
  console.table(byKind.map(([kind, some]) => ({ kind, right: total(some, "right"), of: total(some, "all") })));
  return Number((total(rows, "right") / total(rows, "all")).toFixed(4));
}

/** Splits the volumes with the parser alone, and every paper of the corpus, none of which may come apart. */
export async function measureBoundaries(data, volumes) {
  const parser = createParser(loadSettings({}));
  const split = async (path) =>
    (await parser.split(readFileSync(path), { name: basename(path) })).documents.map(spanOf);
  const spans = new Map(await Promise.all(volumes.map(async (volume) => [volume, await split(volume.path)])));
  const papers = corpusFiles(data);
  const wronglySplit = [];
  for (const path of papers) if ((await split(path)).length > 1) wronglySplit.push(basename(path));
  await parser.close();
  for (const name of wronglySplit) console.log(`${name} is one work, but was split`);
  return {
    articlesFound: [...spans.values()].flat().length,
    boundariesRight: scoreBoundaries(volumes, (volume) => spans.get(volume)),
    singlePapers: papers.length,
    singlePapersSplit: wronglySplit.length,
  };
}
