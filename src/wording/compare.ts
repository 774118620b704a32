import { count, type Phrase } from "./phrase.ts";

export const dimensionNames = {
  problem: { en: "Problem", zh: "问题" },
  method: { en: "Method", zh: "方法" },
  data: { en: "Data", zh: "数据" },
  results: { en: "Results", zh: "结果" },
  cost: { en: "Cost", zh: "成本" },
  limits: { en: "Limits", zh: "局限" },
} satisfies Record<string, Phrase>;

export const gapWords = {
  not_reported: { en: "not reported", zh: "未报告" },
  not_found: { en: "not reported (no sentence found)", zh: "未报告（未找到相关句子）" },
  unverified: { en: "left out: the model's quote was not found", zh: "已略去：未找到模型给出的引文" },
} satisfies Record<string, Phrase>;

export const comparisonWords = {
  title: (papers: number): Phrase => ({ en: `Comparison of ${count(papers, "paper")}`, zh: `${papers} 篇论文的对比` }),
  paper: { en: "Paper", zh: "论文" },
  quotes: (column: string): Phrase => ({ en: `${column}: quotes`, zh: `${column}：引文` }),
  agreements: { en: "Where they agree", zh: "一致之处" },
  contradictions: { en: "Where they contradict each other", zh: "矛盾之处" },
  noneFound: { en: "None found.", zh: "未发现。" },
  warnings: { en: "Numbers that cannot be compared", zh: "不可直接比较的数字" },
  numbers: { en: "Comparable numbers", zh: "可比较的数字" },
  notStated: { en: "not stated", zh: "未说明" },
  more: (papers: number): Phrase => ({ en: `and ${papers} more`, zh: `等另外 ${papers} 篇` }),
  differs: {
    dataSet: (metric: string): Phrase => ({
      en: `${metric} does not come from one data set: `,
      zh: `${metric} 并非来自同一数据集：`,
    }),
    split: (metric: string, dataSet: string): Phrase => ({
      en: `${metric} on ${dataSet} does not come from one split: `,
      zh: `${dataSet} 上的 ${metric} 并非来自同一数据划分：`,
    }),
    unit: (metric: string, dataSet: string): Phrase => ({
      en: `${metric} on ${dataSet} is not in one unit: `,
      zh: `${dataSet} 上的 ${metric} 单位不一致：`,
    }),
  },
  chartTitle: (metric: string, dataSet: string): Phrase => ({
    en: `${metric} on ${dataSet}`,
    zh: `${dataSet} 上的 ${metric}`,
  }),
  chartNote: (split: string): Phrase => ({
    en: `${split ? `Split: ${split}` : "Split not stated, so it may differ"}. Each number is the paper's own.`,
    zh: `${split ? `数据划分：${split}` : "未说明数据划分，可能不一致"}。数字均由各论文自行报告。`,
  }),
  chartCut: (shown: number, all: number): Phrase => ({
    en: ` The ${shown} largest of ${all}.`,
    zh: `共 ${all} 项，仅显示最大的 ${shown} 项。`,
  }),
  inFiles: (papers: number): Phrase => ({
    en: `${count(papers, "more paper")} in the files.`,
    zh: `另有 ${papers} 篇见附件。`,
  }),
  checked: {
    en: "Each cell's quote was found on the page that it names; the files have the quotes. Agreements and contradictions are the model's reading of the cells. “Not reported” means not in the passages that were retrieved.",
    zh: "每格的引文均已在所注页码找到，引文见附件。一致与矛盾之处是模型对各格内容的解读。“未报告”指检索到的段落中没有。",
  },
  extracts: {
    en: "These are extracts: each paper's own sentences. Their numbers may come from different data sets, splits or units. A language model would add short cells, agreements, contradictions and charts.",
    zh: "以上为摘录，即各论文的原句。其中的数字可能来自不同的数据集、数据划分或单位。配置语言模型后，可得到简明的表格、一致与矛盾之处以及图表。",
  },
  setback: (names: string): Phrase => ({
    en: `The model's reply could not be used for ${names}, so those cells are extracts.`,
    zh: `模型对 ${names} 的回复无法使用，相应各格为原文摘录。`,
  }),
  partly: {
    en: "Agreements and contradictions were sought in only some of the cells.",
    zh: "仅在部分内容中查找了一致与矛盾之处。",
  },
};
