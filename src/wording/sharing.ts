import { count, type Phrase } from "./phrase.ts";

export const shareWords = {
  onlyChannels: {
    en: "Your own library is never shared. To share a channel's shelf, give this command in that channel.",
    zh: "你的个人文库不会被共享。要共享频道的书架，请在该频道里使用这个命令。",
  },
  confirmUploads: (uploads: number): Phrase => ({
    en: `This shelf holds ${count(uploads, "uploaded file or imported record", "uploaded files or imported records")}. Sharing opens them to everyone in this workspace, even if this channel is private.`,
    zh: `这个书架上有 ${uploads} 个上传的文件或导入的题录。共享后，即使本频道是私密的，工作区里的所有人也能读到其中的内容。`,
  }),
  shareButton: { en: "Share the shelf", zh: "共享书架" },
  shared: (library: string): Phrase => ({
    en: `This channel's shelf is shared. Members of this workspace can now find its papers, uploads, tags and notes, and who read them, from other channels and direct messages. I never name this channel. \`${library} unshare\` stops it.`,
    zh: `本频道的书架已共享。工作区成员现在可以在其他频道和私信里查到其中的论文、上传的文件、标签、笔记以及谁读过。我不会提及本频道的名称。\`${library} unshare\` 可停止共享。`,
  }),
  unshared: {
    en: "This channel's shelf is no longer shared. What people have already saved to their libraries stays there.",
    zh: "本频道的书架已停止共享。大家已存入各自文库的内容仍会保留。",
  },
  alreadyRead: { en: "Already read by ", zh: "已读过的人：" },
  readBy: { en: "read by ", zh: "读过的人：" },
  colleague: { en: "a colleague", zh: "一位同事" },
  threadOf: (day: string): Phrase => ({ en: `thread of ${day}`, zh: `${day} 的讨论` }),
  andMore: (more: number): Phrase => ({ en: ` and ${more} more`, zh: ` 及另外 ${more} 人` }),
};
