import { count, type Phrase } from "./phrase.ts";

const phrase = (en: string, zh: string): Phrase => ({ en, zh });

export const indexWords = {
  columns: [
    phrase("No.", "序号"),
    phrase("Title", "标题"),
    phrase("Year", "年份"),
    phrase("Topic", "主题"),
    phrase("Keywords", "关键词"),
    phrase("Relevance", "相关度"),
    phrase("Verdict", "结论"),
    phrase("Quote", "引文"),
    phrase("Page", "页码"),
    phrase("Printed page", "印刷页码"),
    phrase("Model's reason", "模型的理由"),
    phrase("Decided by", "判定者"),
    phrase("Model's verdict", "模型的结论"),
    phrase("Direction", "方向"),
    phrase("Authors", "作者"),
    phrase("Year from", "年份来源"),
    phrase("File", "文件"),
    phrase("Paper id", "论文编号"),
    phrase("Note", "备注"),
  ],
  verdicts: {
    include: phrase("include", "纳入"),
    exclude: phrase("exclude", "排除"),
    unsure: phrase("unsure", "待定"),
  },
  deciders: { people: phrase("people", "人工"), model: phrase("model", "模型") },
  datedBy: {
    record: phrase("record", "题录"),
    page: phrase("page", "页面"),
    file: phrase("file name", "文件名"),
    references: phrase("latest reference (a guess)", "最新的参考文献（推测）"),
  },
  other: phrase("Other", "其他"),
  notYet: phrase("Not read yet.", "尚未阅读。"),
  noText: phrase("It has neither a PDF nor an abstract.", "既没有 PDF，也没有摘要。"),
  byWords: phrase(
    "No model read it: keywords, relevance and quote come from matching words.",
    "未经模型阅读：关键词、相关度和引文来自词语匹配。",
  ),
  ocr: phrase("The quote was read by OCR.", "引文由 OCR 识别。"),
};

interface Method {
  articles: number;
  byModel: number;
  byPeople: number;
  included: number;
  excluded: number;
  open: number;
}

export const reportWords = {
  title: (criteria: string): Phrase => phrase(`Through the years: ${criteria}`, `发展脉络：${criteria}`),
  overview: phrase("Overview", "概览"),
  scope: (included: number, articles: number, span: string | undefined, directions: number): Phrase =>
    phrase(
      `This report covers ${included} of ${count(articles, "article")}${span ? `, dated ${span}` : ""}, in ${count(directions, "direction")}.`,
      `本报告涵盖 ${articles} 篇文章中的 ${included} 篇${span ? `（${span} 年）` : ""}，分为 ${directions} 个方向。`,
    ),
  period: (span: string | undefined): Phrase =>
    span ? phrase(`${span}:`, `${span} 年：`) : phrase("Undated:", "年份不详："),
  chart: phrase("Included articles by direction and year", "各方向纳入文章的年份分布"),
  chartNote: (years: number, undated: number): Phrase =>
    phrase(
      `Each circle is ${years > 1 ? `${years} years` : "a year"}; the larger it is, the more articles.${undated > 0 ? ` Not shown: ${count(undated, "undated article")}.` : ""}`,
      `每个圆代表 ${years} 年，圆越大，文章越多。${undated > 0 ? `另有 ${undated} 篇年份不详，未画出。` : ""}`,
    ),
  articles: (articles: number, span: string | undefined): Phrase =>
    phrase(`${count(articles, "article")}${span ? `, ${span}` : ""}`, `${articles} 篇${span ? `，${span} 年` : ""}`),
  directions: phrase("The directions", "各方向"),
  columns: [phrase("Direction", "方向"), phrase("Articles", "篇数"), phrase("Years", "年份")],
  howMade: phrase("How this report was made", "本报告的生成方式"),
  criteria: (criteria: string): Phrase => phrase(`The criteria were: “${criteria}”.`, `筛选标准：“${criteria}”。`),
  method: ({ articles, byModel, byPeople, included, excluded, open }: Method): Phrase =>
    phrase(
      `Of ${count(articles, "article")}, ${included} met them and ${excluded} did not${open > 0 ? `; ${open} ${open === 1 ? "is" : "are"} undecided and left out` : ""}. People judged ${byPeople || "none"}${byModel > 0 ? `, and a language model judged ${byModel} from their opening, conclusions and best-matching passages` : ""}.`,
      `${articles} 篇文章中，${included} 篇符合，${excluded} 篇不符合${open > 0 ? `，另有 ${open} 篇未定，未写入报告` : ""}。人工判定 ${byPeople} 篇${byModel > 0 ? `，语言模型根据开头、结论和最相关的段落判定 ${byModel} 篇` : ""}。`,
    ),
  guessedYears: (guessed: number): Phrase =>
    phrase(
      `For ${count(guessed, "article")} no year was found, so the latest year in the reference list stands in for it.`,
      `有 ${guessed} 篇未找到发表年份，以其参考文献中最晚的年份代替。`,
    ),
  checked: phrase(
    "Every cited quote was found on the page that it names. That shows that the quote exists, not that it supports the sentence. Sentences in quotation marks are the articles' own.",
    "每条引文都已在所注页面上找到。这只说明引文存在，不代表它能支持该句。带引号的句子是文章原文。",
  ),
};
