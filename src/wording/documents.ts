import { count, type Phrase } from "./phrase.ts";

const formats = {
  html: {
    en: "is a web page (HTML), not a PDF. It may be a sign-in page: open it in a browser and download the PDF itself",
    zh: "是网页（HTML），不是 PDF。它可能是登录页：请在浏览器中打开并下载 PDF 本身",
  },
  word: {
    en: "is a Word document, not a PDF. Save it as a PDF and send that",
    zh: "是 Word 文档，不是 PDF。请另存为 PDF 后再发送",
  },
  zip: {
    en: "is a zip or gzip archive, not a PDF. Unpack it and send the PDF inside",
    zh: "是 zip 或 gzip 压缩包，不是 PDF。请解压后发送其中的 PDF",
  },
  other: { en: "is not a PDF. Send the paper as a PDF", zh: "不是 PDF。请发送论文的 PDF 文件" },
} satisfies Record<string, Phrase>;

export type OtherFormat = keyof typeof formats;

export const documentWords = {
  empty: (name: string): Phrase => ({
    en: `${name} is empty. Download it again and send the new copy.`,
    zh: `${name} 是空文件。请重新下载后再发送。`,
  }),
  notPdf: (name: string, format: OtherFormat): Phrase => ({
    en: `${name} ${formats[format].en}.`,
    zh: `${name} ${formats[format].zh}。`,
  }),
  truncated: (name: string): Phrase => ({
    en: `${name} is cut off before its end, as after an interrupted download. Download it again and send the new copy.`,
    zh: `${name} 不完整，可能是下载中断所致。请重新下载后再发送。`,
  }),
  damaged: (name: string): Phrase => ({
    en: `${name} is damaged and cannot be read. Download it again, or print it to a new PDF, and send that.`,
    zh: `${name} 已损坏，无法读取。请重新下载，或将其打印为新的 PDF 后再发送。`,
  }),
  password: (name: string): Phrase => ({
    en: `${name} is protected by a password. Open it, save a copy without the password, and send that.`,
    zh: `${name} 有密码保护。请打开后另存一份无密码的副本再发送。`,
  }),
  wrongPassword: (name: string): Phrase => ({
    en: `That password does not open ${name}. Check it and try again.`,
    zh: `该密码无法打开 ${name}。请核对后重试。`,
  }),
  noSuchRegion: (name: string, page: number): Phrase => ({
    en: `That part of page ${page} is not in ${name}. Send the paper again, so that it is read afresh.`,
    zh: `${name} 中没有第 ${page} 页的这一区域。请重新发送论文，以便重新解析。`,
  }),
  tooLarge: (name: string, limitMb: number): Phrase => ({
    en: `${name} is larger than the limit of ${limitMb} MB. Send a smaller copy, or raise CARREL_MAX_PDF_MB.`,
    zh: `${name} 超过了 ${limitMb} MB 的上限。请发送较小的副本，或调高 CARREL_MAX_PDF_MB。`,
  }),
  tooManyPages: (name: string, pages: number, limit: number): Phrase => ({
    en: `${name} has ${count(pages, "page")}; the limit is ${count(limit, "page")}. Send the part you need, or raise CARREL_MAX_PDF_PAGES.`,
    zh: `${name} 有 ${pages} 页，上限为 ${limit} 页。请只发送需要的部分，或调高 CARREL_MAX_PDF_PAGES。`,
  }),
  timeout: (name: string): Phrase => ({
    en: `Reading ${name} took too long and was stopped. Print it to a new PDF and send that, or raise CARREL_PARSE_MS_PER_PAGE.`,
    zh: `解析 ${name} 耗时过长，已停止。请将其打印为新的 PDF 后再发送，或调高 CARREL_PARSE_MS_PER_PAGE。`,
  }),
  memory: (name: string, limitMb: number): Phrase => ({
    en: `Reading ${name} needed more than ${limitMb} MB of memory and was stopped. Print it to a new PDF and send that, or raise CARREL_PARSE_MEMORY_MB.`,
    zh: `解析 ${name} 所需内存超过 ${limitMb} MB，已停止。请将其打印为新的 PDF 后再发送，或调高 CARREL_PARSE_MEMORY_MB。`,
  }),
  ocrTimeout: (name: string): Phrase => ({
    en: `OCR of a page of ${name} took too long and was stopped. Send a copy with a text layer, or raise CARREL_OCR_MS_PER_PAGE.`,
    zh: `对 ${name} 某一页的文字识别（OCR）耗时过长，已停止。请发送带文字层的副本，或调高 CARREL_OCR_MS_PER_PAGE。`,
  }),
  ocrUnavailable: {
    en: "OCR could not start, so scans cannot be read. Run `npm install` in Carrel's folder, or set CARREL_OCR=false.",
    zh: "文字识别（OCR）无法启动，因此无法读取扫描件。请在 Carrel 的目录中运行 `npm install`，或设置 CARREL_OCR=false。",
  },
  stopped: (name: string): Phrase => ({
    en: `The PDF reader stopped while it was reading ${name}. Try again.`,
    zh: `PDF 解析程序在读取 ${name} 时意外停止。请重试。`,
  }),
  missing: (name: string): Phrase => ({
    en: `There is no file ${name}. Check the path.`,
    zh: `找不到文件 ${name}。请检查路径。`,
  }),
  unopenable: (name: string, reason: string): Phrase => ({
    en: `${name} could not be opened (${reason}). Check that it is a file and that you may read it.`,
    zh: `无法打开 ${name}（${reason}）。请确认它是文件，且你有读取权限。`,
  }),
  outline: (pages: number, captions: number, references: number): Phrase => ({
    en: `${count(pages, "page")}, ${count(captions, "caption")}, ${count(references, "reference")}`,
    zh: `${pages} 页，${captions} 个图表标题，${references} 条参考文献`,
  }),
  unreadablePages: (pages: number[]): Phrase => ({
    en: `Pages without readable text: ${pages.join(", ")}`,
    zh: `没有可读文字的页：${pages.join("、")}`,
  }),
  ocrPages: (pages: number[]): Phrase => ({
    en: `Pages read by OCR, which may misread words and numbers: ${pages.join(", ")}`,
    zh: `通过文字识别（OCR）读取的页，文字和数字可能有误：${pages.join("、")}`,
  }),
  recognising: (name: string, done: number, total: number): Phrase => ({
    en: `Reading ${name} by OCR: ${done} of ${count(total, "page")} done`,
    zh: `正在对 ${name} 进行文字识别（OCR）：已完成 ${done}/${total} 页`,
  }),
  passwordPrompt: { en: "Password: ", zh: "密码：" },
  passwordFor: (name: string): Phrase => ({ en: `Password for ${name}: `, zh: `${name} 的密码：` }),
  passwordOption: (name: string): Phrase => ({
    en: `${name} is protected by a password. Add --password to be asked for it.`,
    zh: `${name} 有密码保护。请加上 --password，然后按提示输入密码。`,
  }),
  unwritable: (folder: string, reason: string): Phrase => ({
    en: `Carrel could not write to ${folder} (${reason}). Name a folder that you may write to and that has room.`,
    zh: `Carrel 无法写入 ${folder}（${reason}）。请指定一个可写且空间充足的文件夹。`,
  }),
  exhibits: {
    figure: { en: "Figure", zh: "图" },
    table: { en: "Table", zh: "表" },
    equation: { en: "Equation", zh: "公式" },
  },
  footnotes: { en: "Footnotes", zh: "脚注" },
  references: { en: "References", zh: "参考文献" },
};
