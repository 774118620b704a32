import { expect, test } from "vitest";
import { isPleasantry, languageOf } from "../../src/chat/language.ts";

test.each([
  ["What does 知识图谱 mean here?", "en"],
  ["BERT 的 loss 是什么", "zh"],
  ["Attention Is All You Need 这篇讲了什么", "zh"],
  ["Attention Is All You Need", undefined],
  ["1706.03762", undefined],
  ["この論文の結果は何ですか", undefined],
  ["explain table 2", "en"],
])("%s is asked in %s", (text, language) => expect(languageOf(text)).toBe(language));

test.each([
  ["Thanks a lot! :pray:", true],
  ["👍", true],
  ["好的，谢谢", true],
  ["ok, and table 2?", false],
])("%s is a pleasantry: %s", (text, expected) => expect(isPleasantry(text)).toBe(expected));
