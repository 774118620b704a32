import { z } from "zod";
import { paragraph } from "../../../chat/cards.ts";
import { evaluate } from "../arithmetic.ts";
import { defineTool } from "../tool.ts";

const ASKING =
  /^(?:calculate|compute|work out|what(?:'s| is)|how much is|计算|算一?下|算算|算)|(?:等于|是)(?:多少|几)$|=$/gi;
const IN_WORDS: [RegExp, string][] = [
  [/\bplus\b|加上?/gi, "+"],
  [/\bminus\b|减去?/gi, "-"],
  [/\btimes\b|\bmultiplied by\b|乘以?|(?<=%\s*)of\b|(?<=[\d\s])x(?=[\d\s])/gi, "*"],
  [/\bdivided by\b|除以/gi, "/"],
  [/\bto the power of\b/gi, "^"],
  [/的\s*(\d+)\s*次方/g, "^$1"],
  [/（/g, "("],
  [/）/g, ")"],
];
const ONLY_ARITHMETIC = /^(?:[\d\s.,()%+*/^×÷−e-]|sqrt|abs|exp|ln|log|round|pi)+$/i;
const HAS_OPERATION = /[\d)%]\s*[-+*/^×÷−]\s*[-\w(.]|[a-z]\d*\(/i;

export const calculate = defineTool({
  name: "calculate",
  description: "Works out arithmetic: + - * / ^ %, brackets, sqrt, abs, exp, ln, log, log2, round, pi.",
  schema: z.object({ expression: z.string().trim().min(1).max(300).describe("Such as (3.5 - 2) / 2 * 100") }),
  rule(clause) {
    const expression = IN_WORDS.reduce((text, [words, sign]) => text.replace(words, sign), clause.replace(ASKING, ""));
    return ONLY_ARITHMETIC.test(expression) && HAS_OPERATION.test(expression) ? { expression } : undefined;
  },
  async run(_use, { expression }) {
    const value = evaluate(expression);
    return { card: { blocks: [paragraph(`${expression} = ${value}`)], result: { expression, value } } };
  },
});
