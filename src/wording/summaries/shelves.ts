export const shelvesSummaries = {
  library: { en: "List, search, tag and annotate the papers that have been read", zh: "列出、搜索、标注读过的论文" },
  forget: { en: "Export or delete all your data", zh: "导出或删除你的全部数据" },
  remove: { en: "Remove a paper, or erase an upload", zh: "移除论文，或清除上传的文件" },
};
