import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { CarrelError } from "../../../src/errors.ts";
import { combine, Duplicates } from "../../../src/library/bibliography/duplicates.ts";
import { latexText } from "../../../src/library/bibliography/latex.ts";
import { readNames } from "../../../src/library/bibliography/names.ts";
import { readBibliography } from "../../../src/library/bibliography/read.ts";
import { awkwardText } from "../../support/entries.ts";
import { hasShared, SHARED } from "../../support/shared.ts";

const read = (content, name) =>
  [...readBibliography(Buffer.from(content), name)].map((one) => one.record ?? `${one.at.en}: ${one.fault.en}`);

describe.skipIf(!hasShared)("exports from reference managers and databases", () => {
  const records = (name) => read(readFileSync(join(SHARED, "corpus", "bibliographies", name)), name);

  test.each([
    ...["zotero", "endnote", "mendeley", "scopus", "webofscience", "googlescholar"].map((name) => [
      `${name}.ris`,
      10,
      0,
    ]),
    ["zotero.csv", 10, 0],
    ["zotero_library.bib", 5, 0],
    ["zotero_library.csl.json", 5, 0],
    ["zotero_better_csl.csl.json", 26, 0],
    ["jabref_groups.bib", 20, 0],
    ["mendeley_first_60.bib", 60, 0],
    ["plus_in_field_name.bib", 283, 73],
  ])("%s has %i records, of which %i name no work", (name, total, untitled) => {
    const all = records(name);
    expect(all).toHaveLength(total);
    expect(all.filter((one) => typeof one === "string")).toEqual(
      Array(untitled).fill(expect.stringContaining("no title")),
    );
  });

  test("one collection reads the same from four programs", () => {
    const outline = (name) =>
      records(name)
        .map(({ title, year, doi, abstract, authors }) => [doi, title, year, abstract, authors.length])
        .sort();
    for (const name of ["endnote.ris", "mendeley.ris", "zotero.csv"])
      expect(outline(name)).toEqual(outline("zotero.ris"));
  });
});

