import * as fc from "fast-check";
import { expect, test } from "vitest";
import { check, paper } from "./paper.ts";

const QUOTE = "these are the words we quote";
const verdict = (stated, claimed, options) => {
  const source = paper([`${QUOTE}: ${stated}.`, "Elsewhere: GPT-3, ResNet-101 and 77 heads."]);
  return check(source, QUOTE, `It has ${claimed}.`, options).fault ?? "ok";
};

test.each([
  ["175 billion", "175B"],
  ["175B", "1750亿"],
  ["一千七百五十亿", "175 billion"],
  ["3.5万", "35,000"],
  ["10^{-4}", "1e-4"],
  ["10^{−4}", "0.0001"],
  ["1e-4", "10⁻⁴"],
  ["3×10^{8}", "300 million"],
  ["3 x 10^{8}", "3e8"],
  ["1,000", "1000"],
  ["100K steps", "100,000 steps"],
  ["0.50", ".5"],
  ["15 percent", "15%"],
  ["百分之十五", "15%"],
  ["0.15", "15%"],
  ["an accuracy of 84.6", "84.6%"],
  ["twenty-four layers", "24 layers"],
  ["6 layers", "six layers"],
  ["two hundred and five thousand", "205k"],
  ["3–5 days", "3 to 5 days"],
  ["7 to 70 billion", "7B"],
  ["5-10%", "5%"],
  ["−0.5", "-0.5"],
  ["28.4/41.0", "41.0"],
  ["28.4/41.8", "41.8"],
  ["ResNet-50", "ResNet50"],
  ["our model", "GPT-3"],
  ["Llama 2", "Llama-2"],
  ["Llama-2-7B", "7 billion weights"],
  ["top-5 error", "top 5 error"],
  ["Table 2", "表2"],
  ["no number", "Section 4.1"],
  ["many ideas", "two ideas"],
  ["F_{1} of 9", "F1 of 9"],
  ["d_{model} = 512", "512 dimensions"],
  ["O(n^{2})", "O(n²)"],
  ["8 GPUs", "一个模型，8 个 GPU"],
])("%s gives %s", (stated, claimed) => expect(verdict(stated, claimed)).toBe("ok"));

test.each([
  ["175 billion", "175M"],
  ["175 billion", "175亿"],
  ["175B", "175"],
  ["10^{6}", "106"],
  ["106", "10⁶"],
  ["10^{6}", "10"],
  ["10^{-4}", "1e4"],
  ["28.4", "28"],
  ["28.4", "24.8"],
  ["-0.5", "0.5"],
  ["0.5", "−0.5"],
  ["3-5", "-5"],
  ["15%", "5%"],
  ["5 layers", "5%"],
  ["1,000", "100"],
  ["6 layers", "eight layers"],
  ["12 layers", "twenty layers"],
  ["12层", "二十层"],
  ["ResNet-50", "ResNet-101"],
  ["GPT-3", "GPT-4"],
  ["GPT-3.5", "GPT-3"],
  ["GPT-3", "3 layers"],
  ["Llama-2-7B", "Llama-2-70B"],
  ["Table 2 and 3 runs", "Table 3"],
  ["Table 2", "2 layers"],
  ["as shown [12]", "12 layers"],
  ["no number", "77 heads"],
  ["O(n^{2})", "O(n³)"],
  ["v 3.1.4", "3.1.5"],
])("%s does not give %s", (stated, claimed) => expect(verdict(stated, claimed)).toBe("figure_not_found"));

test("the calculator's results count, rounded or not", () => {
  expect(verdict("3 and 7", "42.9%", { computed: [3 / 7] })).toBe("ok");
  expect(verdict("3 and 7", "42.7%", { computed: [3 / 7] })).toBe("figure_not_found");
  expect(verdict("3 and 7", "42.9%")).toBe("figure_not_found");
});

test("any two spellings agree exactly when their values do", async () => {
  const spelling = fc.constantFrom(
    (n) => `${n}M`,
    (n) => `${n} million`,
    (n) => `${n * 100}万`,
    (n) => `${n}e6`,
    (n) => `${n}×10^{6}`,
    (n) => `${n / 1000}B`,
    (n) => (n * 1e6).toLocaleString("en-US"),
  );
  const property = fc.property(fc.integer({ min: 1, max: 9999 }), spelling, spelling, (n, one, other) => {
    expect(verdict(one(n), other(n))).toBe("ok");
    for (const wrong of [n + 1, n * 10, -n]) expect(verdict(one(n), other(wrong))).toBe("figure_not_found");
  });
  await fc.assert(property, { seed: 2, numRuns: 200 });
});
