import type { ErrorKind } from "../workflows/ask/feedback.ts";
import type { Support } from "../workflows/grounding/support.ts";
import { count, type Phrase } from "./phrase.ts";

export const errorKindNames: Record<ErrorKind, Phrase> = {
  wrong: { en: "Wrong fact", zh: "事实有误" },
  unsupported: { en: "Quote doesn't fit", zh: "引文不符" },
  incomplete: { en: "Missed something", zh: "有遗漏" },
  wrong_paper: { en: "Wrong paper", zh: "论文不对" },
  unclear: { en: "Long or unclear", zh: "冗长或不清楚" },
};

export const feedbackWords = {
  thanks: { en: "Thanks, noted.", zh: "谢谢，已记录。" },
  whatWasWrong: { en: "What was wrong with that answer?", zh: "这个回答哪里有问题？" },
  explain: { en: "Say why", zh: "说明原因" },
  redo: { en: "Redo", zh: "重新回答" },
  noted: (kind: Phrase): Phrase => ({
    en: `Noted: ${kind.en.toLowerCase()}. Press Redo for another answer.`,
    zh: `已记录：${kind.zh}。点“重新回答”可得到新的回答。`,
  }),
  goAhead: { en: "Reply with what was wrong, and I'll answer again.", zh: "请回复哪里不对，我会重新回答。" },
  gone: {
    en: "I no longer have that answer: it was cleared, or its paper was removed. Ask the question again.",
    zh: "那条回答已不存在：对话已清除，或论文已移除。请重新提问。",
  },
  noOtherPaper: (ask: string): Phrase => ({
    en: `No other paper here fits. Name the one you mean: \`${ask} --paper "title" question\`.`,
    zh: `这里没有其他符合的论文。请直接指定：\`${ask} --paper "标题" 问题\`。`,
  }),
  none: {
    en: "No answer has been rated here yet. Use 👍 or 👎 under one.",
    zh: "这里还没有人评价过回答。可以在回答下点 👍 或 👎。",
  },
  exported: (up: number, down: number): Phrase => ({
    en: `${count(up + down, "evaluation case")} from ratings here: ${up} 👍, ${down} 👎.`,
    zh: `根据这里的评价导出 ${up + down} 条评测用例：${up} 个 👍，${down} 个 👎。`,
  }),
};

export const supportNames: Record<Support, Phrase> = {
  supported: { en: "Supported:", zh: "有依据：" },
  contradicted: { en: "Contradicted:", zh: "与引文矛盾：" },
  not_enough: { en: "Not shown by its quote:", zh: "引文不足以说明：" },
  unchecked: { en: "No verdict:", zh: "未能判断：" },
};

export const supportWords = {
  button: { en: "Verify", zh: "核实" },
  tally: (supported: number, all: number): Phrase => ({
    en: `The model finds ${supported} of ${count(all, "claim")} supported by the quoted text.`,
    zh: `模型认为 ${all} 条论述中有 ${supported} 条得到了引文的支持。`,
  }),
  caveat: { en: "This is a model's judgement, and it can be wrong.", zh: "这是模型的判断，可能有误。" },
  nothingYet: {
    en: "There is no answer or note to verify here. Ask for it in the thread that has one.",
    zh: "这里没有可核实的回答或笔记。请在有回答或笔记的讨论串里使用。",
  },
  noClaims: {
    en: "That has no claims by a model to verify. Extracts are the paper's own words.",
    zh: "其中没有模型写的论述可供核实。摘录本身就是论文原文。",
  },
  needsModel: {
    en: "Verifying needs a model. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.",
    zh: "核实需要模型。请设置 OPENAI_API_KEY，或用 OPENAI_BASE_URL 指向自己的服务器。",
  },
  withheld: {
    en: "Verifying needs the model, and this file's sender has not cleared it for that.",
    zh: "核实需要模型，但发送者尚未同意把此文件交给模型。",
  },
};
