import { createCanvas, loadImage } from "@napi-rs/canvas";
import { pino } from "pino";
import { expect, test } from "vitest";
import { drawBarChart } from "../../src/charts/bar-chart.ts";
import { estimatePromptTokens } from "../../src/models/tokens.ts";
import { dimensionsFor, findFindings } from "../../src/workflows/compare/compare.ts";
import { comparableSets, warningsOf } from "../../src/workflows/compare/numbers.ts";
import { readWish } from "../../src/workflows/compare/wish.ts";
import { comparingReply } from "../support/scripted-comparer.ts";

test.each([
  ["BERT, Adam and the Sanh paper", { names: ["BERT", "Adam", "the Sanh paper"], columns: [], withFocus: false }],
  ["1706.03762 arXiv: 1810.04805 10.1234/a", { names: ["1706.03762", "arXiv:1810.04805", "10.1234/a"] }],
  ["BERT vs. Adam on speed and memory use", { names: ["BERT", "Adam"], columns: ["speed", "memory use"] }],
  ["“War and Peace” and the paper by Sanh", { names: ["War and Peace", "the paper by Sanh"], columns: [] }],
  ["cats, dogs and life on mars with Adam", { names: ["cats, dogs and life on mars", "Adam"], columns: [] }],
  ['—tag small models --by "safety and cost, size"', { tags: ["small models"], columns: ["safety and cost", "size"] }],
  ["the papers tagged pruning by cost", { names: [], tags: ["pruning"], columns: ["cost"], withFocus: false }],
  ["these two papers", { names: [], withFocus: true }],
  ["with BERT", { names: ["BERT"], withFocus: true }],
  ["the last three papers", { names: [], latest: 3, withFocus: false }],
  ["#1 and #3 on cost", { names: ["#1", "#3"], tags: [], columns: ["cost"] }],
  ["the first three", { names: ["1-3"], withFocus: false }],
  ["前两篇", { names: ["1-2"] }],
  ["BERT和Adam在速度、内存方面的区别", { names: ["BERT", "Adam"], columns: ["速度", "内存"] }],
  ["这两篇论文的异同", { names: [], columns: [], withFocus: true }],
])("compare %s", (text, wish) => {
  expect(readWish(text, ["Cats, Dogs and Life on Mars"])).toMatchObject(wish);
});

const BASE = { system: "", metric: "accuracy", dataSet: "SQuAD 1.1", split: "test", unit: "", value: 90 };

test.each([
  [{ metric: "Acc.", dataSet: "the SQuAD v1.1 dataset", split: "test set" }, []],
  [{ dataSet: "SQuAD 2.0" }, ["dataSet"]],
  [{ dataSet: "" }, ["dataSet"]],
  [{ split: "dev" }, ["split"]],
  [{ split: "" }, ["split"]],
  [{ unit: "ms" }, ["unit"]],
  [{ value: 0.91 }, ["unit"]],
])("a number with %j is charted only if nothing differs", (change, differs) => {
  const papers = [BASE, { ...BASE, ...change }].map((measure, at) => ({ paperId: `p${at}`, measures: [measure] }));
  expect(warningsOf(papers).map((warning) => warning.differs)).toEqual(differs);
  expect(comparableSets(papers)).toHaveLength(differs.length === 0 ? 1 : 0);
});

test("200 papers are related in stages, and no prompt outgrows a small context", async () => {
  const sizes = [];
  const model = {
    contextTokens: async () => 4096,
    async ask(call) {
      sizes.push(estimatePromptTokens(call.messages) + call.maxOutputTokens);
      return comparingReply(call);
    },
  };
  const papers = Array.from({ length: 200 }, (_, at) => {
    const text = `Pruning ${at === 150 ? "does not improve" : "improves"} the accuracy of the networks that were tried.`;
    const claims = [{ text, standing: "cited", citations: [{ paperId: `p${at}`, quote: text }] }];
    return { paperId: `p${at}`, title: `Paper ${at}`, cells: [{ claims }], measures: [], openToModel: true };
  });
  const env = { model, log: pino({ level: "silent" }), requestId: "r" };
  const findings = await findFindings(env, papers, { dimensions: dimensionsFor(["results"], "en"), language: "en" });
  expect(sizes.length).toBeGreaterThan(2);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(4096);
  expect(findings.agreements.map(({ claims }) => claims.length)).toEqual([199]);
  expect(findings.contradictions[0].claims).toContain(papers[150].cells[0].claims[0]);
});

test("bars are in proportion, and Chinese labels are glyphs and not boxes", async () => {
  const draw = (label) =>
    drawBarChart({ title: "", note: "", bars: [80, 20].map((value) => ({ label, detail: "", value, text: "" })) });
  const png = await draw("模型");
  expect(Buffer.compare(png, await draw("数据"))).not.toBe(0);
  const image = await loadImage(png);
  const context = createCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const blueIn = (y) =>
    context.getImageData(0, y, image.width, 1).data.filter((v, at) => at % 4 === 2 && v === 0xb0).length;
  const [long, short] = [blueIn(110), blueIn(174)];
  expect(long / short).toBeCloseTo(4, 1);
});
