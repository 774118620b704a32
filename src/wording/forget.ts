import { count, type Phrase, platformList } from "./phrase.ts";

export const forgetWords = {
  howTo: (forget: string, remove: string): Phrase => ({
    en: `\`${forget} me\` deletes all your data, after asking. To drop one paper, use \`${remove}\`.`,
    zh: `\`${forget} me\` 会在确认后删除你的全部数据。如果只想移除一篇论文，请用 \`${remove}\`。`,
  }),
  directOnly: {
    en: "This concerns your own data, so send me `forget me` in a direct message.",
    zh: "这涉及你的个人数据，请私信向我发送 `forget me`。",
  },
  warning: (papers: number, notes: number, platforms: string[]): Phrase => ({
    en: `This deletes your library (${count(papers, "paper")}, ${count(notes, "note")} of your own), your questions, saved notes, settings and API tokens, and your uploads wherever you sent them. It covers your accounts on ${platformList(platforms, "en")}, and cannot be undone. Would you like an export first?`,
    zh: `这将删除你的文库（${papers} 篇论文、${notes} 条你自己的笔记）、提问、保存的笔记、设置和 API 令牌，以及你在各处上传的文件。范围包括你在 ${platformList(platforms, "zh")} 上的账号，且无法恢复。要先导出一份吗？`,
  }),
  whatStays: {
    en: "Published papers that you read in a channel stay on its shelf with their tags, without your name. Messages stay in the chat, except mine about your uploads.",
    zh: "你在频道里读过的公开论文及其标签会留在该频道的书架上，但不再带有你的名字。聊天记录会保留，我发的与你上传文件有关的消息除外。",
  },
  typedChoices: (forget: string): Phrase => ({
    en: `You can also type \`${forget} me export\` or \`${forget} me confirm\`.`,
    zh: `也可以输入 \`${forget} me export\` 导出，或 \`${forget} me confirm\` 删除。`,
  }),
  exportButton: { en: "Export my data", zh: "导出我的数据" },
  eraseButton: { en: "Delete my data", zh: "删除我的数据" },
  exported: {
    en: "Here is what I keep about you. It names your PDFs, but does not hold them. Nothing has been deleted.",
    zh: "这是我保存的关于你的数据，其中列出了 PDF 的名称，但不含文件本身。目前尚未删除任何内容。",
  },
  notByToken: {
    en: "An API token cannot delete its owner. Send `forget me` from a chat or the terminal.",
    zh: "API 令牌不能删除其所有者。请在聊天或终端里发送 `forget me`。",
  },
  nothingKept: { en: "I keep nothing about you.", zh: "我没有保存关于你的任何数据。" },
  done: (messagesLeft: number): Phrase => ({
    en: `Your data is deleted.${messagesLeft > 0 ? ` I could not delete ${count(messagesLeft, "message")} of mine about your uploads; an admin can.` : ""} If you write to me again, you start afresh.`,
    zh: `你的数据已删除。${messagesLeft > 0 ? `有 ${messagesLeft} 条与你上传文件有关的消息我无法删除，可请管理员处理。` : ""}再次给我发消息时，一切将从头开始。`,
  }),
};
