import { concatTransformationMatrix, popGraphicsState, pushGraphicsState } from "pdf-lib";
import { afterAll, expect, test } from "vitest";
import { createParser } from "../../src/documents/parser.ts";
import { addMentions } from "../../src/documents/pdf/mentions.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { LEFT, RIGHT, SAMPLE, samplePaper, typesetter } from "../support/pdf-fixtures.ts";

const parser = createParser(loadSettings({}));
afterAll(() => parser.close());
const parse = async (bytes) => parser.parse(await bytes, { name: "paper.pdf" });
const prose = (pen) => pen.paragraph([...SAMPLE.introduction, ...SAMPLE.method].join(" "), { width: 504 });
const bodyOf = ({ sections }) => sections.flatMap((section) => section.paragraphs.map(({ text }) => text)).join(" ");
const covers = (box, x, y) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
const rule = (pen, x1, y1, x2, y2 = y1) =>
  pen.page.drawLine({ start: { x: x1, y: 792 - y1 }, end: { x: x2, y: 792 - y2 }, thickness: 0.5 });
const row = (pen, y, cells, xs = [150, 270, 340, 410]) =>
  cells.map((cell, at) => pen.put(cell, xs[at], y, { size: 9 }));

/** A paper in one column, with the pen on its second page, under a paragraph that ends above 150. */
async function openPaper() {
  const pen = await typesetter();
  pen.newPage(1);
  pen.centre(SAMPLE.title, 18, "bold");
  pen.centre(SAMPLE.authors.join(" and "), 12);
  for (const heading of ["Abstract", "1 Introduction", "2 Results"]) {
    pen.heading(heading);
    prose(pen);
  }
  pen.newPage(2);
  prose(pen);
  return pen;
}

async function parseTable(draw) {
  const pen = await openPaper();
  draw(pen);
  pen.moveTo(LEFT, 330);
  prose(pen);
  const document = await parse(pen.save());
  return { ...document.tables[0], ...document.exhibits[0], body: bodyOf(document) };
}

test("a figure, a table and an equation have their number, region, section and mentions", async () => {
  const extra = ["Table 1 and Fig. 1 give the details, which follow from Eq. (1)."];
  const { exhibits, tables, sections } = await parse(samplePaper({ extra }));
  expect(exhibits).toMatchObject([
    { kind: "equation", number: "1", page: 1, section: "2 Method", text: `${SAMPLE.formula} (1)` },
    { kind: "table", number: "1", page: 2, section: "3 Experiments", text: SAMPLE.tableCaption },
    { kind: "figure", number: "1", page: 2, section: "3 Experiments", text: SAMPLE.figureCaption },
  ]);
  for (const { mentions } of exhibits) {
    expect(mentions.map(({ section, paragraph }) => sections[section].paragraphs[paragraph].text)).toEqual(extra);
  }
  expect(tables).toMatchObject([{ number: "1", page: 2, headerRows: 1, rows: SAMPLE.table }]);
  const [equation, table, figure] = exhibits.map(({ box }) => box);
  expect(equation.height).toBeLessThan(30);
  const points = { lastCell: [RIGHT + 165, 130], tallestBar: [RIGHT + 30, 180], text: [LEFT + 100, 120] };
  const inside = (box) => Object.keys(points).filter((name) => covers(box, ...points[name]));
  expect([inside(table), inside(figure)]).toEqual([["lastCell"], ["tallestBar"]]);
});

test("where a paper sets captions over its figures, a caption between two figures takes the lower", async () => {
  const pen = await openPaper();
  pen.put("Figure 1: Load of the experts.", LEFT, 160, { size: 9 });
  pen.put("Figure 2: Loss during training.", LEFT, 360, { size: 9 });
  pen.moveTo(LEFT, 560);
  prose(pen);
  const { exhibits } = await parse(pen.save());
  expect(exhibits.map(({ box }) => [260, 460, 600].filter((y) => covers(box, 300, y)))).toEqual([[260], [460]]);
});

test("a column gets every heading over it, and a cell of two lines stays in its row", async () => {
  const { rows, headerRows, confidence, body } = await parseTable((pen) => {
    pen.put("Table 1: Scores by language.", 240, 180, { size: 9 });
    for (const y of [188, 220, 275]) rule(pen, 145, y, 450);
    pen.put("BLEU", 305, 199, { size: 9 });
    rule(pen, 265, 203, 380);
    row(pen, 214, ["Model", "German", "French", "Steps"]);
    row(pen, 232, ["Dense", "29.8", "38.1", "100"]);
    row(pen, 245, ["Sparse, with a balancing", "31.4", "", "80"]);
    row(pen, 255, ["loss and two experts"]);
    row(pen, 268, ["Pruned", "27.0", "35.5", "60"]);
  });
  expect({ rows, headerRows }).toEqual({
    headerRows: 1,
    rows: [
      ["Model", "BLEU German", "BLEU French", "Steps"],
      ["Dense", "29.8", "38.1", "100"],
      ["Sparse, with a balancing loss and two experts", "31.4", "", "80"],
      ["Pruned", "27.0", "35.5", "60"],
    ],
  });
  expect(confidence).toBeGreaterThan(0.9);
  expect(body).not.toMatch(/Pruned|German/);
});

