import * as fc from "fast-check";
import { expect, test } from "vitest";
import { pageAt } from "../../src/documents/document.ts";
import { estimateTokens } from "../../src/models/tokens.ts";
import { passagesOf } from "../../src/retrieval/passages.ts";
import { searchPassages } from "../../src/retrieval/search.ts";
import { sentencesOf } from "../../src/retrieval/sentences.ts";
import { writtenSource } from "../support/workflow-bench.ts";

test.each([
  [["It takes 31 ms.", "Smith et al. (2020) agree, e.g. in Fig. 2."]],
  [["J. Smith saw 3.5 of them.", "See appendix B.", "The rest follows!"]],
  [["准确率为98．5%。", "这很高．", "是吗？"]],
])("sentences: %j", (sentences) => {
  const text = sentences.join(" ");
  expect(sentencesOf(text).map(({ start, end }) => text.slice(start, end))).toEqual(sentences);
});

test("however paragraphs are cut and joined, passages are small and every character keeps its page", async () => {
  const piece = fc.constantFrom("Word ", "ends. ", "中文句子。", "𝑥".repeat(150), "y".repeat(700), "1.5 ");
  const stretch = fc.array(piece, { minLength: 1, maxLength: 30 }).map((pieces) => pieces.join(""));
  const placed = (text) =>
    [...text.text.matchAll(/\S/gu)].map((match) => `${match[0]}${pageAt(text, match.index)}`).join("");
  await fc.assert(
    fc.property(fc.array(fc.tuple(stretch, fc.option(stretch), fc.boolean()), { maxLength: 5 }), (shapes) => {
      let page = 1;
      const paragraphs = shapes.map(([text, overleaf, turns]) => ({
        text: text + (overleaf ?? ""),
        page: turns ? ++page : page,
        breaks: overleaf ? [{ offset: text.length, page: ++page }] : [],
      }));
      const passages = passagesOf(writtenSource([], { document: { sections: [{ heading: "", paragraphs }] } }));
      expect(passages.map(placed).join("")).toBe(paragraphs.map(placed).join(""));
      for (const { text } of passages) expect(estimateTokens(text)).toBeLessThan(400);
    }),
    { seed: 2, numRuns: 40 },
  );
});

test("a long table is split under its headings", () => {
  const rows = [["Model", "Score"], ...Array.from({ length: 200 }, (_, index) => [`Variant ${index}`, `${index}.5`])];
  const passages = passagesOf(
    writtenSource([], { document: { tables: [{ number: "3", page: 1, headerRows: 1, rows }] } }),
  );
  expect(passages.length).toBeGreaterThan(1);
  expect(passages.every(({ text, label }) => text.startsWith("Model | Score\n") && label === "Table 3")).toBe(true);
  expect(passages.flatMap(({ cells }) => cells.rows.slice(1))).toEqual(rows.slice(1));
});

test.each([
  ["optimising", ["A"]],
  ["Schrodinger equations", ["B"]],
  ["知识图谱", ["C"]],
  ["the of and", []],
])("a search for %s", async (text, sections) => {
  const source = writtenSource([
    ["A", "The optimizer converges quickly."],
    ["B", "We solve the Schrödinger equation."],
    ["C", "我们构建了大规模知识图谱。"],
  ]);
  expect((await searchPassages(passagesOf(source), { text })).map(({ section }) => section)).toEqual(sections);
});
