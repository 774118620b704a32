import type { PartName } from "../workflows/ask/parts.ts";
import { count, type Phrase } from "./phrase.ts";

const PARTS: Record<PartName["kind"], (number: string) => Phrase> = {
  figure: (number) => ({ en: `Figure ${number}`, zh: `图 ${number}` }),
  table: (number) => ({ en: `Table ${number}`, zh: `表 ${number}` }),
  equation: (number) => ({ en: `Equation ${number}`, zh: `公式 ${number}` }),
  section: (number) => ({ en: `Section ${number}`, zh: `第 ${number} 节` }),
  reference: (number) => ({ en: `reference ${number}`, zh: `参考文献 ${number}` }),
};

export const askWords = {
  goAhead: { en: "What would you like to know? Reply here.", zh: "想了解什么？请在这里回复。" },
  noQuestion: (ask: string): Phrase => ({
    en: `Add your question, as in \`${ask} what data did they use?\``,
    zh: `请写上你的问题，例如 \`${ask} 他们用了什么数据？\``,
  }),
  nothingToAsk: (read: string): Phrase => ({
    en: `I haven't read a paper here yet. Start with \`${read}\` and an arXiv id, DOI, link or title, or send a PDF.`,
    zh: `我在这里还没读过论文。请用 \`${read}\` 加 arXiv 编号、DOI、链接或标题，或直接发来 PDF。`,
  }),
  notInLibrary: { en: "I found nothing on that in the papers here.", zh: "在这里的论文中没有找到相关内容。" },
  noSuchPart: (names: PartName[]): Phrase => {
    const labels = names.map(({ kind, number }) => PARTS[kind](number));
    return {
      en: `I found no ${labels.map(({ en }) => en).join(" or ")} in the text.`,
      zh: `文中没有找到${labels.map(({ zh }) => zh).join("、")}。`,
    };
  },
  fromRecord: { en: "From the paper's record, not a quote.", zh: "来自论文的题录，并非引文。" },
  noneFits: {
    en: "No paper here plainly fits that; these come closest.",
    zh: "这里没有明确符合的论文，以下几篇最接近。",
  },
  whichPaper: { en: "Which paper do you mean?", zh: "你指的是哪篇论文？" },
  moreMatch: {
    en: "If it is none of these, ask again with an author or words of the title.",
    zh: "如果都不是，请加上作者或标题中的词再问一次。",
  },
  nameOne: (papers: string[]): Phrase => ({
    en: `Which paper do you mean? Name it with --paper and its id: ${papers.join("; ")}.`,
    zh: `你指的是哪篇论文？请用 --paper 加编号指定：${papers.join("；")}。`,
  }),
  noSuchPaper: (words: string, library: string): Phrase => ({
    en: `I found no paper here that fits “${words}”. Try an author or words of the title, or look in \`${library}\`.`,
    zh: `这里没有符合“${words}”的论文。请试试作者或标题中的词，或用 \`${library}\` 查看。`,
  }),
  allOfThem: { en: "All of these", zh: "以上全部" },
  searchLibrary: { en: "Search the library", zh: "在文库中查找" },
  from: { en: "From ", zh: "出自：" },
  searched: { en: "Searched ", zh: "已查找：" },
  onlyFirst: (papers: number): Phrase => ({
    en: `Only the ${papers} papers that match best were searched.`,
    zh: `只查找了最相关的 ${papers} 篇论文。`,
  }),
  ownNote: { en: "Your own note, not the paper's words:", zh: "你自己的笔记（非论文原文）：" },
  savedNote: { en: "From a note by Carrel that you saved, not a citation:", zh: "你保存的 Carrel 笔记（非引文）：" },
  leftOut: (papers: number): Phrase => ({
    en: `Left out: ${count(papers, "file")} that the sender has not cleared for the model.`,
    zh: `未使用：${papers} 个发送者尚未同意交给模型的文件。`,
  }),
};
