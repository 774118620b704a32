export const digestsSummaries = {
  digest: {
    en: "Get the few new arXiv papers that matter here, each morning",
    zh: "每天早上推荐几篇值得读的 arXiv 新论文",
  },
  queue: { en: "Show or cancel the reads that are waiting", zh: "查看或取消排队中的精读" },
};
