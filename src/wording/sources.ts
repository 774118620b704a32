import type { Phrase } from "./phrase.ts";

export const sourceWords = {
  unavailable: (service: string, reason: string): Phrase => ({
    en: `${service} is not answering (${reason}). Try again in a few minutes, or send me the PDF.`,
    zh: `${service} 暂时没有响应（${reason}）。请过几分钟再试，或直接把 PDF 发给我。`,
  }),
  rateLimited: (service: string): Phrase => ({
    en: `${service} is limiting requests (HTTP 429). Try again later, or send me the PDF.`,
    zh: `${service} 正在限制请求（HTTP 429）。请稍后再试，或直接把 PDF 发给我。`,
  }),
  lookupsDown: (paper: string, services: string[]): Phrase => ({
    en: `I could not finish looking for ${paper}: ${services.join(", ")} did not answer. Try again in a few minutes, or send me the PDF.`,
    zh: `未能完成对 ${paper} 的查找：${services.join("、")} 没有响应。请过几分钟再试，或直接把 PDF 发给我。`,
  }),
  privateAddress: (host: string): Phrase => ({
    en: `That link leads to a private address (${host}), which I don't open. Send me the PDF, or ask whoever runs Carrel to add the host to CARREL_ALLOWED_HOSTS.`,
    zh: `该链接指向内网地址（${host}），我不会打开。请直接把 PDF 发给我，或请 Carrel 的管理员把该主机加入 CARREL_ALLOWED_HOSTS。`,
  }),
  notWebLink: {
    en: "That link does not lead to an http or https address. Check it, or send me the PDF.",
    zh: "该链接没有指向 http 或 https 地址。请检查链接，或直接把 PDF 发给我。",
  },
  unknownHost: (host: string): Phrase => ({
    en: `I could not find the site ${host}. Check the link, or send me the PDF.`,
    zh: `找不到网站 ${host}。请检查链接，或直接把 PDF 发给我。`,
  }),
  badCertificate: (host: string): Phrase => ({
    en: `The security certificate of ${host} is not valid. Download the PDF yourself and send it to me.`,
    zh: `${host} 的安全证书无效。请自行下载 PDF 后发给我。`,
  }),
  endlessRedirects: (host: string): Phrase => ({
    en: `${host} keeps redirecting; it may want a browser. Download the PDF yourself and send it to me.`,
    zh: `${host} 不断重定向，可能需要用浏览器访问。请自行下载 PDF 后发给我。`,
  }),
  tooLarge: (limitMb: number): Phrase => ({
    en: `That file is over the limit of ${limitMb} MB. Send a smaller copy, or ask whoever runs Carrel to raise CARREL_MAX_PDF_MB.`,
    zh: `该文件超过了 ${limitMb} MB 的上限。请发送较小的版本，或请 Carrel 的管理员调高 CARREL_MAX_PDF_MB。`,
  }),
  linkRefused: (host: string, status: number): Phrase => ({
    en: `${host} refused the download (HTTP ${status}); it may want a login or a browser. Download the PDF yourself and send it to me.`,
    zh: `${host} 拒绝了下载（HTTP ${status}），可能需要登录或用浏览器访问。请自行下载 PDF 后发给我。`,
  }),
  linkNotFound: (host: string, status: number): Phrase => ({
    en: `${host} has nothing at that link (HTTP ${status}). Check it, or send me the PDF.`,
    zh: `${host} 上没有该链接的内容（HTTP ${status}）。请检查链接，或直接把 PDF 发给我。`,
  }),
  emptyDownload: (host: string): Phrase => ({
    en: `${host} sent an empty file. Check the link, or send me the PDF.`,
    zh: `${host} 返回了空文件。请检查链接，或直接把 PDF 发给我。`,
  }),
  webPage: (host: string): Phrase => ({
    en: `That link gives a web page on ${host}, not a PDF. Send the paper's DOI, a direct link to its PDF, or the file itself.`,
    zh: `该链接打开的是 ${host} 上的网页，不是 PDF。请发送论文的 DOI、PDF 的直接链接或文件本身。`,
  }),
  otherFile: (host: string): Phrase => ({
    en: `The file that ${host} sent is not a PDF. Send the paper's DOI, a direct link to its PDF, or the file itself.`,
    zh: `${host} 返回的文件不是 PDF。请发送论文的 DOI、PDF 的直接链接或文件本身。`,
  }),
  unknownPaper: (paper: string): Phrase => ({
    en: `I found no paper with the id ${paper}. Check it for a typo, or send the title or the PDF.`,
    zh: `没有找到编号为 ${paper} 的论文。请检查是否输错，或发送标题或 PDF。`,
  }),
  unknownVersion: (paper: string, latest: string): Phrase => ({
    en: `${paper} does not exist. Try the latest version, ${latest}.`,
    zh: `${paper} 不存在。请试试最新版本 ${latest}。`,
  }),
  withdrawn: (paper: string, reason: string | undefined, earlier: string | undefined): Phrase => ({
    en: `${paper} was withdrawn${reason ? ` (“${reason}”)` : ""}. ${earlier ? `To read the earlier version, ask for ${earlier}.` : "If you have a copy, send me the PDF."}`,
    zh: `${paper} 已被撤回${reason ? `（“${reason}”）` : ""}。${earlier ? `如需阅读较早的版本，请发送 ${earlier}。` : "如果你有副本，请把 PDF 发给我。"}`,
  }),
  noArxivPdf: (paper: string): Phrase => ({
    en: `arXiv has no PDF for ${paper}. Check the id and whether it was withdrawn, or send me the PDF.`,
    zh: `arXiv 上没有 ${paper} 的 PDF。请检查编号是否正确、论文是否已撤回，或直接把 PDF 发给我。`,
  }),
};
