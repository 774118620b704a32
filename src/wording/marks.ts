import type { Phrase } from "./phrase.ts";

export const statusNames = {
  "to-read": { en: "to read", zh: "待读" },
  reading: { en: "reading", zh: "在读" },
  done: { en: "done", zh: "已读完" },
};

export const markWords = {
  noteLength: (most: number): Phrase => ({
    en: `A note needs some text, and at most ${most.toLocaleString("en-US")} characters. Split a longer one in two.`,
    zh: `笔记不能为空，且最多 ${most} 个字符。较长的笔记请分成几条。`,
  }),
  tagLimits: (longest: number, most: number): Phrase => ({
    en: `A tag has 1 to ${longest} characters, and a paper at most ${most} tags.`,
    zh: `每个标签 1 至 ${longest} 个字符，每篇论文最多 ${most} 个标签。`,
  }),
};
