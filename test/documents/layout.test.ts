import * as fc from "fast-check";
import { degrees } from "pdf-lib";
import { afterAll, expect, test } from "vitest";
import { pageAt } from "../../src/documents/document.ts";
import { createParser } from "../../src/documents/parser.ts";
import { restoreLigatures } from "../../src/documents/pdf/lost-ligatures.ts";
import { findLayout, layOut } from "../../src/documents/pdf/pipeline.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { LEFT, longPaper, RIGHT, SAMPLE, samplePaper, textPdf, typesetter } from "../support/pdf-fixtures.ts";

const parser = createParser(loadSettings({}));
afterAll(() => parser.close());
const parse = async (bytes) => parser.parse(await bytes, { name: "paper.pdf" });
const paragraphs = (document) => document.sections.flatMap((section) => section.paragraphs);
const bodyOf = (document) =>
  paragraphs(document)
    .map((paragraph) => paragraph.text)
    .join(" ");
const outline = (document) =>
  document.sections.filter((section) => section.heading).map(({ heading, level }) => `${level}: ${heading}`);

async function paperWithTitle() {
  const pen = await typesetter();
  pen.newPage(1);
  pen.centre(SAMPLE.title, 18, "bold");
  pen.centre("First Author, Second Author", 11);
  pen.section("Abstract", SAMPLE.abstract);
  return pen;
}

test("the sample paper comes apart into exactly what was typeset", async () => {
  const document = await parse(samplePaper());
  expect(document).toMatchObject({ title: SAMPLE.title, authors: SAMPLE.authors, abstract: SAMPLE.abstract.join(" ") });
  expect(document.sections.map(({ heading, number, page }) => [heading, number, page])).toEqual([
    ["Abstract", undefined, 1],
    ["1 Introduction", "1", 1],
    ["2 Method", "2", 1],
    ["3 Experiments", "3", 2],
    ["4 Limitations", "4", 3],
    ["5 Conclusion", "5", 3],
  ]);
  const { abstract, introduction, method, formula, experiments, limitations, conclusion } = SAMPLE;
  const sentences = [
    abstract,
    introduction,
    method.toSpliced(2, 0, `${formula} (1)`),
    experiments,
    limitations,
    conclusion,
  ];
  expect(bodyOf(document)).toBe(sentences.flat().join(" "));
  expect(document.captions).toMatchObject([
    { kind: "table", number: "1", page: 2, text: SAMPLE.tableCaption },
    { kind: "figure", number: "1", page: 2, text: SAMPLE.figureCaption },
  ]);
  expect(document.references.map((entry) => entry.text)).toEqual(SAMPLE.references);
  expect(document.pages.map((page) => page.label)).toEqual(["1", "2", "3"]);
  expect(document.furniture).toContainEqual({ text: "Example University", page: 1 });
  expect(document.captions[1].boxes).toMatchObject([{ page: 2, x: RIGHT, y: expect.closeTo(272, -1) }]);
});

test("a long paper keeps every section on its page", async () => {
  const { sections } = await parse(longPaper(40));
  expect(sections).toHaveLength(41);
  for (const [index, section] of sections.slice(1).entries()) {
    expect(section).toMatchObject({ number: `${index + 1}`, page: index + 1 });
    expect(section.paragraphs).toHaveLength(6);
  }
});

test("a document that is no paper loses none of its lines", async () => {
  const pages = [["Invoice 2041", "Example Supplies Ltd", "Total due: 40 EUR"], ["Payment within 30 days"]];
  expect(bodyOf(await parse(textPdf(pages)))).toBe(pages.flat().join(" "));
});

