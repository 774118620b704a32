import type { Phrase } from "./phrase.ts";

/** Each fault follows the name of its file, and of its place there. */
export const bibliographyWords = {
  line: (number: number): Phrase => ({ en: `line ${number}`, zh: `第 ${number} 行` }),
  row: (number: number): Phrase => ({ en: `row ${number}`, zh: `第 ${number} 行` }),
  record: (number: number): Phrase => ({ en: `record ${number}`, zh: `第 ${number} 条` }),
  empty: { en: "It holds no records.", zh: "其中没有记录。" },
  noTitle: { en: "It has no title, DOI or arXiv id.", zh: "缺少标题、DOI 和 arXiv 编号。" },
  notATitle: {
    en: "It is too long for a title, and has no id or DOI.",
    zh: "这一行太长，不像标题，也没有编号或 DOI。",
  },
  brokenEntry: (key: string): Phrase => ({
    en: `The entry${key && ` ${key}`} has an unmatched brace or quote, or text outside its fields.`,
    zh: `条目 ${key} 的花括号或引号不配对，或有字段之外的文字。`,
  }),
  cutShort: {
    en: "The file ends before this record's ER line, so it may have been cut short.",
    zh: "文件在这条记录的 ER 行之前就结束了，可能不完整。",
  },
  badJson: (reason: string): Phrase => ({ en: `It is not valid JSON: ${reason}.`, zh: `不是有效的 JSON：${reason}。` }),
  badField: (field: string): Phrase =>
    field
      ? { en: `Its “${field}” is not in CSL-JSON's form.`, zh: `其中的“${field}”不符合 CSL-JSON 的格式。` }
      : { en: "It is not a CSL-JSON item.", zh: "不是 CSL-JSON 条目。" },
  noHeader: (seen: string): Phrase => ({
    en: `No column is headed Title, DOI or arXiv. The table starts with “${seen}”. Rename or add the heading.`,
    zh: `没有名为“标题”、DOI 或 arXiv 的列。表格开头是“${seen}”。请修改或添加表头。`,
  }),
  tooManyCells: (cells: number, headings: number): Phrase => ({
    en: `It has ${cells} cells under ${headings} headings. Put quotes around a cell that holds the separator.`,
    zh: `这一行有 ${cells} 个单元格，表头却只有 ${headings} 列。含分隔符的单元格请加上引号。`,
  }),
  openQuote: (row: number): Phrase => ({
    en: `A quotation mark in row ${row} is never closed. Close or delete it.`,
    zh: `第 ${row} 行的引号没有闭合。请补全或删除。`,
  }),
  badWorkbook: { en: "It is not an Excel workbook, or it is damaged.", zh: "不是 Excel 工作簿，或文件已损坏。" },
  oldOffice: {
    en: "It is an old or password-protected Office file. Save it as .xlsx or CSV, with no password.",
    zh: "这是旧版或设有密码的 Office 文件。请另存为不带密码的 .xlsx 或 CSV。",
  },
  badEncoding: {
    en: "It is not text in UTF-8, UTF-16, GBK or Windows-1252, or it mixes them. Save it as UTF-8.",
    zh: "它不是 UTF-8、UTF-16、GBK 或 Windows-1252 文本，或混用了几种编码。请另存为 UTF-8。",
  },
  otherFormat: (format: string): Phrase => ({
    en: `It is in ${format} format. Export it as RIS, BibTeX or CSV instead.`,
    zh: `它是 ${format} 格式。请改为导出 RIS、BibTeX 或 CSV。`,
  }),
  notAs: (format: string): Phrase => ({ en: `It holds no ${format} record.`, zh: `其中没有 ${format} 记录。` }),
  tooLarge: (megabytes: number): Phrase => ({
    en: `It is larger than ${megabytes} MB. Split it.`,
    zh: `它超过了 ${megabytes} MB。请拆分。`,
  }),
};
