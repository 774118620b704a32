import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readFilters, readLibraryQuery } from "../../src/library/query-rules.ts";

// A Wednesday.
const now = new Date(2026, 2, 18, 15);
const day = (text) => new Date(`${text}T00:00`);
const during = (from, to) => ({ period: { ...(from && { from: day(from) }), ...(to && { to: day(to) }) } });
const february = during("2026-02-01", "2026-03-01");
const lastWeek = during("2026-03-09", "2026-03-16");
const mine = { whose: "mine" };
const lab = { whose: "lab" };

test.each([
  ["what did I read last month on detection?", { ...mine, ...february, topic: "detection" }],
  ["What did I read on object detection last week", { ...mine, ...lastWeek, topic: "object detection" }],
  ["what has the lab read on LoRA?", { ...lab, topic: "LoRA" }],
  ["Has anyone read about diffusion models?", { ...lab, topic: "diffusion models" }],
  ["who has read the LoRA paper?", { ...lab, topic: "LoRA" }],
  ["Which LoRA papers have I read?", { ...mine, topic: "LoRA" }],
  [
    "which papers on pruning did we read in December?",
    { ...lab, topic: "pruning", ...during("2025-12-01", "2026-01-01") },
  ],
  ["which papers by Kaiming He have I read?", { ...mine, author: "Kaiming He" }],
  ["do I have any papers by Hinton on distillation?", { ...mine, author: "Hinton", topic: "distillation" }],
  ["show my starred papers", { ...mine, starred: true }],
  ["list papers tagged thesis", { tag: "thesis" }],
  ["what's on my reading list?", { ...mine, status: "to-read" }],
  ["what haven't I read?", { ...mine, status: "to-read" }],
  ["what am I reading?", { ...mine, status: "reading" }],
  ["how many papers did I finish this year?", { ...mine, status: "done", ...during("2026-01-01", "2027-01-01") }],
  ["what have I read in the last 3 days", { ...mine, ...during("2026-03-15") }],
  ["what have I read since 2 March?", { ...mine, ...during("2026-03-02") }],
  ["what did I read before 2026-02", { ...mine, ...during(undefined, "2026-02-01") }],
  ["what did I read on Monday?", { ...mine, ...during("2026-03-16", "2026-03-17") }],
  ["show my papers from 2017", { ...mine, year: 2017 }],
  ["list the last 5 papers I read", { ...mine, latest: 5 }],
  ["what is in my library?", mine],
  ["我上个月读了哪些关于目标检测的论文？", { ...mine, ...february, topic: "目标检测" }],
  ["实验室读过哪些 LoRA 相关的论文", { ...lab, topic: "LoRA" }],
  ["我上周看了什么", { ...mine, ...lastWeek }],
  ["我读过哪些何恺明写的论文", { ...mine, author: "何恺明" }],
  ["列出我收藏的论文", { ...mine, starred: true }],
  ["有哪些标签为综述的论文", { tag: "综述" }],
  ["我还有哪些待读的论文", { ...mine, status: "to-read" }],
  ["最近三天我们读了多少篇论文", { ...lab, ...during("2026-03-15") }],
  ["我去年12月读过什么", { ...mine, ...during("2025-12-01", "2026-01-01") }],
])("%s", (text, query) => {
  expect(readLibraryQuery(text, now)).toEqual(query);
});

test.each([
  "what temperature did that BERT distillation paper train with?",
  "what dataset did the paper I read last week use?",
  "what was the paper I read last week about?",
  "what do my papers on LoRA say about rank?",
  "which of my papers use dropout?",
  "find the newest papers on object detection, read one and save a 50-word note",
  "list papers on object detection",
  "what should I read on LoRA?",
  "which papers does it cite?",
  "who read this?",
  "what did they do last year?",
  "我上周读的那篇论文用了什么数据集？",
  "我读过的论文里学习率是多少",
  "找一下关于目标检测的最新论文",
  "这篇论文讲了什么",
  "",
])("is no question about the library: %s", (text) => {
  expect(readLibraryQuery(text, now)).toBeUndefined();
});

test("a command's filters need no question around them", () => {
  expect(readFilters("starred last month by Hinton", now)).toEqual({ starred: true, ...february, author: "Hinton" });
  expect(readFilters("lab on LoRA", now)).toEqual({ ...lab, topic: "LoRA" });
  expect(readFilters("done #thesis", now)).toEqual({ status: "done", tag: "thesis" });
  expect(readFilters("", now)).toEqual({});
});

test("any mix of its words gives valid dates or none", async () => {
  const words =
    "what I read in since last past may 31 99 2026-13 2026-02-30 days ago by on # 我 读了 十二 月 年 前 ( $".split(" ");
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 9 }), (picked) => {
      const dates = Object.values(readFilters(picked.join(" "), now).period ?? {}).filter(Boolean);
      expect(dates.filter((date) => Number.isNaN(date.getTime()))).toEqual([]);
    }),
    { seed: 5, numRuns: 500 },
  );
});
