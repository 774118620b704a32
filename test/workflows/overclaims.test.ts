import { expect, test } from "vitest";
import { temper } from "../../src/workflows/grounding/overclaims.ts";

test.each([
  ["This proves that sparsity helps.", "This indicates that sparsity helps."],
  ["The router completely solves the load problem.", "The router addresses the load problem."],
  ["Undoubtedly, the cache is faster.", "The cache is faster."],
  ["The results conclusively proved the hypothesis.", "The results indicated the hypothesis."],
  ["Dropout proved effective on both tasks.", "Dropout appeared effective on both tasks."],
  ["It has been proven to be faster.", "It has been reported to be faster."],
  ["A groundbreaking loss fully eliminates drift.", "A new loss reduces drift."],
  ["实验证明该方法彻底解决了过拟合问题。", "实验表明该方法缓解了过拟合问题。"],
  ['It proves little, though they write "this proves it".', 'It indicates little, though they write "this proves it".'],
])("%s", (text, tempered) => expect(temper(text)).toBe(tempered));

test.each([
  "The method does not completely solve the problem.",
  "This does not prove that it is faster.",
  "They prove a lower bound on the regret.",
  "It improves the approved provenance model, a fully connected proof of concept.",
  "It is open whether pruning completely solves this.",
  "该方法未能完全解决这个问题。",
  "作者证明了定理 2。",
])("stays: %s", (text) => expect(temper(text)).toBe(text));
