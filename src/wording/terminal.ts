import type { Phrase } from "./phrase.ts";

export const terminalWords = {
  welcome: {
    en: "Carrel. Type /read and an arXiv id, DOI, link, title or PDF path, then ask questions.\n/help lists the commands; /quit leaves.",
    zh: "Carrel。输入 /read 加 arXiv 编号、DOI、链接、标题或 PDF 路径，然后就可以提问。\n/help 列出命令；/quit 退出。",
  },
  typeNumber: { en: "Type a number to choose.", zh: "输入数字以选择。" },
  noSuchChoice: (most: number): Phrase => ({
    en: `Choose a number from 1 to ${most}.`,
    zh: `请选择 1 到 ${most} 之间的数字。`,
  }),
  noFile: (path: string): Phrase => ({
    en: `There is no file at ${path}. Check the path.`,
    zh: `${path} 处没有文件。请检查路径。`,
  }),
  unreadable: (path: string, code: string): Phrase => ({
    en: `${path} could not be opened (${code}). Check that it is a file and that you may read it.`,
    zh: `无法打开 ${path}（${code}）。请确认它是文件，且你有读取权限。`,
  }),
  unwritable: (path: string): Phrase => ({
    en: `Files cannot be saved in ${path}. Give --out a folder that you may write to.`,
    zh: `无法把文件保存到 ${path}。请给 --out 指定一个可写入的文件夹。`,
  }),
  consentFlags: {
    en: "Run this again with --send to send it, or with --extracts to keep it on this machine.",
    zh: "加上 --send 重新运行以发送，或加上 --extracts 让文件留在本机。",
  },
};