test("a paragraph is joined across a column, a footnote, a page and a figure", async () => {
  const pen = await paperWithTitle();
  pen.section("1 Introduction", SAMPLE.introduction);
  const lines = (...texts) => texts.map((text) => pen.paragraph(text, { width: 260 }));
  pen.put("Each token passes through the router once and then", LEFT + 12, pen.y);
  pen.y += 12;
  lines("through two experts, whose outputs are mixed by the rout-");
  pen.put("Code is available on request.", pen.put("1", LEFT, 716, { size: 5 }), 720, { size: 8 });
  pen.moveTo(RIGHT, 150);
  lines(
    "ing weights before they enter the next layer of the model,",
    "where the same steps are taken again with a new and well-",
    "tuned set of experts that have been trained on other text",
    "and that share no parameters with any of the experts in the",
  );
  pen.newPage(2);
  pen.put("Router output", LEFT + 80, 100, { size: 8 });
  pen.put("Figure 1: A well-tuned router.", LEFT + 50, 160, { size: 9 });
  pen.moveTo(LEFT, 190);
  lines("layer below, so that every layer can learn its own division", "of the work.");
  pen.section("2 Method", SAMPLE.method);

  const document = await parse(pen.save());
  const joined = paragraphs(document).find((paragraph) => paragraph.text.startsWith("Each token"));
  expect(joined.text).toMatch(/by the routing weights .* well-tuned set .* in the layer below, .* of the work\.$/);
  expect(joined.breaks).toEqual([{ offset: joined.text.indexOf("layer below"), page: 2 }]);
  expect(pageAt(joined, joined.text.indexOf("layer below") - 2)).toBe(1);
  expect(joined.boxes.map(({ page, x }) => [page, x])).toEqual([
    [1, LEFT],
    [1, RIGHT],
    [2, LEFT],
  ]);
  expect(document.footnotes.map((note) => note.text)).toEqual(["^{1}Code is available on request."]);
  expect(bodyOf(document)).not.toContain("Router output");
});

test("exponents, subscripts and marks stay apart from the numbers they follow", async () => {
  const pen = await paperWithTitle();
  pen.section("1 Introduction", SAMPLE.introduction);
  let x = LEFT;
  for (const [text, rise] of [
    ["A rate of 10", 0],
    ["-4", 4],
    [" moves x", 0],
    ["i", -2],
    [" as in 2019", 0],
    ["12", 4],
    [" and no further.", 0],
  ]) {
    x = pen.put(text, x, pen.y - rise, { size: rise ? 7 : 10 });
  }
  expect(bodyOf(await parse(pen.save()))).toContain("A rate of 10^{-4} moves x_{i} as in 2019^{12} and no further.");
});

test("a double-spaced manuscript sheds its line numbers, running head, stamp and watermark", async () => {
  const pen = await typesetter();
  let number = 0;
  const line = (text, options = {}) => {
    pen.put(String(++number), 50 - pen.measure(String(number), 9), pen.y, { size: 9 });
    pen.put(text, 72, pen.y, { size: 12, ...options });
    pen.y += 27;
  };
  const prose = (sentences) =>
    sentences
      .join(" ")
      .match(/\S.{0,84}(?= |$)/g)
      .map((text) => line(text));
  const page = (label) => {
    pen.newPage(label);
    pen.put("Routing in small models", 72, 36, { size: 9 });
    pen.put("Confidential", 150, 600, { size: 60, rotate: degrees(45) });
  };
  page(101);
  pen.put("arXiv:2601.00001v1 [cs.CL] 5 Jan 2026", 20, 560, { size: 18, rotate: degrees(90) });
  line(SAMPLE.title, { font: "bold" });
  line("First Author, Second Author");
  line("Abstract", { font: "bold" });
  prose(SAMPLE.abstract);
  line("1. Introduction", { font: "bold" });
  prose(SAMPLE.introduction);
  line("2. Materials and methods", { font: "bold" });
  line("2.1. The router");
  prose(SAMPLE.method);
  page(102);
  line("2.2. Training", { font: "italic" });
  prose(SAMPLE.experiments);
  line("3. Conclusions", { font: "bold" });
  prose(SAMPLE.conclusion);

  const document = await parse(pen.save());
  expect(document).toMatchObject({ title: SAMPLE.title, authors: SAMPLE.authors });
  expect(outline(document)).toEqual([
    "1: Abstract",
    "1: 1. Introduction",
    "1: 2. Materials and methods",
    "2: 2.1. The router",
    "2: 2.2. Training",
    "1: 3. Conclusions",
  ]);
  const { abstract, introduction, method, experiments, conclusion } = SAMPLE;
  expect(bodyOf(document)).toBe([abstract, introduction, method, experiments, conclusion].flat().join(" "));
  expect(document.furniture.map((item) => item.text)).toEqual(
    expect.arrayContaining(["Confidential", "Routing in small models", "arXiv:2601.00001v1 [cs.CL] 5 Jan 2026"]),
  );
  expect(document.pages.map((page) => page.label)).toEqual(["101", "102"]);
});

