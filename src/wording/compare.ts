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
    zh: `${dataSet} 上的 ${metric}`.replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, ""),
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

export const compareWords = {
  comparing: (done: number, papers: number): Phrase => ({
    en: `Comparing ${papers} papers${done > 0 ? `: ${done} done` : ""}…`,
    zh: `正在对比 ${papers} 篇论文${done > 0 ? `：已完成 ${done} 篇` : ""}…`,
  }),
  relating: { en: "Looking for agreements and contradictions…", zh: "正在查找一致与矛盾之处…" },
  inThread: { en: "The comparison and its files are in the thread.", zh: "对比结果和附件见讨论串。" },
  badOption: (name: string): Phrase => ({
    en: `I cannot use the option --${name} as given. The options are \`--tag TAG\` and \`--by COLUMN, COLUMN\`.`,
    zh: `无法使用选项 --${name}。可用的选项是 \`--tag 标签\` 和 \`--by 列名, 列名\`。`,
  }),
  notFound: (name: string, read: string): Phrase => ({
    en: `No paper here fits “${name}”. Give its arXiv id or DOI, or \`${read}\` it first. Put commas between papers.`,
    zh: `这里没有符合“${name}”的论文。请给出 arXiv 编号或 DOI，或先用 \`${read}\` 阅读。论文之间请用逗号分隔。`,
  }),
  noSuchTag: (tag: string, command: string): Phrase => ({
    en: `No paper here has the tag “${tag}”. \`${command} tags\` lists the tags.`,
    zh: `这里没有带“${tag}”标签的论文。可用 \`${command} tags\` 查看所有标签。`,
  }),
  readFirst: (read: string): Phrase => ({
    en: `Send the files with \`${read}\` first, then compare them by name.`,
    zh: `请先用 \`${read}\` 发送文件，再按名称对比。`,
  }),
  tooFew: (papers: number, command: string): Phrase => ({
    en: `A comparison needs two papers or more, and I have ${papers === 0 ? "none" : "one"}. Try \`${command} PAPER, PAPER\` or \`${command} --tag TAG\`.`,
    zh: `对比至少需要两篇论文，目前有 ${papers} 篇。请用 \`${command} 论文, 论文\` 或 \`${command} --tag 标签\`。`,
  }),
  tooMany: (papers: number, most: number): Phrase => ({
    en: `That is ${papers} papers, and a comparison takes up to ${most}. Name fewer, or use a narrower tag.`,
    zh: `共有 ${papers} 篇论文，而一次最多对比 ${most} 篇。请减少论文，或换用范围更小的标签。`,
  }),
  tooManyNames: (most: number): Phrase => ({
    en: `That list has more than ${most} names. Give fewer, or use a tag.`,
    zh: `列表超过了 ${most} 项。请减少数量，或改用标签。`,
  }),
  columnLimits: (most: number, characters: number): Phrase => ({
    en: `A comparison takes up to ${most} columns, each named in up to ${characters} characters.`,
    zh: `一次对比最多 ${most} 列，每个列名不超过 ${characters} 个字符。`,
  }),
  gone: { en: "It is no longer here.", zh: "它已不在这里。" },
  removed: {
    en: "One of the papers was removed while I compared them. Ask again without it.",
    zh: "对比期间有一篇论文被移除。请去掉它后重试。",
  },
  leftOut: (name: string, reason: Phrase): Phrase => ({
    en: `Left out ${name}: ${reason.en}`,
    zh: `未纳入 ${name}：${reason.zh}`,
  }),
  tooFewLeft: (reasons: Phrase[]): Phrase => ({
    en: ["Fewer than two different papers could be read.", ...reasons.map(({ en }) => en)].join(" "),
    zh: ["可读取的不同论文不足两篇。", ...reasons.map(({ zh }) => zh)].join(""),
  }),
  retracted: (title: string): Phrase => ({ en: `“${title}” has been retracted.`, zh: `《${title}》已被撤稿。` }),
  abstractOnly: (title: string): Phrase => ({
    en: `Only the abstract of “${title}” could be read.`,
    zh: `《${title}》只能读到摘要。`,
  }),
  withheld: (title: string, provider: string): Phrase => ({
    en: `“${title}” was not sent to ${provider}, as its sender has not agreed to that. Its cells are extracts.`,
    zh: `《${title}》的上传者尚未同意，因此未发送给 ${provider}，相应各格为原文摘录。`,
  }),
};
