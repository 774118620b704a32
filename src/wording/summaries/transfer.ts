export const transferSummaries = {
  import: {
    en: "Add many papers: PDFs, a zip, BibTeX, RIS, CSL-JSON, CSV, or a list of ids or titles",
    zh: "批量导入论文：PDF、zip、BibTeX、RIS、CSL-JSON、CSV，或编号、标题清单",
  },
  export: {
    en: "Export the library, a tag or a screening run for Zotero, Excel or Obsidian",
    zh: "把文库、某个标签或一次筛选导出给 Zotero、Excel 或 Obsidian",
  },
};
