import { count, type Phrase } from "./phrase.ts";

const figure = (amount: number): string => amount.toLocaleString("en-US");

function duration(seconds: number): Phrase {
  const minutes = Math.max(1, Math.round(seconds / 60));
  if (minutes < 120) return { en: count(minutes, "minute"), zh: `${minutes} 分钟` };
  return { en: count(Math.round(minutes / 60), "hour"), zh: `${Math.round(minutes / 60)} 小时` };
}

const STAGES = {
  files: { en: "Looking through the files", zh: "正在查看文件" },
  records: { en: "Adding records", zh: "正在添加记录" },
  pdfs: { en: "Reading PDFs", zh: "正在读取 PDF" },
  fetch: { en: "Fetching papers", zh: "正在获取论文" },
};

export const likenessWords = {
  same: { en: "the same record or file", zh: "相同的记录或文件" },
  doi: { en: "the same DOI", zh: "DOI 相同" },
  arxiv: { en: "the same arXiv id", zh: "arXiv 编号相同" },
  title: { en: "the same title", zh: "标题相同" },
  preprint: { en: "a preprint and its published form", zh: "预印本与正式发表版" },
};

export const importWords = {
  whatToImport: (command: string, hasPaths: boolean): Phrase => ({
    en: hasPaths
      ? `Name a folder, a pattern, files or papers, as in \`${command} papers/ refs.bib 1706.03762\`.`
      : `Send \`${command}\` with PDFs, a zip or a BibTeX, RIS, CSL-JSON, CSV or xlsx file, or with ids, DOIs or titles, one a line.`,
    zh: hasPaths
      ? `请给出文件夹、通配符、文件或论文，例如 \`${command} papers/ refs.bib 1706.03762\`。`
      : `请随 \`${command}\` 发送 PDF、zip 或 BibTeX、RIS、CSL-JSON、CSV、xlsx 文件，或每行一个编号、DOI 或标题。`,
  }),
  badOption: (option: string, usage: string): Phrase => ({
    en: `I cannot use ${option}. The form is \`${usage}\`.`,
    zh: `无法使用 ${option}。格式是 \`${usage}\`。`,
  }),
  noSuchPath: (path: string): Phrase => ({
    en: `There is no file or folder at ${path}. Nothing was imported.`,
    zh: `找不到文件或文件夹 ${path}。未导入任何内容。`,
  }),
  noLocalPaths: (path: string): Phrase => ({
    en: `I cannot open ${path} from here. Attach the files, or a zip of them.`,
    zh: `在这里无法打开 ${path}。请附上文件，或把它们打包成 zip 发送。`,
  }),
  nothingIn: {
    en: "I found no PDF, zip, bibliography or list of papers there.",
    zh: "其中没有找到 PDF、zip、文献记录或论文清单。",
  },
  tooManyFiles: (most: number): Phrase => ({
    en: `One import takes at most ${figure(most)} files, so nothing was imported. Import them in parts.`,
    zh: `一次最多导入 ${most} 个文件，因此未导入任何内容。请分批导入。`,
  }),
  tooManyRecords: (most: number): Phrase => ({
    en: `One import takes at most ${figure(most)} records, so nothing was imported. Import them in parts.`,
    zh: `一次最多导入 ${most} 条记录，因此未导入任何内容。请分批导入。`,
  }),
  tooLarge: (megabytes: number): Phrase => ({
    en: `One import takes at most ${figure(megabytes)} MB unpacked, so nothing was imported. Import it in parts.`,
    zh: `一次导入的内容解压后不能超过 ${megabytes} MB，因此未导入任何内容。请分批导入。`,
  }),
  unreadable: (reason: string): Phrase => ({ en: `It could not be read (${reason}).`, zh: `无法读取（${reason}）。` }),
  otherKind: {
    en: "It is not a PDF, a zip or a BibTeX, RIS, CSL-JSON, CSV, xlsx or text file.",
    zh: "它不是 PDF、zip，也不是 BibTeX、RIS、CSL-JSON、CSV、xlsx 或文本文件。",
  },
  badZip: {
    en: "The zip is damaged or cut short. Pack or download it again.",
    zh: "zip 已损坏或不完整。请重新打包或下载。",
  },
  lockedZip: { en: "The zip has a password. Pack it without one.", zh: "zip 设有密码。请不加密码重新打包。" },
  zipMethod: {
    en: "It is packed by a method other than Deflate. Pack it as an ordinary zip.",
    zh: "它使用了 Deflate 以外的压缩方式。请打包成普通 zip。",
  },
  zipInZip: { en: "It is a zip inside a zip. Import it on its own.", zh: "这是 zip 里的 zip。请单独导入。" },
  lockedPdf: (read: string): Phrase => ({
    en: `It needs a password. Give it to \`${read}\`, which asks for one.`,
    zh: `它需要密码。请改用 \`${read}\`，届时会询问密码。`,
  }),
  noSuchTitle: {
    en: "No catalogue has this title. Give its DOI or arXiv id.",
    zh: "各文献库都查不到这个标题。请给出 DOI 或 arXiv 编号。",
  },
  unsureTitle: (candidates: string[]): Phrase => ({
    en: `The title does not name one paper for certain. Give the id if it is one of these: ${candidates.join("; ")}.`,
    zh: `无法凭这个标题确定是哪一篇。如果是以下之一，请给出编号：${candidates.join("；")}。`,
  }),
  otherPaper: (id: string, title: string): Phrase => ({
    en: `Its ${id} names another paper, “${title}”, so nothing was fetched for it.`,
    zh: `其 ${id} 指向另一篇论文“${title}”，因此未获取全文。`,
  }),
  notFetched: (reason: Phrase): Phrase => ({
    en: `No PDF was fetched. ${reason.en}`,
    zh: `未获取到 PDF。${reason.zh}`,
  }),
  notTried: {
    en: "It was not looked up, since the services kept failing. Import it again later.",
    zh: "文献服务持续出错，因此没有查询。请稍后重新导入。",
  },
  tagsLeftOut: (tags: number, longest: number, most: number): Phrase => ({
    en: `${count(tags, "keyword")} did not become tags: a paper takes ${most}, of up to ${longest} characters.`,
    zh: `有 ${tags} 个关键词未转为标签：每篇最多 ${most} 个标签，每个最多 ${longest} 个字符。`,
  }),
  starting: { en: "Importing…", zh: "正在导入…" },
  progress: (stage: keyof typeof STAGES, done: number, total: number): Phrase => ({
    en: `${STAGES[stage].en}: ${figure(done)} of ${figure(total)}…`,
    zh: `${STAGES[stage].zh}：${done} / ${total}…`,
  }),
  ocrAt: (done: number, total: number): Phrase => ({
    en: `OCR of this file: ${figure(done)} of ${count(total, "page")}.`,
    zh: `本文件的 OCR：${done} / ${total} 页。`,
  }),
  ocrAhead: (pages: number, seconds: number): Phrase => ({
    en: `About ${count(pages, "page")} must be read by OCR, which will take about ${duration(seconds).en}.`,
    zh: `约有 ${pages} 页需要 OCR 识别，预计用时约 ${duration(seconds).zh}。`,
  }),
  preview: (pdfs: number, pages: number, records: number, named: number): Phrase => ({
    en: `This would import ${count(pdfs, "PDF")} (${count(pages, "page")}), ${count(records, "record")} and ${count(named, "paper")} named by id or title.`,
    zh: `将导入 ${pdfs} 个 PDF（${pages} 页）、${records} 条记录，以及按编号或标题列出的 ${named} 篇论文。`,
  }),
  readingTime: (seconds: number): Phrase => ({
    en: `Reading the PDFs will take about ${duration(seconds).en}.`,
    zh: `读取 PDF 预计用时约 ${duration(seconds).zh}。`,
  }),
  done: (added: number, merged: number, failed: number, direct: boolean): Phrase => ({
    en: `Added ${count(added, "paper")} to ${direct ? "your library" : "this channel's shelf"}.${merged ? ` Merged ${count(merged, "duplicate")}.` : ""}${failed ? ` ${figure(failed)} failed.` : ""}`,
    zh: `已向${direct ? "你的文库" : "本频道的书架"}添加 ${added} 篇论文。${merged ? `合并了 ${merged} 条重复。` : ""}${failed ? `${failed} 条失败。` : ""}`,
  }),
  texts: (full: number, abstracts: number, bare: number): Phrase => ({
    en: `Full text: ${figure(full)} · abstract only: ${figure(abstracts)} · reference only: ${figure(bare)}`,
    zh: `有全文：${full} · 仅摘要：${abstracts} · 仅题录：${bare}`,
  }),
  nothingImported: (reasons: string[]): Phrase => ({
    en: `Nothing was imported. ${reasons.join(" ")}`,
    zh: `未导入任何内容。${reasons.join(" ")}`,
  }),
  outcomes: {
    added: { en: "Added", zh: "已添加" },
    merged: { en: "Merged", zh: "已合并" },
    failed: { en: "Failed", zh: "失败" },
    noted: { en: "Worth a look", zh: "请留意" },
  },
  more: (amount: number): Phrase => ({ en: `And ${figure(amount)} more.`, zh: `另有 ${amount} 条。` }),
  skipped: (files: number, names: string[]): Phrase => ({
    en: `Left out ${count(files, "file")} of other kinds: ${names.join(", ")}${files > names.length ? "…" : ""}`,
    zh: `略过了 ${files} 个其他类型的文件：${names.join("、")}${files > names.length ? "…" : ""}`,
  }),
  unfetched: (records: number, command: string): Phrase => ({
    en: `I did not look for the PDFs of ${count(records, "record")}, which takes a few seconds each. To have them, import again with \`${command} --fetch\`.`,
    zh: `有 ${records} 条记录未查找 PDF（每条需数秒）。如需获取，请用 \`${command} --fetch\` 再导入一次。`,
  }),
  guarded: (files: number): Phrase => ({
    en: `${count(files, "PDF looks", "PDFs look")} confidential or unlike a paper, and will go to no remote model unless you agree.`,
    zh: `有 ${files} 个 PDF 疑似机密或不像论文，未经你同意不会发给远程模型。`,
  }),
  stopped: (reason: Phrase): Phrase => ({
    en: `${reason.en} What was imported so far stays, and importing the same again goes on from there.`,
    zh: `${reason.zh}已导入的内容会保留，再次导入相同内容即可继续。`,
  }),
  reportHeader: { en: "Outcome,Source,Title,Paper,Why", zh: "结果,来源,标题,论文编号,原因" },
};
