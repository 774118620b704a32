import type { Setback } from "../workflows/grounding/model-calls.ts";
import type { NotePart } from "../workflows/note/note.ts";
import { count, type Phrase } from "./phrase.ts";

export const partNames: Record<NotePart, Phrase> = {
  problem: { en: "Problem", zh: "问题" },
  method: { en: "Method", zh: "方法" },
  formulas: { en: "Key formulas", zh: "关键公式" },
  experiments: { en: "Experiments", zh: "实验" },
  results: { en: "Results", zh: "结果" },
  limitations: { en: "Limitations", zh: "局限" },
  insight: { en: "Key insight", zh: "核心洞见" },
  questions: { en: "Questions worth asking", zh: "值得追问的问题" },
};

export const citationWords = {
  page: (page: number): Phrase => ({ en: `p. ${page}`, zh: `第 ${page} 页` }),
  printed: (label: string): Phrase => ({ en: `printed ${label}`, zh: `印刷页码 ${label}` }),
  abstract: { en: "abstract", zh: "摘要" },
  supplement: { en: "supplement", zh: "补充材料" },
  ocr: { en: "read by OCR", zh: "OCR 识别" },
  table: { en: "table", zh: "表格" },
  opinion: { en: "model's opinion", zh: "模型观点" },
  unverified: { en: "unverified", zh: "未经核实" },
  checked: {
    en: "Each quote was found on the page named. Whether it supports the claim is for you to judge.",
    zh: "每条引文都已在所注页面找到；它是否支持相应论述，请自行判断。",
  },
};

const SETBACKS: Record<Setback, Phrase> = {
  malformed: { en: "The model's reply was not in the form asked for", zh: "模型的回复格式有误" },
  refused: { en: "The model refused", zh: "模型拒绝了请求" },
  cut_off: { en: "The model's reply was cut off", zh: "模型的回复被截断" },
  ungrounded: {
    en: "Nothing the model wrote passed the check against the paper",
    zh: "模型所写内容均未通过与原文的核对",
  },
};

/** "page 3", or "pages 3–5, 9". */
const pages = (list: string): string => `${/\D/.test(list) ? "pages" : "page"} ${list}`;

export const noteWords = {
  noText: {
    en: "This file has no readable text, so there is nothing to cite. Send a copy whose text can be selected.",
    zh: "此文件没有可读取的文字，无从引用。请发送可以选中文字的版本。",
  },
  extracts: {
    en: "Extracts: the paper's own sentences, chosen without a model.",
    zh: "摘录：均为论文原句，未经语言模型挑选或改写。",
  },
  translatedExtracts: {
    en: "Extracts: the paper's own sentences, with a model's translation.",
    zh: "摘录：论文原句及模型的译文。",
  },
  setback: (setback: Setback): Phrase => ({
    en: `${SETBACKS[setback].en}, so its text is not shown. Press Redo to try again.`,
    zh: `${SETBACKS[setback].zh}，因此未采用其内容。可点“重写”再试。`,
  }),
  abstractOnly: {
    en: "From the abstract only: the full text was not read.",
    zh: "仅依据摘要：未读取全文。",
  },
  transcription: {
    en: "Formulas are the model's transcription. Only the quotes beside them are checked.",
    zh: "公式由模型转写，仅其旁的引文经过核对。",
  },
  nothingOn: (parts: Phrase[]): Phrase => ({
    en: `Not in this note: ${parts.map(({ en }) => en.toLowerCase()).join(", ")}.`,
    zh: `本笔记未包含：${parts.map(({ zh }) => zh).join("、")}。`,
  }),
  writtenBy: (model: string): Phrase => ({ en: `Written by ${model}.`, zh: `由 ${model} 撰写。` }),
  dropped: (amount: number): Phrase => ({
    en: `${count(amount, "claim")} failed the check and ${amount === 1 ? "was" : "were"} left out.`,
    zh: `有 ${amount} 条论述未通过核对，已略去。`,
  }),
  untranslated: (amount: number): Phrase => ({
    en: `${count(amount, "claim")} stayed untranslated, as the translation was missing or changed a figure.`,
    zh: `有 ${amount} 条论述保留原文，因为译文缺失或改动了数字。`,
  }),
  translationNeedsModel: {
    en: "Translating needs a model. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.",
    zh: "翻译需要模型。请设置 OPENAI_API_KEY，或用 OPENAI_BASE_URL 指向自己的服务器。",
  },
  notTranslated: {
    en: "The model gave no translation that could be used. The note is unchanged: try again.",
    zh: "模型没有给出可用的译文。笔记未改动，请重试。",
  },
};

export const coverageWords = {
  supplement: { en: "Supplement:", zh: "补充材料：" },
  read: (list: string, total: number): Phrase => ({
    en: `Read ${pages(list)} of ${total}.`,
    zh: `已读第 ${list} 页（共 ${total} 页）。`,
  }),
  readInVolume: (list: string): Phrase => ({
    en: `Read ${pages(list)} of the volume.`,
    zh: `已读合订本的第 ${list} 页。`,
  }),
  skipped: (list: string): Phrase => ({
    en: `Not read, or only in part: ${pages(list)}.`,
    zh: `未读或只读了一部分：第 ${list} 页。`,
  }),
  unreadable: (list: string): Phrase => ({ en: `Unreadable: ${pages(list)}.`, zh: `无法读取：第 ${list} 页。` }),
  ocr: (list: string): Phrase => ({ en: `Read by OCR: ${pages(list)}.`, zh: `经 OCR 识别：第 ${list} 页。` }),
  noBody: (list: string): Phrase => ({
    en: `Only references or no body text: ${pages(list)}.`,
    zh: `仅有参考文献或没有正文：第 ${list} 页。`,
  }),
};

export const answerWords = {
  notSaid: { en: "The paper does not say.", zh: "论文中没有提到。" },
  notSaidByAny: { en: "These papers do not say.", zh: "这些论文中没有提到。" },
  notInAbstract: {
    en: "The abstract does not say. Drop the PDF here to ask about the full text.",
    zh: "摘要中没有提到。把 PDF 发到这里，即可就全文提问。",
  },
  byWords: {
    en: "This search matched words only. Asking in the paper's own terms and language may find more.",
    zh: "本次检索只比对了字词。用论文自身的术语和语言提问，或许能找到更多。",
  },
  bySentences: {
    en: "I looked only for a sentence that answers directly. Asking another way may find more.",
    zh: "我只查找了能直接回答的句子。换一种问法，或许能找到更多。",
  },
  byPassages: {
    en: "The model read the passages that best match the question, not all of the text.",
    zh: "模型只读了与问题最相关的段落，而非全文。",
  },
  someUnreadable: { en: "Some pages could not be read.", zh: "有些页面无法读取。" },
  setback: (setback: Setback): Phrase => ({
    en: `${SETBACKS[setback].en}, so its answer is not shown. Ask again to retry.`,
    zh: `${SETBACKS[setback].zh}，因此未采用其回答。可以再问一次。`,
  }),
};
