import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadSettings } from "../../src/settings/settings.ts";
import { createArxiv } from "../../src/sources/arxiv.ts";
import { biorxiv } from "../../src/sources/biorxiv.ts";
import { crossref } from "../../src/sources/crossref.ts";
import { openAlex } from "../../src/sources/openalex.ts";
import { semanticScholar } from "../../src/sources/semantic-scholar.ts";
import { unpaywall } from "../../src/sources/unpaywall.ts";
import { hasShared, SHARED } from "../support/shared.ts";

const settings = loadSettings({ CARREL_CONTACT_EMAIL: "operator@example.org" });
const READERS = {
  arxiv: createArxiv,
  biorxiv,
  crossref,
  openalex: openAlex,
  semanticscholar: semanticScholar,
  unpaywall,
};

function replay(file, method, status = 200) {
  const bytes = readFileSync(join(SHARED, "corpus", "responses", file));
  return READERS[file.split("/")[0]](settings, async () => ({ status, bytes }))[method]("10.1101/097196");
}

const screening = {
  title: "High-throughput screening of human genetic variants by pooled prime editing",
  doi: "10.1016/j.xgen.2025.100814",
  authors: expect.arrayContaining(["Michael Herger", "Gregory M. Findlay"]),
};

describe.skipIf(!hasShared)("recorded responses", () => {
  test.each([
    ["crossref/work_2025.json", "byDoi", { ...screening, year: 2025, venue: "Cell Genomics", pdfUrls: [] }],
    ["openalex/work_2025.json", "byDoi", screening],
    ["unpaywall/work_2025.json", "byDoi", { ...screening, pdfUrls: { length: 2 } }],
    ["semanticscholar/paper_by_doi.json", "byDoi", screening],
    ["semanticscholar/match_title.json", "byTitle", { arxivId: "1706.03762", pdfUrls: [] }],
    ["crossref/work.json", "byDoi", { year: 2012, venue: "PLoS ONE", volume: "7", issue: "3", pages: "e33693" }],
    ["openalex/work_2025.json", "byDoi", { pages: "100814" }],
    ["openalex/work_proceedings.json", "byDoi", { pages: "1386-1399" }],
    ["semanticscholar/paper_by_doi.json", "byDoi", { volume: "5" }],
    ["crossref/search_title_attention.json", "byTitle", { doi: "10.18653/v1/n18-2074" }],
    ["openalex/search_title.json", "byTitle", { doi: "10.1063/1.4938384", year: 2015 }],
    ["openalex/work_preprint.json", "byDoi", { pdfUrls: [expect.stringMatching(/full\.pdf$/), expect.any(String)] }],
    ["biorxiv/details_3.json", "byDoi", { venue: "bioRxiv", pdfUrls: [expect.stringMatching(/v\d\.full\.pdf$/)] }],
    [
      "arxiv/api_one_paper.xml",
      "byArxivId",
      { arxivId: "1605.08386", authors: ["Caprice Stanley", "Tobias Windisch"] },
    ],
    ["arxiv/api_old_style_versioned_id.xml", "byArxivId", { arxivId: "quant-ph/0201082", arxivVersion: 1 }],
  ])("%s", async (file, method, record) => expect(await replay(file, method)).toMatchObject([record]));

  test.each([
    ["arxiv/api_empty_unknown_id.xml", "byArxivId", 200],
    ["arxiv/api_error_bad_id.xml", "byArxivId", 400],
    ["crossref/search_empty.json", "byTitle", 200],
    ["crossref/404.txt", "byDoi", 404],
    ["semanticscholar/404_match_title.json", "byTitle", 404],
  ])("%s holds no paper", async (file, method, status) => expect(await replay(file, method, status)).toEqual([]));

  test.each(["byDoi", "byTitle"])("a web page with status 200 is an outage (%s)", async (method) => {
    await expect(replay("openalex/404.html", method)).rejects.toMatchObject({ temporary: true });
  });

  test.each([
    ["arxiv/api_search_100.xml", 100],
    ["crossref/search.json", 2],
    ["semanticscholar/search_page1.json", 100],
  ])("%s is read whole, without markup", async (file, length) => {
    const records = await replay(file, "byTitle");
    expect(records).toHaveLength(length);
    for (const { title, abstract } of records) expect(`${title} ${abstract}`).not.toMatch(/<\/|&\w+;|\n|\\emph/);
  });
});