test("unnumbered headings take their levels from their type, and references are cut at their indents", async () => {
  const pen = await paperWithTitle();
  pen.section("Introduction", SAMPLE.introduction);
  pen.heading("Results");
  for (const [heading, sentences] of [
    ["Routing is cheap", SAMPLE.method],
    ["Quality rises", SAMPLE.experiments],
  ]) {
    pen.heading(heading, { size: 10, font: "italic" });
    pen.paragraph(sentences.join(" "));
  }
  pen.paragraph("Table 2 shows that the gain holds for every sentence length that we measured.", { indent: 12 });
  pen.moveTo(RIGHT, 140);
  pen.section("Discussion", SAMPLE.limitations);
  pen.heading("References");
  const entries = SAMPLE.references.map((entry) => entry.slice(4));
  for (const entry of entries) pen.paragraph(entry, { size: 9, hang: 10 });

  const document = await parse(pen.save());
  expect(outline(document)).toEqual([
    "1: Abstract",
    "1: Introduction",
    "1: Results",
    "2: Routing is cheap",
    "2: Quality rises",
    "1: Discussion",
  ]);
  expect(document.captions).toEqual([]);
  expect(document.references.map((entry) => entry.text)).toEqual(entries);
});

// The standard PDF fonts hold no ideographs or ligatures, so these tests begin from runs.
const FONTS = [
  { name: "Song", bold: false, italic: false },
  { name: "Hei", bold: true, italic: false },
];
const run = (text, x, y, size = 10, font = FONTS[0]) => {
  const width = [...text].reduce(
    (sum, character) => sum + (/[\u3000-\u9fff，：]/.test(character) ? size : size / 2),
    0,
  );
  return { text, x, y, width, size, angle: 0, font, spaceBefore: false };
};
const pageOf = (runs, number = 1) => ({ number, width: 612, height: 792, runs });

test("a Chinese paper is joined without spaces, and its 图 and 表 are found", () => {
  const full = "路由器为每个词元选择两个专家，并按照权重混合它们的输出，从而在小模型上节省大量的计算";
  const pages = [
    pageOf([
      run("小型模型的稀疏路由", 200, 80, 20, FONTS[1]),
      run("作者甲", 240, 110, 12),
      run("作者乙", 300, 110, 12),
      run("摘 要：本文提出一种稀疏路由方法，它在翻译任务上节省了四成计算。", 72, 140),
      run("1 引言", 72, 180, 12, FONTS[1]),
      run(full, 72, 200),
      run(full, 72, 215),
      run("资 源。", 72, 230),
      run("专家", 280, 290, 7),
      run("图 1 路由器的结构", 250, 330, 9),
      run("表 1 翻译质量", 250, 370, 9),
      run("2 结论", 72, 450, 12, FONTS[1]),
      run(full, 72, 470),
      run("图 1 所示的结构因此值得推广。", 72, 485),
    ]),
  ];
  const document = layOut(pages);
  expect(document).toMatchObject({
    title: "小型模型的稀疏路由",
    authors: ["作者甲", "作者乙"],
    abstract: expect.stringMatching(/^本文提出.*计算。$/),
  });
  expect(outline(document)).toEqual(["1: 摘要", "1: 1 引言", "1: 2 结论"]);
  expect(document.sections[1].paragraphs.map((paragraph) => paragraph.text)).toEqual([`${full}${full}资源。`]);
  expect(document.captions.map(({ kind, number }) => [kind, number])).toEqual([
    ["figure", "1"],
    ["table", "1"],
  ]);
  expect(
    findLayout(pages)
      .blocks.filter((block) => block.role === "float")
      .map((block) => block.text),
  ).toEqual(["专家"]);
});

