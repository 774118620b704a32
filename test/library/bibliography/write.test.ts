import { Cite } from "@citation-js/core";
import "@citation-js/plugin-bibtex";
import * as fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { readBibliography } from "../../../src/library/bibliography/read.ts";
import { FORMATS } from "../../../src/library/bibliography/write.ts";
import { anyEntry } from "../../support/entries.ts";

const read = (bytes, ending) => [...readBibliography(bytes, `a.${ending}`)].map((found) => found.record ?? found.fault);
const textOf = (format, entries) => new TextDecoder().decode(FORMATS[format].write(entries));

const ENTRY = {
  title: "R&D at 50%: α-routing in 深度学习",
  authors: ["Ada Lovelace", "García Márquez, Gabriel", "Example Consortium"],
  abstract: "We save $5.",
  year: 2019,
  venue: "Journal of Examples",
  volume: "12",
  issue: "3",
  pages: "45-67",
  doi: "10.1234/a_b",
  tags: ["fine tuning", "thesis"],
  notes: [{ text: "First line.\nSecond <line>." }],
};

test.each(Object.entries(FORMATS))("whatever is written as %s reads back the same", async (_, { write, ending }) => {
  const property = fc.property(fc.array(anyEntry, { minLength: 1, maxLength: 3 }), (entries) => {
    expect(read(write(entries), ending)).toEqual(entries);
  });
  await fc.assert(property, { seed: 8, numRuns: 40 });
});

test.each(Object.entries(FORMATS))(
  "in %s an ordinary record needs only the standard fields",
  (_, { write, ending }) => {
    const bytes = write([ENTRY]);
    expect(strFromU8(ending === "xlsx" ? unzipSync(bytes)["xl/worksheets/sheet1.xml"] : bytes)).not.toMatch(/carrel/i);
    expect(read(bytes, ending)).toEqual([ENTRY]);
  },
);

test("another program's reader finds every part of a BibTeX entry", () => {
  const [item] = new Cite(textOf("bibtex", [{ ...ENTRY, starred: true }])).data;
  expect(item).toMatchObject({
    type: "article-journal",
    author: [
      { family: "Lovelace", given: "Ada" },
      { family: "García Márquez", given: "Gabriel" },
      { family: "Example Consortium" },
    ],
    issued: { "date-parts": [[2019]] },
    "container-title": "Journal of Examples",
    volume: "12",
    page: "45-67",
    DOI: "10.1234/a_b",
  });
  expect(item.title.replace(/<\/?span[^>]*>/g, "")).toBe(ENTRY.title);
});

test("RIS has a field on each line, and a note as HTML", () => {
  expect(textOf("ris", [ENTRY]).split("\r\n")).toEqual([
    "TY  - JOUR",
    "ID  - lovelace2019r",
    `TI  - ${ENTRY.title}`,
    "AU  - Lovelace, Ada",
    "AU  - García Márquez, Gabriel",
    "AU  - Example Consortium",
    "T2  - Journal of Examples",
    "PY  - 2019",
    "VL  - 12",
    "IS  - 3",
    "SP  - 45",
    "EP  - 67",
    "DO  - 10.1234/a_b",
    "AB  - We save $5.",
    "KW  - fine tuning",
    "KW  - thesis",
    "N1  - <p>First line.<br/>Second &lt;line&gt;.</p>",
    "ER  - ",
    "",
  ]);
});

test("an edit to an exported file wins over what the export kept aside", () => {
  const notes = [{ text: "Rank 8 was enough.", writtenAt: "2024-01-02T03:04:05.000Z" }];
  const edited = textOf("ris", [{ ...ENTRY, starred: true, notes }]).replace("Rank 8", "Rank 16");
  expect(read(Buffer.from(edited), "ris")).toEqual([
    { ...ENTRY, starred: true, notes: [{ text: "Rank 16 was enough." }] },
  ]);
});

test("in a spreadsheet text stays text, and notes longer than a cell come back whole", () => {
  const notes = [..."abcd"].map((letter) => ({ text: letter.repeat(10_000) }));
  const entry = { ...ENTRY, title: '=HYPERLINK("x")', volume: "007", notes };
  const bytes = FORMATS.xlsx.write([entry]);
  const sheet = strFromU8(unzipSync(bytes)["xl/worksheets/sheet1.xml"]);
  expect(sheet).toMatch(/<c r="A2" s="1" t="inlineStr"><is><t[^>]*>=HYPERLINK.*<c r="C2"><v>2019<\/v>.*>007</);
  expect(Math.max(...sheet.split(/[<>]/).map(({ length }) => length))).toBe(32_767);
  expect(read(bytes, "xlsx")).toEqual([entry]);
  expect(textOf("csv", [entry])).toContain(`"'=HYPERLINK(""x"")"`);
});
