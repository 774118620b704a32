import { count, type Phrase } from "./phrase.ts";

export const libraryWords = {
  fileRemoved: {
    en: "That paper has been removed. Send it again if you want it back.",
    zh: "这篇论文已被删除。如需恢复，请重新发送。",
  },
  notHere: (library: string): Phrase => ({
    en: `I have no such paper here. \`${library}\` lists the ones I have.`,
    zh: `这里没有这篇论文。\`${library}\` 可列出已有的论文。`,
  }),
  whichPaper: (library: string): Phrase => ({
    en: `Which paper? Add its id or words from its title; \`${library}\` lists them.`,
    zh: `哪一篇？请加上编号或标题中的词；\`${library}\` 可列出论文。`,
  }),
  severalMatch: (candidates: string[]): Phrase => ({
    en: `Several papers match: ${candidates.join("; ")}. Ask again with the id of one.`,
    zh: `有多篇论文匹配：${candidates.join("；")}。请用其中一篇的编号重新请求。`,
  }),
  empty: (read: string): Phrase => ({
    en: `No papers here yet. Start with \`${read}\`, or send a PDF.`,
    zh: `这里还没有论文。可用 \`${read}\` 开始，或直接发来 PDF。`,
  }),
  heading: (total: number, direct: boolean): Phrase => ({
    en: `${direct ? "Your library" : "This channel's shelf"}: ${count(total, "paper")}`,
    zh: `${direct ? "你的文库" : "本频道的书架"}：${total} 篇`,
  }),
  abstractOnly: { en: "abstract only", zh: "仅摘要" },
  notYoursToRemove: {
    en: "Only whoever added that paper, or one of this channel's admins, can remove it.",
    zh: "只有添加这篇论文的人或本频道的管理员可以删除它。",
  },
  confirmRemoval: (title: string, notes: number): Phrase => ({
    en: `Remove “${title}”${notes > 0 ? `, and ${count(notes, "note")} written on it here` : ""}?`,
    zh: `删除《${title}》${notes > 0 ? `及在这里为它写的 ${notes} 条笔记` : ""}？`,
  }),
  removed: (title: string): Phrase => ({ en: `Removed “${title}” from here.`, zh: `已从这里移除《${title}》。` }),
  unshelved: {
    en: "Removed the file and my posts about it from here. It stays in its sender's own library.",
    zh: "已从这里移除该文件及我发的相关消息。它仍保留在发送者自己的文库中。",
  },
  erased: (messagesLeft: number): Phrase => ({
    en: `Erased the file, its text and notes, and my posts about it.${messagesLeft > 0 ? ` I could not delete ${count(messagesLeft, "message")} of mine; an admin can.` : ""} Your own copy is untouched.`,
    zh: `已清除该文件、其文本和笔记，以及我发的相关消息。${messagesLeft > 0 ? `有 ${messagesLeft} 条消息我无法删除，可请管理员处理。` : ""}你自己的那份未作改动。`,
  }),
};

export const queryWords = {
  mine: { en: "yours", zh: "你的" },
  lab: { en: "on the lab's shelves", zh: "实验室书架上的" },
  period: (first: string | undefined, last: string | undefined): Phrase => {
    if (!last) return { en: `read since ${first}`, zh: `${first} 以来读的` };
    if (!first) return { en: `read by ${last}`, zh: `${last} 及之前读的` };
    if (first === last) return { en: `read on ${first}`, zh: `${first} 读的` };
    return { en: `read from ${first} to ${last}`, zh: `${first} 至 ${last} 读的` };
  },
  year: (year: number): Phrase => ({ en: `published in ${year}`, zh: `${year} 年发表` }),
  author: (name: string): Phrase => ({ en: `by ${name}`, zh: `作者 ${name}` }),
  tag: (tag: string): Phrase => ({ en: `tagged ${tag}`, zh: `标签 ${tag}` }),
  starred: { en: "starred by you", zh: "你加了星标" },
  topic: (topic: string): Phrase => ({
    en: `“${topic}” in the title, abstract or tags`,
    zh: `标题、摘要或标签含“${topic}”`,
  }),
  latest: (amount: number): Phrase => ({ en: `the latest ${amount}`, zh: `最近 ${amount} 篇` }),
  matches: (total: number): Phrase => ({ en: count(total, "paper"), zh: `共 ${total} 篇` }),
  noMatch: (library: string): Phrase => ({
    en: `No papers match. \`${library} search WORDS\` looks inside papers and notes.`,
    zh: `没有符合条件的论文。\`${library} search 关键词\` 可搜索论文全文和笔记。`,
  }),
  closest: { en: "By their text, these come closest:", zh: "按全文内容，最接近的是：" },
  nothingShared: (library: string): Phrase => ({
    en: `No channel shares its shelf with you yet. A channel's admin can, with \`${library} share\` there.`,
    zh: `还没有频道向你共享书架。频道管理员可在频道里用 \`${library} share\` 共享。`,
  }),
  shown: (first: number, last: number, total: number): Phrase => ({
    en: `${first}–${last} of ${total}, the latest first.`,
    zh: `第 ${first}–${last} 篇，共 ${total} 篇，最近的在前。`,
  }),
  pastTheEnd: (pages: number): Phrase => ({
    en: `That list has only ${count(pages, "page")}.`,
    zh: `该列表只有 ${pages} 页。`,
  }),
  nextPage: (command: string): Phrase => ({ en: `Next: \`${command}\`.`, zh: `下一页：\`${command}\`。` }),
  more: { en: "More", zh: "更多" },
};

export const searchWords = {
  howTo: (library: string): Phrase => ({
    en: `Search for what? Add some words, as in \`${library} search label smoothing\`.`,
    zh: `要搜索什么？请加上关键词，例如 \`${library} search 标签平滑\`。`,
  }),
  papers: { en: "Closest papers", zh: "最接近的论文" },
  notes: { en: "Notes", zh: "笔记" },
  nothing: {
    en: "No paper or note here matches. Try fewer or other words.",
    zh: "这里没有匹配的论文或笔记。请减少或更换关键词。",
  },
};

export const libraryUsages: [usage: string, words: Phrase][] = [
  ["starred by Hinton last month", { en: "List papers; mix any filters", zh: "列出论文；条件可任意组合" }],
  ["recent", { en: "The last 30 days", zh: "最近 30 天读过的" }],
  ["search WORDS", { en: "Look inside papers and notes", zh: "搜索论文全文和笔记" }],
  ["star [PAPER]", { en: "Star a paper; unstar undoes it", zh: "加星标；unstar 取消" }],
  ["status [PAPER] to-read|reading|done", { en: "Say how far you are", zh: "设置阅读状态" }],
  ["tag [PAPER] TAG", { en: "Tag a paper; untag undoes it, tags lists them", zh: "加标签；untag 删除，tags 列出" }],
  ["note [PAPER:] TEXT", { en: "Keep a note of your own; notes lists them", zh: "记下自己的笔记；notes 列出" }],
  [
    "correct [PAPER] year=2020",
    { en: "Correct its title, authors, year, venue or doi", zh: "更正标题、作者、年份、出处或 DOI" },
  ],
  [
    "share",
    {
      en: "Open this channel's shelf to the workspace; unshare stops it",
      zh: "向工作区共享本频道的书架；unshare 停止",
    },
  ],
];
