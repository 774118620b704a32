import { count, type Phrase } from "./phrase.ts";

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
  leftOut: (papers: number): Phrase => ({
    en: `Left out: ${count(papers, "file")} that the sender has not cleared for the model.`,
    zh: `未使用：${papers} 个发送者尚未同意交给模型的文件。`,
  }),
};
