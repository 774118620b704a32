import { afterAll, expect, test } from "vitest";
import { spanOf } from "../../src/documents/document.ts";
import { createParser } from "../../src/documents/parser.ts";
import { surveyPages } from "../../src/documents/volume/survey.ts";
import { yearOfPaper } from "../../src/documents/volume/year.ts";
import { abstractDocument } from "../../src/library/files.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { HOUSE_STYLES, startVolume } from "../support/binder.ts";
import { ARTICLES, articleText, sampleVolume } from "../support/volumes.ts";

const parser = createParser(loadSettings({}));
afterAll(() => parser.close());
const split = async (bytes) => (await parser.split(bytes, { name: "volume.pdf" })).documents;
const { modern } = HOUSE_STYLES;

test.each(Object.keys(HOUSE_STYLES))("a volume in the %s style is split by its title pages alone", async (style) => {
  const { bytes, spans } = await sampleVolume({ articles: ARTICLES, style: HOUSE_STYLES[style] });
  const documents = await split(bytes);
  expect(documents.map(spanOf)).toEqual(spans);
  for (const [at, { title, authors, sections, references, pages }] of documents.entries()) {
    const { subject, ...printed } = ARTICLES[at];
    expect([title, ...authors].join().toLowerCase()).toBe([printed.title, ...printed.authors].join().toLowerCase());
    expect(references.map(({ text }) => text.includes(subject))).toEqual([true, true, true]);
    const result = sections.at(-1).paragraphs[0];
    expect(result).toMatchObject({ text: expect.stringContaining(subject), page: spans[at].last });
    expect(result.boxes[0].page).toBe(spans[at].last);
    expect(pages.map(({ label }) => label)).toEqual([String(101 + 2 * at), String(102 + 2 * at)]);
  }
});

test.each(["bookmarks", "contents"])("an unsigned piece with a plain title is found by the %s", async (guide) => {
  const unsigned = { ...ARTICLES[2], authors: [], style: { titleSize: 10, titleFace: "R" } };
  const articles = ARTICLES.with(2, unsigned);
  // The running heads repeat each title on a page that opens nothing.
  const { bytes, spans } = await sampleVolume({ articles, guide, head: ({ title }) => title });
  expect((await split(bytes)).map(spanOf)).toEqual(spans);
  expect(await split((await sampleVolume({ articles })).bytes)).toHaveLength(3);
});

test("a first article whose title page goes unnoticed is not taken for front matter", async () => {
  const articles = ARTICLES.with(0, { ...ARTICLES[0], authors: [], style: { titleSize: 10, titleFace: "R" } });
  const { bytes, spans } = await sampleVolume({ articles });
  expect((await split(bytes)).map(spanOf)).toEqual(spans);
});

const [paper, other, third] = ARTICLES.map(articleText);
const ONE_WORK = {
  "a supplement with a title of its own": [paper, { ...other, title: "Supplementary Material: Further Routers" }],
  "a supplement under the paper's title": [paper, { ...other, title: paper.title, authors: paper.authors }],
  "a paper reprinted as an appendix": [paper, [["Appendix B", 20]], other],
  "a library's cover sheet": [
    [
      [paper.title, 18],
      ["First Author", 11],
      ["Example University", 9],
    ],
    paper,
    [["", 9]],
  ],
  "a thesis whose chapters are papers": [
    [
      ["Studies of Small Things", 22],
      ["A thesis submitted for the degree of Doctor of Philosophy", 11],
    ],
    ...[paper, other, third],
  ],
  "a book with chapters": [paper, other, third].map((text, at) =>
    at ? { ...text, title: `Chapter ${at} ${text.title}`, authors: [] } : text,
  ),
};

test.each(Object.keys(ONE_WORK))("%s is not split, though bookmarks point to its parts", async (kind) => {
  const volume = await startVolume();
  const marks = ONE_WORK[kind].map((part) => {
    const page = volume.pdf.getPageCount() + 1;
    if (Array.isArray(part)) volume.addDisplayPage(part);
    else volume.typeset(part, modern);
    return { title: part.title ?? part[0][0], page };
  });
  volume.addBookmarks(marks);
  const last = volume.pdf.getPageCount();
  expect((await split(await volume.save())).map(spanOf)).toEqual([{ first: 1, last }]);
});

test.each([
  [["Journal of Hydrology 310 (2005) 253–265", "Received 1 October 2003; accepted 3 January 2004"], 2005],
  [["Vol. 12, pp. 1987–1999, March 2001"], 2001],
  [["Downloaded on May 3, 2021 from the library", "© 1993 Example Press"], 1993],
  [["第 53 卷第 2 期", "2016 年 2 月", "收稿日期：2015-01-12"], 2016],
  [["ISSN 2046-1402", "P.O. Box 1987, Example Town", "doi:10.1000/2011.17"], undefined],
])("the imprint %j gives the year %s", (lines, year) => {
  const document = abstractDocument("Kelp from 1950 to 1980", [], "As others found in June 1977, kelp grows.");
  const furniture = [document.title, ...lines].map((text) => ({ text, page: 1 }));
  expect(yearOfPaper({ ...document, furniture })).toBe(year);
});

test.each([
  [1, 0],
  [1, 1],
  [1, 400],
  [138, 290],
  [399, 400],
])("scans on pages %i to %i of 400 are counted from a few pages", async (first, last) => {
  const run = { text: "Some words", font: { name: "Times" } };
  let reads = 0;
  const read = async (number) => {
    reads++;
    return number >= first && number <= last ? { number, runs: [], art: "full-page picture" } : { number, runs: [run] };
  };
  expect(await surveyPages({ pageCount: 400, read })).toEqual({ pages: 400, ocrPages: last - first + 1 });
  expect(reads).toBeLessThan(25);
});