test("headings with no rule above them belong to the table over the caption", async () => {
  const { rows } = await parseTable((pen) => {
    for (const [at, cells] of SAMPLE.table.entries()) row(pen, 200 + 14 * at, cells);
    for (const y of [204, 233]) rule(pen, 145, y, 450);
    pen.put(SAMPLE.tableCaption, 190, 250, { size: 9 });
  });
  expect(rows).toEqual(SAMPLE.table);
});

test("rows of dots are rules, and cells are parted even when only a space lies between them", async () => {
  const { rows } = await parseTable((pen) => {
    pen.put("Table 1: Scores by language.", 150, 180, { size: 9 });
    for (const y of [188, 205, 250]) pen.put(". ".repeat(90), 145, y, { size: 5 });
    row(pen, 199, ["Model", "Best Last", "Steps"]);
    row(pen, 216, ["Dense", "29.8 28.1", "100"]);
    row(pen, 229, ["Sparse", "31.4 30.9", "80"]);
    row(pen, 242, ["Pruned", "27.0 25.5", "60"]);
  });
  expect(rows.slice(0, 3)).toEqual([
    ["Model", "Best", "Last", "Steps"],
    ["Dense", "29.8", "28.1", "100"],
    ["Sparse", "31.4", "30.9", "80"],
  ]);
});

test("paragraphs that are captioned as a table stay out of the body, and are not trusted as a grid", async () => {
  const { box, confidence, body } = await parseTable((pen) => {
    pen.put("Table 1: An example of the output.", 240, 180, { size: 9 });
    for (const y of [188, 250]) rule(pen, LEFT, y, 558);
    pen.moveTo(LEFT, 200);
    pen.paragraph([...SAMPLE.experiments, ...SAMPLE.limitations].join(" "), { size: 9, width: 504 });
  });
  expect([covers(box, 500, 240), covers(box, 500, 330)]).toEqual([true, false]);
  expect(confidence).toBeLessThan(0.5);
  expect(body).not.toContain(SAMPLE.negated);
});

test("a drawing that is scaled down and up again does not make its page a scan", async () => {
  const { confidence } = await parseTable((pen) => {
    const scale = (by) => concatTransformationMatrix(by, 0, 0, by, 0, 0);
    pen.page.pushOperators(pushGraphicsState(), scale(0.1), scale(900), popGraphicsState());
    pen.put(SAMPLE.tableCaption, 150, 180, { size: 9 });
    for (const [at, cells] of SAMPLE.table.entries()) row(pen, 200 + 14 * at, cells);
  });
  expect(confidence).toBeGreaterThan(0.7);
});

test("equations are numbered on either side, and a program's lines are not equations", async () => {
  const pen = await openPaper();
  pen.put("(1)", LEFT, 170);
  pen.put("a = b + c", 280, 170, { font: "italic" });
  pen.put("d = a + 2", 280, 195, { font: "italic" });
  pen.put("(2)", 546, 195);
  pen.moveTo(LEFT, 220);
  prose(pen);
  for (const [at, line] of ["while tokens remain do", "k = k + 1", "send the token onward"].entries())
    pen.put(line, LEFT + 30, 320 + 12 * at);
  const { exhibits } = await parse(pen.save());
  expect(exhibits.map(({ number, text }) => [number, text])).toEqual([
    ["1", "(1) a = b + c"],
    ["2", "d = a + 2 (2)"],
  ]);
});

test.each([
  ["Figures 1–3 agree.", "figure 1, figure 2, figure 3"],
  ["See Figs. 1 and 3b, and Table II.", "figure 1, figure 3, table II"],
  ["如图2所示，它代表1个专家。", "figure 2"],
  ["This follows from (1), unlike Figure 12.", "equation 1"],
])("“%s” mentions %s", (text, expected) => {
  const exhibits = ["figure 1", "figure 2", "figure 3", "table 1", "table II", "equation 1"].map((name) => {
    const [kind, number] = name.split(" ");
    return { name, kind, number, mentions: [] };
  });
  addMentions(exhibits, [{ paragraphs: [{ text }] }]);
  expect(exhibits.flatMap(({ name, mentions }) => mentions.map(() => name)).join(", ")).toBe(expected);
});
