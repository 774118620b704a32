export const searchSummaries = {
  search: { en: "Find papers in the library and the literature", zh: "在文库和学术文献中查找论文" },
  related: { en: "List what a paper cites and what cites it", zh: "列出某篇论文的参考文献和引用它的论文" },
};
