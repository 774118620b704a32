import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CarrelError } from "../../../src/errors.ts";
import { evaluate } from "../../../src/workflows/agent/arithmetic.ts";
import { asksSeveral, triage } from "../../../src/workflows/agent/rules.ts";
import { tools } from "../../../src/workflows/agent/tools.ts";

const route = (message, given = {}) => triage(tools, { message, hasFocus: true, hasModel: true, ...given });

test.each([
  "what is the time complexity?",
  "what is 3D-GAN?",
  "summarise the results",
  "explain the loss in simple terms",
  "how do they find related papers?",
  "are there other papers that try this?",
  "what does section 3 say about dropout?",
  "show me how they calculate the loss",
  "give me the main results and explain why they matter",
  "what are the results and what is the baseline?",
  "find the learning rate",
  "Does it cite recent papers on pruning?",
  "它是怎么计算损失的？",
  "总结一下实验结果",
  "第3节讲了什么？",
])("%s goes straight to the paper", (message) => {
  expect(route(message)).toEqual({ by: "question" });
  expect(route(message, { hasModel: false })).toEqual({ by: "question" });
});

test.each([
  ["Please find preprints on detection and tracking", [{ words: "detection and tracking", newest: false }]],
  ["search arXiv for RAG, then read the second one", [{ words: "RAG" }, { paper: "2" }]],
  ["搜索关于 NeRF 的最新论文并读第二篇", [{ words: "NeRF", newest: true }, { paper: "2" }]],
  ["write a 30-word note", [{ instruction: "30 words" }]],
  ["note that Table 2 is odd, and read it again.", [{ text: "Table 2 is odd, and read it again." }]],
  ["显示第 2.1 节", [{ section: "2.1" }]],
])("%s is planned by rules", (message, args) => {
  expect(route(message).calls.map((call) => call.args)).toMatchObject(args);
});

test("a clause that no rule knows goes to the model, or is said to be left out", () => {
  const message = "find papers on pruning and compare them";
  expect(route(message)).toEqual({ by: "model" });
  expect(route(message, { hasModel: false })).toMatchObject({ by: "rules", skipped: ["compare them"] });
});

test.each([
  ["read 1706.03762 and save a 50-word note", true],
  ["read The Bitter Lesson, then show its outline", true],
  ["read 1706.03762 and 1810.04805", false],
  ["read 1706.03762 and summarise it", false],
  ["read 1706.03762 and tell me which optimizer it uses", false],
  ["library note slow, and read it again", false],
])("%s is more than one command: %s", (message, expected) => {
  expect(asksSeveral(tools, message)).toBe(expected);
});

test("the calculator follows precedence, and takes nothing but arithmetic", async () => {
  const sums = { "-2^2": -4, "2^3^2": 512, "2**-1": 0.5, "0.1+0.2": 0.3, "15% * 1,200": 180, "8/2/2-1-1": 0 };
  for (const [expression, value] of Object.entries(sums)) expect(evaluate(expression)).toBe(value);
  expect(evaluate("sqrt(1.6e3) × log2(8)")).toBe(120);
  for (const bad of ["1/0", "(1", "1 2", "1,5+1", "constructor(1)", "9^9^9", ""])
    expect(() => evaluate(bad)).toThrow(CarrelError);
  const pieces = fc.array(fc.constantFrom(..."12.,()+-*/^% e", "sqrt", "this", "读", " and read "));
  await fc.assert(
    fc.asyncProperty(pieces, async (parts) => {
      const text = parts.join("");
      expect(route(text).by).toBeDefined();
      const value = await Promise.try(() => evaluate(text)).catch((error) => error);
      expect(Number.isFinite(value) || value instanceof CarrelError).toBe(true);
    }),
    { seed: 5 },
  );
});
