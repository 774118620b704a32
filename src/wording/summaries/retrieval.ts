export const retrievalSummaries = {
  index: { en: "Finish indexing the library for search", zh: "完成文库的搜索索引" },
};
