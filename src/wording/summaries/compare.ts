export const compareSummaries = {
  compare: { en: "Compare 2 to 20 papers in a cited table", zh: "用带引文的表格对比 2 到 20 篇论文" },
  cite: {
    en: "Format a paper's reference: APA, IEEE, GB/T 7714, BibTeX and more",
    zh: "生成参考文献：GB/T 7714、APA、IEEE、BibTeX 等",
  },
};
