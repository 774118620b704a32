import type { Sensitivity } from "../library/holdings.ts";
import type { Phrase } from "./phrase.ts";

const sensitivities: Record<Sensitivity, Phrase> = {
  not_a_paper: { en: "does not look like a paper", zh: "看起来不像论文" },
  confidential: { en: "is marked confidential", zh: "标有保密字样" },
  under_review: { en: "is marked as under review", zh: "标有审稿中字样" },
};

export const readWords = {
  whatToRead: (read: string): Phrase => ({
    en: `Tell me which paper: an arXiv id, DOI, link or title, as in \`${read} 1706.03762\`. Or send the PDF.`,
    zh: `请告诉我读哪篇：arXiv 编号、DOI、链接或标题，例如 \`${read} 1706.03762\`。也可以直接发来 PDF。`,
  }),
  notAFile: (importLine: string): Phrase => ({
    en: `That path is no PDF that I can open. Give me the PDF itself, or use \`${importLine}\` for many at once.`,
    zh: `这个路径不是我能打开的 PDF。请提供 PDF 文件本身；如需批量添加，请用 \`${importLine}\`。`,
  }),
  reading: (name?: string): Phrase => ({
    en: name ? `Reading ${name}…` : "Reading…",
    zh: name ? `正在阅读 ${name}…` : "正在阅读…",
  }),
  writing: (title: string, done: number, total: number): Phrase => ({
    en: `Writing notes on “${title}”${total > 1 ? ` (${done} of ${total} parts)` : ""}…`,
    zh: `正在为《${title}》写笔记${total > 1 ? `（${done}/${total}）` : ""}…`,
  }),
  tooMany: (asked: number, most: number): Phrase => ({
    en: `That is ${asked} papers, and I take ${most} at a time. Send them in smaller groups.`,
    zh: `这是 ${asked} 篇论文，一次最多 ${most} 篇。请分批发送。`,
  }),
  tooLarge: (name: string, megabytes: number): Phrase => ({
    en: `${name} is past the limit of ${megabytes} MB. Send a smaller copy, or only the pages you need.`,
    zh: `${name} 超过了 ${megabytes} MB 的上限。请发送较小的版本，或只发需要的页面。`,
  }),
  askFirst: (names: string[]): Phrase => ({
    en: `Shall I read ${names.join(", ")}?`,
    zh: `要我读 ${names.join("、")} 吗？`,
  }),
  readButton: { en: "Read", zh: "阅读" },
  noPdfAtLink: {
    en: "That link leads to no PDF. Send the paper's DOI or the PDF itself.",
    zh: "该链接没有指向 PDF。请发送论文的 DOI 或 PDF 文件。",
  },
  noSuchTitle: (title: string): Phrase => ({
    en: `I found no paper called “${title}”. Check the title, or send its arXiv id, DOI or PDF.`,
    zh: `没有找到题为“${title}”的论文。请核对标题，或发送 arXiv 编号、DOI 或 PDF。`,
  }),
  whichOne: (title: string): Phrase => ({
    en: `Which paper do you mean by “${title}”?`,
    zh: `“${title}”指的是哪一篇？`,
  }),
  ambiguous: (title: string, candidates: string[]): Phrase => ({
    en: `“${title}” could be: ${candidates.join("; ")}. Ask again with its id.`,
    zh: `“${title}”可能是：${candidates.join("；")}。请用编号重新请求。`,
  }),
  sensitive: (files: { name: string; reason: Sensitivity }[], provider: string): Phrase => ({
    en: `${files.map(({ name, reason }) => `${name} ${sensitivities[reason].en}`).join(" and ")}, so I have not sent ${files.length > 1 ? "them" : "it"} to ${provider}. The sender decides what happens next.`,
    zh: `${files.map(({ name, reason }) => `${name} ${sensitivities[reason].zh}`).join("，")}，因此我没有发给 ${provider}。请由发送者决定如何处理。`,
  }),
  needsPassword: (name: string, direct: boolean): Phrase => ({
    en: `${name} needs a password. Send me \`unlock PASSWORD\`${direct ? "" : " in a direct message"}; I use it once and never store it.`,
    zh: `${name} 需要密码。请${direct ? "" : "私信"}向我发送 \`unlock 密码\`；我只使用一次，绝不保存。`,
  }),
  noPassword: { en: "Add the password after `unlock`.", zh: "请在 `unlock` 后面写上密码。" },
  nothingLocked: {
    en: "No file of yours is waiting for a password. Send the PDF first.",
    zh: "你没有等待密码的文件。请先发送 PDF。",
  },
  unlocked: (names: string[]): Phrase => ({
    en: `Opened ${names.join(", ")}. You can delete your message with the password.`,
    zh: `已打开 ${names.join("、")}。你可以删除含有密码的那条消息。`,
  }),
  recognising: (name: string, done: number, total: number): Phrase => ({
    en: `${name} is a scan, so I am recognising its text: page ${Math.min(done + 1, total)} of ${total}…`,
    zh: `${name} 是扫描件，正在识别文字：第 ${Math.min(done + 1, total)}/${total} 页…`,
  }),
  sendTo: (provider: string): Phrase => ({ en: `Send to ${provider}`, zh: `发给 ${provider}` }),
  extractsOnly: { en: "Extracts only", zh: "只要摘录" },
  removeButton: { en: "Remove", zh: "删除" },
  andOthers: (names: string): Phrase => ({ en: `${names} et al.`, zh: `${names} 等` }),
  retracted: { en: "This paper has been retracted.", zh: "这篇论文已被撤稿。" },
  abstractOnly: {
    en: "Abstract only: I could not get an open copy. Drop the PDF in this thread and I'll read all of it.",
    zh: "仅有摘要：未能获取公开的全文。把 PDF 发到这个讨论串，我就通读全文。",
  },
  nothingOpen: {
    en: "I could not get an open copy of this paper, or its abstract. Drop the PDF in this thread and I'll read it.",
    zh: "未能获取这篇论文的公开全文或摘要。把 PDF 发到这个讨论串，我来读。",
  },
};
