import { count, type Phrase } from "./phrase.ts";

export const chatWords = {
  greeting: (read: string, help: string): Phrase => ({
    en: `I read papers: type \`${read}\` with an arXiv id, DOI, link or title, or drop a PDF.\nNotes go in a thread, where I answer questions with quotes and page numbers.\n\`${help}\` lists the rest.`,
    zh: `我可以读论文：输入 \`${read}\` 加 arXiv 编号、DOI、链接或标题，或直接发来 PDF。\n笔记会发在讨论串里，你可以在那里提问，回答附有原文和页码。\n\`${help}\` 列出其余功能。`,
  }),
  unknownCommand: (name: string, help: string): Phrase => ({
    en: `I have no command called "${name}". \`${help}\` lists them.`,
    zh: `没有名为“${name}”的命令。\`${help}\` 可列出全部命令。`,
  }),
  steppingBack: {
    en: "I'll leave you to talk. Mention me or press Ask when you want me.",
    zh: "你们聊，我先不插话。需要时请 @ 我或点“提问”。",
  },
  onlyPdfs: {
    en: "I can only read PDFs. Save the file as a PDF and send it again, or send a list of references with the word `import`.",
    zh: "我只能读 PDF。请把文件另存为 PDF 后再发给我；如果是文献清单，请连同 `import` 一起发送。",
  },
  buttonExpired: {
    en: "That button no longer works. Ask me again for a new one.",
    zh: "这个按钮已失效。请重新发起请求。",
  },
  notYourButton: { en: "That choice is for the person who asked.", zh: "这一步只能由发起人选择。" },
  alreadyChosen: { en: "That has already been taken care of.", zh: "这件事已经处理过了。" },
  working: { en: "Looking…", zh: "正在查找…" },
  tryAgain: { en: "Try again", zh: "重试" },
  cancelled: { en: "Cancelled.", zh: "已取消。" },
  tooFast: (perMinute: number, seconds: number): Phrase => ({
    en: `That is more than ${count(perMinute, "request")} in a minute. Try again in ${count(seconds, "second")}.`,
    zh: `一分钟内的请求超过了 ${perMinute} 次。请在 ${seconds} 秒后重试。`,
  }),
  cannotPost: (reason: string): Phrase => ({
    en: `I can't post in that channel (${reason}). Invite me to it or ask an admin to let me post there, or send me a direct message.`,
    zh: `我无法在该频道发言（${reason}）。请邀请我加入或请管理员授予权限，也可以私信我。`,
  }),
  setAside: (requestId: string): Phrase => ({
    en: `Carrel stopped three times while working on this, so I have set it aside. Give whoever runs Carrel this id: \`${requestId}\`.`,
    zh: `处理此请求时 Carrel 三次中断，已将其搁置。请把此编号告知 Carrel 的管理员：\`${requestId}\`。`,
  }),
  internal: (requestId: string): Phrase => ({
    en: `Something went wrong on my side. Try again; if it repeats, give whoever runs Carrel this id: \`${requestId}\`.`,
    zh: `我这边出了问题。请重试；若仍然失败，请把此编号告知 Carrel 的管理员：\`${requestId}\`。`,
  }),
  adminsOnly: {
    en: "Only this channel's admins can change that. Ask one of them.",
    zh: "只有本频道的管理员可以更改此设置。请联系他们。",
  },
};