test("ligatures and loose accents are mended, and a fraction's parts do not fuse", () => {
  const runs = [
    run("An e\ufb03cient na¨ıve caf´e holds x =", 72, 300),
    run("1", 240, 293),
    run("2", 240, 307),
    run("of the total.", 250, 300),
  ];
  expect(bodyOf(layOut([pageOf(runs)]))).toBe("An efficient naïve café holds x = 1 2 of the total.");
});

test("TeX's stroke negates the relation under it, and a real 6 stays", () => {
  const stroke = (x) => ({ ...run("6", x, 300), width: 0 });
  const runs = [
    run("We have k", 72, 300),
    stroke(120),
    run("= l and x", 120, 300),
    stroke(168),
    run("∈ S for", 168, 300),
  ];
  runs.push(run("6", 206, 300), run("= n items.", 214, 300));
  expect(bodyOf(layOut([pageOf(runs)]))).toBe("We have k ≠ l and x ∉ S for 6 = n items.");
});

test("any scatter of text gives a sound document", async () => {
  const texts = [
    ...SAMPLE.method,
    ...SAMPLE.references,
    "1 Introduction",
    "2.1 Data",
    "References",
    "Abstract",
    "Figure 1:",
    "7",
    "x =",
    "re-",
    "图 2",
    "\u0001",
  ];
  const anyRun = fc
    .tuple(
      fc.constantFrom(...texts),
      fc.constantFrom(-20, 54, 66, 318),
      fc.nat(66),
      fc.constantFrom(0, 7, 10, 10, 14),
      fc.constantFrom(...FONTS),
      fc.constantFrom(0, 0, 0, 45, 90, -90, 180),
    )
    .map(([text, x, row, size, font, angle]) => ({ ...run(text, x, row * 12, size, font), angle }));
  const property = fc.asyncProperty(
    fc.array(fc.array(anyRun, { maxLength: 60, size: "max" }), { minLength: 1, maxLength: 4 }),
    async (pages) => {
      const document = layOut(pages.map((runs, index) => pageOf(runs, index + 1)));
      expect(JSON.parse(JSON.stringify(document))).toEqual(
        JSON.parse(
          JSON.stringify(document, (_, value) =>
            typeof value === "number" && !Number.isFinite(value) ? "not finite" : value,
          ),
        ),
      );
      for (const { text, page, breaks, boxes } of [
        ...paragraphs(document),
        ...document.captions,
        ...document.references,
      ]) {
        expect(text).not.toBe("");
        expect(breaks.every((pageBreak) => pageBreak.offset < text.length && pageBreak.page > page)).toBe(true);
        expect(boxes[0].page).toBe(page);
      }
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 200 });
});

test("ligatures that a bitmap font loses are put back inside, before and after words", () => {
  const runs = [run("de", 72, 300), run("ne the", 87.5, 300), run("ow o", 126, 300), run("line", 155, 300)];
  const restored = restoreLigatures(runs, "de\fnethe\rowo\vline");
  expect(bodyOf(layOut([pageOf(restored)]))).toBe("define the flow off line");
  expect(restoreLigatures(runs, "other \ftext")).toEqual(runs);
});
