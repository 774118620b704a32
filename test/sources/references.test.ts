import * as fc from "fast-check";
import { expect, test } from "vitest";
import { barePaperLinks, describeRef, findPaperRefs, parseReadRequest, refKey } from "../../src/sources/references.ts";

const A = "arxiv:1706.03762";
const B = "arxiv:1810.04805";
const T = "title:attention is all you need";

test.each([
  ...[
    "1706.03762",
    "ARXIV: 1706.03762.",
    "arXiv:1706.03762 [cs.CL]",
    "[arXiv：1706.03762]",
    "（１７０６．０３７６２）。",
    "`1706.03762`",
    '"1706.03762"',
    "1706.03762.pdf",
    "\u200B1706.03762\u00A0",
    "arxiv.org/abs/1706.03762?context=cs#x",
    "<https://arxiv.org/pdf/1706.03762.pdf>",
    "<https://arxiv.org/abs/1706.03762|arxiv.org/abs/17…>",
    "[Attention; a paper](https://arxiv.org/html/1706.03762/)",
    "(https://www.alphaxiv.org/overview/1706.03762),",
    "https://huggingface.co/papers/1706.03762！",
    "https://ar5iv.labs.arxiv.org/html/1706.03762",
    "https://doi.org/10.48550/arXiv.1706.03762",
    "10.48550/ARXIV.1706.03762",
    "please read 1706.03762",
    "1706.03762 https://arxiv.org/abs/1706.03762",
  ].map((text) => [text, [A], ""]),
  ["HTTPS://ARXIV.ORG/ABS/1706.03762V5", [`${A}v5`], ""],
  ["hep-th/9901001v2 math.CA/0611800", ["arxiv:hep-th/9901001v2", "arxiv:math/0611800"], ""],
  ["https://arxiv.org/pdf/solv-int/9901001", ["arxiv:solv-int/9901001"], ""],
  ["9999.99999", ["arxiv:9999.99999"], ""],
  ["(DOI: 10.1016/S0140-6736(20)30183-5).", ["doi:10.1016/s0140-6736(20)30183-5"], ""],
  ["https://doi.org/10.1016%2FS0140-6736%2820%2930183-5?via=x", ["doi:10.1016/s0140-6736(20)30183-5"], ""],
  [
    "10.1002/(SICI)1097-4571(199806)49:8<693::AID-ASI4>3.0.CO;2-0",
    ["doi:10.1002/(sici)1097-4571(199806)49:8<693::aid-asi4>3.0.co;2-0"],
    "",
  ],
  ["https://dl.acm.org/doi/pdf/10.1145/3448016.3452841", ["doi:10.1145/3448016.3452841"], ""],
  ["https://www.biorxiv.org/content/10.1101/2020.03.22.002386v3.full", ["doi:10.1101/2020.03.22.002386"], ""],
  [
    "https://journals.plos.org/plosone/article?id=10.1371/journal.pone.0033693",
    ["doi:10.1371/journal.pone.0033693"],
    "",
  ],
  ["https://www.nature.com/articles/s41586-021-03819-2", ["doi:10.1038/s41586-021-03819-2"], ""],
  ["https://example.org/1706.03762.pdf?dl=1#page=2.", ["url:https://example.org/1706.03762.pdf?dl=1"], ""],
  ["https://example.org/论文.pdf用中文", ["url:https://example.org/%E8%AE%BA%E6%96%87.pdf"], "用中文"],
  ["https://arxiv.org/abs/1706.03762用中文", [A], "用中文"],
  ["https://arxiv.org/abs/1706.03762,https://arxiv.org/abs/1810.04805", [A, B], ""],
  ["1706.03762和1810.04805，200字", [A, B], "200字"],
  ["1. 1706.03762\r\n2. 1810.04805\r\nin Chinese", [A, B], "in Chinese"],
  ["1706.03762, and 1810.04805 focus on efficiency; 200 words", [A, B], "focus on efficiency; 200 words"],
  ['1706.03762 focus on "multi-head attention"', [A], 'focus on "multi-head attention"'],
  ["1706.03762 compare with 1810.04805", [A, B], "compare with arXiv:1810.04805"],
  ["1706.03762 (in Chinese)", [A], "in Chinese"],
  ["1706.03762\nWhat is the main result?", [A], "What is the main result?"],
  ["Attention is all you need, focus on efficiency", [T], "focus on efficiency"],
  ["Attention is all you need focus on efficiency", [T], "focus on efficiency"],
  ["Attention Is All You Need (in Chinese)", [T], "in Chinese"],
  ["Attention is all you need 200 words, in Chinese", [T], "200 words, in Chinese"],
  ["Attention is all you need用中文", [T], "用中文"],
  ["《Attention is all you need》和“Deep; wide” 用中文", [T, "title:deep; wide"], "用中文"],
  ["Attention is all you need; 1810.04805\nDeep residual learning", [T, B, "title:deep residual learning"], ""],
  ["Attention is all you need and 1810.04805", [T, B], ""],
  ["Attention is all you need, 1810.04805", [T, B], ""],
  ["in Chinese", [], "in Chinese"],
  ["focus on how the model was trained", [], "focus on how the model was trained"],
  ["  ", [], ""],
])("reads %j", (text, keys, instruction) => {
  const request = parseReadRequest(text);
  expect([request.refs.map(refKey), request.instruction]).toEqual([keys, instruction]);
});

test.each([
  "Named Entity Recognition in Chinese",
  "A picture is worth 1000 words",
  "An Image is Worth 16x16 Words: Transformers for Image Recognition at Scale",
  "Learning to focus on what matters",
  "Look Closer, Focus on Details",
  "Focus on Local Details",
  "Explain Yourself! Leveraging Language Models for Commonsense Reasoning",
  "Show, Attend and Tell",
  "Show, attend and explain",
  '"Why Should I Trust You?": Explaining the Predictions of Any Classifier',
  'The "something something" video database',
  "Don't Stop Pretraining",
  "中文分词十年回顾",
])("keeps the title %j whole", (title) => {
  expect(parseReadRequest(title)).toEqual({ refs: [{ kind: "title", title }], instruction: "" });
});

test("a message is bare only when it holds nothing but papers", () => {
  const bare = (text) => barePaperLinks(text).map(refKey);
  expect(bare("- <https://arxiv.org/abs/1706.03762>,\n- 1810.04805")).toEqual([A, B]);
  expect(bare("https://example.org/a.PDF")).toEqual(["url:https://example.org/a.PDF"]);
  for (const text of [
    "see 1706.03762",
    "https://example.org/blog 1706.03762",
    "1234.5678",
    "https://arxiv.org/list/cs",
    "",
  ]) {
    expect(bare(text)).toEqual([]);
  }
});

test("finds papers in a sentence, but not other numbers and links", () => {
  const text = "Is 1706.03762 (or doi:10.1000/x_1) worth $2024.5000? See https://example.org, v1.1810.04805.";
  expect(findPaperRefs(text).map(describeRef)).toEqual(["arXiv:1706.03762", "doi:10.1000/x_1"]);
});

test("an id is found whatever stands around it, and no text throws", async () => {
  const noise = fc.array(fc.oneof(fc.string(), fc.constantFrom('"', "“", ";", "\n", "\uE000", "%", "10.1/", "用")));
  const property = fc.property(noise, noise, (before, after) => {
    const { refs } = parseReadRequest(`${before.join("")} arXiv:1706.03762 ${after.join("")}`);
    expect(refs.map(refKey)).toContain(A);
  });
  await fc.assert(property, { seed: 2, numRuns: 500 });
});
