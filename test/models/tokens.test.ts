import { expect, test } from "vitest";
import { estimateTokens } from "../../src/models/tokens.ts";

// The counts are those of OpenAI's cl100k_base tokenizer.
test.each([
  ["The encoder maps a sequence of symbols to continuous representations, which the decoder then reads.", 17],
  ["我们提出了一种新的注意力机制，在多个数据集上提高了模型的准确率。", 29],
  ["Base | 27.3 | 38.1 | 65,000 | 0.0001 | 1024", 26],
  ["α_{i} = ∑_{j} exp(q·k_{j}/√d) ≤ 10^{-4}", 27],
  ["ＴｒａｎｓＥ ２０１６", 16],
])("the estimate for %s errs high, but not wildly", (text, tokens) => {
  expect(estimateTokens(text)).toBeGreaterThanOrEqual(tokens);
  expect(estimateTokens(text)).toBeLessThan(tokens * 2);
});