describe("a table", () => {
  const CLEAN = 'Title,Authors,Year,DOI\n"Routing, revisited","Müller, A.; Smith, J.",2019,10.1234/A\n';
  const RECORD = { title: "Routing, revisited", authors: ["A. Müller", "J. Smith"], year: 2019, doi: "10.1234/a" };
  const ROW = '"Routing, revisited";"Müller, A.; Smith, J.";2019;10.1234/A';

  test.each([
    ["clean", CLEAN],
    ["with a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    ["in UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["in big-endian UTF-16 with no mark", Buffer.from(CLEAN, "utf16le").swap16()],
    ["in Windows-1252", Buffer.from(CLEAN, "latin1")],
    ["under a title, with empty rows", `My "best" papers\n\nTitle;Authors;Year;DOI\n;;;\n${ROW}\n\nTotal;;;\n`],
    ["with Excel's hint", `sep=;\nArticle Title;AUTHOR(S);publication_year;doi \n${ROW}`],
    [
      "with Chinese headings and tabs",
      "题名\t作者\t年份\tDOI\nRouting, revisited\tMüller A., Smith J.\t2019年\tdoi:10.1234/A",
    ],
    ["in a fence", `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ])("%s", (_, content) => {
    expect(read(content, "a.csv")).toEqual([{ ...RECORD, tags: [], notes: [] }]);
  });

  test("GBK and Windows-1252 are told apart by a single word", () => {
    const titled = (hex) =>
      read(Buffer.concat([Buffer.from("Title,Year\n"), Buffer.from(hex, "hex"), Buffer.from(",2020")]), "a.csv");
    expect(titled("c9eeb6c8d1a7cfb0")[0].title).toBe("深度学习");
    expect(titled("41e7e36f")[0].title).toBe("Ação");
    expect(titled("9341942096208035")[0].title).toBe("“A” – €5");
  });

  test("a workbook as Excel saves it, with shared strings and the papers on its second sheet", () => {
    const sheet = (rows) => strToU8(`<worksheet><sheetData>${rows}</sheetData></worksheet>`);
    const workbook = zipSync({
      "xl/sharedStrings.xml": strToU8(
        "<sst><si><t>Title</t></si><si><t>Year</t></si><si><r><t>R&amp;</t></r><r><t>D</t></r></si></sst>",
      ),
      "xl/worksheets/sheet1.xml": sheet('<row><c r="A1"><v>1</v></c></row>'),
      "xl/worksheets/sheet2.xml": sheet(
        '<row><c r="B3" t="s"><v>0</v></c><c r="D3" t="s"><v>1</v></c></row><row><c r="B4" t="s"><v>2</v></c><c r="D4"><f>1+1</f><v>2019</v></c></row>',
      ),
    });
    expect(read(workbook, "a.xlsx")).toMatchObject([{ title: "R&D", year: 2019 }]);
  });
});

test.each([
  ["Name,Count\nA,1\n", "a.csv", "No column is headed Title, DOI or arXiv. The table starts with “Name, Count”"],
  ['Title,Year\nA,1\n"B,2\nC,3\n', "a.csv", "quotation mark in row 3"],
  [Buffer.from("cde5e9f0eeededfbe520f1e5f2e820e820e4e0ededfbe5", "hex"), "a.txt", "Save it as UTF-8"],
  ['[{"title": "A",]', "a.json", "not valid JSON"],
  ['// exported\n[\n  {\n    "title": "A"\n  }\n]', "a.json", "not valid JSON: Unexpected token '/'"],
  ['[\n  {"title": "A"},\n]', "a.json", `"A"}, ]".`],
  ["PMID- 1\nTI  - A title\n", "a.nbib", "PubMed format"],
  ["Just words", "a.bib", "no BibTeX record"],
  [" \n", "a.ris", "no records"],
])("a file that cannot be read says why: %#", (content, name, cause) => {
  expect(() => read(content, name)).toThrow(cause);
});

test("one bad record costs only itself", () => {
  expect(read("Title,Year\nA, with a comma,2019\nB,2020", "a.csv")).toMatchObject([
    expect.stringMatching(/row 2.*3 cells/),
    { title: "B" },
  ]);
  expect(read('[{"title":"A","author":7},{"title":["B"]}]', "a.json")).toMatchObject([
    expect.stringMatching(/record 1.*author/),
    { title: "B" },
  ]);
  expect(read("TY  - JOUR\nTI\u00a0 – A\nER  -\nTY  - JOUR\nTI  - B", "a.txt")).toMatchObject([
    { title: "A" },
    expect.stringMatching(/line 4.*cut short/),
  ]);
  const bib = String.raw`@string{je = "Journal of " # {Examples}}
@comment{ @article{old, title = {Dropped}} }
@article{broken, title = {Never {closed}, year = 2001}
@web_page{page, title = "A {"}page{"}", author+an = {1=x}, year = 2002}
@article keyless, title = {No brace}}
@incollection(part, title = {50% of \emph{it}}, crossref = {whole}, author = {van Gogh, Vincent and {Barnes and Noble} and others})
@book{whole, title = {The Whole}, journal = je, date = {2003-04}}`;
  expect(read(bib, "a.bib")).toMatchObject([
    expect.stringMatching(/line 3: The entry broken/),
    { title: 'A "page"', type: "webpage", year: 2002 },
    expect.stringMatching(/line 5/),
    { title: "50% of it", venue: "The Whole", year: 2003, authors: ["Vincent van Gogh", "Barnes and Noble"] },
    { venue: "Journal of Examples" },
  ]);
});

test("a list has ids, DOIs, links and titles", () => {
  expect(read("# to read\n1. arXiv:1706.03762v5, 10.1234/A\n\n- “Routing, revisited”", "a.txt")).toEqual([
    { kind: "arxiv", id: "1706.03762", version: 5 },
    { kind: "doi", doi: "10.1234/a" },
    { kind: "title", title: "Routing, revisited" },
  ]);
});

test("any text is read, or refused with a message", async () => {
  const openings = fc.constantFrom("", "@article{a, title = {", "TY  - JOUR\nTI  - ", "Title,Year\n", '[{"title":"');
  const property = fc.property(openings, awkwardText, (opening, text) => {
    try {
      read(opening + text, "a.txt");
    } catch (error) {
      expect(error).toBeInstanceOf(CarrelError);
    }
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});

test.each([
  [String.raw`M{\"u}ller, Fran\c{c}ois \v Sim\'{\i}k Stra{\ss}e`, "Müller, François Šimík Straße"],
  [String.raw`{$\alpha$}-helix in CO$_2$ at $10^{6}$ --- \textit{in vivo}`, "α-helix in CO₂ at 10⁶ — in vivo"],
  [String.raw`R\&D for \$5 or \$x, see \url{http://a.org/~b}`, "R&D for $5 or $x, see http://a.org/~b"],
])("LaTeX as text: %s", (latex, text) => expect(latexText(latex)).toBe(text));

test.each([
  ["Lovelace, Ada", ["Ada Lovelace"]],
  ["Ada Lovelace, Alan Turing and Grace Hopper", ["Ada Lovelace", "Alan Turing", "Grace Hopper"]],
  ["Lovelace, A., Turing, A. M., & Hopper, G.", ["A. Lovelace", "A. M. Turing", "G. Hopper"]],
  ["Lovelace A, Turing AM.", ["A Lovelace", "AM. Turing"]],
  ["García Márquez, Gabriel", ["García Márquez, Gabriel"]],
  ["张三，李四", ["张三", "李四"]],
])("names in a cell: %s", (cell, names) => expect(readNames(cell)).toEqual(names));

describe("duplicates", () => {
  const TITLE = "Sparse routing for small transformers";
  const PUBLISHED = {
    title: TITLE,
    authors: ["Ada Lovelace"],
    year: 2021,
    venue: "Examples",
    pages: "1-9",
    doi: "10.1234/a",
  };
  const bare = { title: TITLE.toUpperCase(), authors: ["Lovelace A"] };
  const likeness = (other, first = PUBLISHED) => {
    const duplicates = new Duplicates();
    duplicates.add({ details: first });
    return duplicates.find(other)?.by;
  };

  test.each([
    ["doi", { ...PUBLISHED, title: "Sparse routing for transformers" }],
    ["title", { ...bare, year: 2020 }],
    ["preprint", { ...bare, year: 2019, arxivId: "1901.00001" }],
    ["preprint", { ...bare, doi: "10.1101/2020.01.01.1" }],
    [undefined, { ...PUBLISHED, title: "Another chapter of the same book", pages: "10-20" }],
    [undefined, { ...PUBLISHED, doi: "10.1234/journal-version" }],
    [undefined, { ...bare, authors: ["Alan Turing"] }],
    [undefined, { ...bare, year: 2010 }],
  ])("%s: %j", (by, other) => expect(likeness(other)).toBe(by));

  test("a column is not one paper", () => {
    const editorial = { title: "Editorial", authors: ["Ada Lovelace"], year: 2021, issue: "1" };
    expect(likeness({ ...editorial, issue: "2" }, editorial)).toBeUndefined();
    expect(likeness({ ...editorial }, editorial)).toBe("same");
  });

  test("the published form gives the details, and the preprint keeps its id", () => {
    const preprint = { ...bare, year: 2019, venue: "arXiv", arxivId: "1901.00001" };
    expect(combine(preprint, PUBLISHED)).toEqual({ ...PUBLISHED, authors: bare.authors, arxivId: "1901.00001" });
  });
});
