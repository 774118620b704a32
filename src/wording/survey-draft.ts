import { count, type Phrase } from "./phrase.ts";

interface Method {
  day: string;
  queries: string[];
  from?: string;
  until?: string;
  found: number;
  read: number;
  abstracts: number;
}

const quoted = (texts: string[]): string[] => texts.map((text) => `“${text}”`);

/** The sentences that code adds to a survey's draft. */
export const draftWords = {
  introduction: { en: "Introduction", zh: "引言" },
  openProblems: { en: "Conclusions and open problems", zh: "结论与待解决的问题" },
  otherWork: { en: "Other work", zh: "其他工作" },
  thePapers: { en: "The papers", zh: "论文概览" },
  comparison: { en: "The papers side by side", zh: "论文对比" },
  howMade: { en: "How this survey was made", zh: "本综述的方法" },
  method: ({ day, queries, from, until, found, read, abstracts }: Method): Phrase => ({
    en: `The literature was searched on ${day}${queries.length > 0 ? ` for ${quoted(queries).join(", ")}` : ""}${from ? `, from ${from}` : ""}${until ? `, up to ${until}` : ""}. Of ${count(found, "paper")} considered, ${read} ${read === 1 ? "was" : "were"} read${abstracts > 0 ? `, ${abstracts} by the abstract alone` : ""}. The search was not exhaustive. A language model drafted the text from quotes that were each found on the page cited.`,
    zh: `文献检索于 ${day}${queries.length > 0 ? `，检索词为${quoted(queries).join("、")}` : ""}${from ? `，起始日期为 ${from}` : ""}${until ? `，截止日期为 ${until}` : ""}。共考察 ${found} 篇论文，阅读 ${read} 篇${abstracts > 0 ? `，其中 ${abstracts} 篇仅有摘要` : ""}。检索并非穷尽。正文由语言模型根据引文起草，每条引文均已在所注页面中找到。`,
  }),
  retracted: (titles: string[]): Phrase => ({
    en: `Retracted, and included on request: ${quoted(titles).join("; ")}.`,
    zh: `以下论文已被撤稿，应要求纳入：${quoted(titles).join("；")}。`,
  }),
  leftOut: (titles: string[]): Phrase => ({
    en: `These fitted the question but could not be used: ${quoted(titles).join("; ")}.`,
    zh: `以下论文与问题相关，但未能纳入：${quoted(titles).join("；")}。`,
  }),
};
