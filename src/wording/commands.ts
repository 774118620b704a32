import { count, type Phrase } from "./phrase.ts";

export const commandWords = {
  helpOpening: {
    en: "I read papers and answer questions about them. Every citation is a quote that I found on the page it names.",
    zh: "我可以阅读论文并回答相关问题。每条引文都是我在所标页码上找到的原文。",
  },
  /** Each group runs from this command to the next group, in the registry's order. */
  helpGroupFrom: {
    read: { en: "Reading", zh: "阅读" },
    ask: { en: "Asking", zh: "提问" },
    library: { en: "The library", zh: "文库" },
    search: { en: "Searching and writing", zh: "检索与写作" },
    digest: { en: "Keeping up", zh: "跟进新论文" },
    index: { en: "Settings and upkeep", zh: "设置与维护" },
  } as Record<string, Phrase | undefined>,
  helpClosing: {
    en: "You can also send a PDF, or just ask in a paper's thread.",
    zh: "也可以直接发来 PDF，或在论文的讨论串里提问。",
  },
  helpOnOne: (help: string): Phrase => ({
    en: `\`${help} NAME\` shows what to type after a command.`,
    zh: `\`${help} 命令名\` 会显示该命令的用法。`,
  }),
  stopping: (jobs: number): Phrase => ({ en: `Stopping ${count(jobs, "task")}.`, zh: `正在停止 ${jobs} 个任务。` }),
  nothingToCancel: { en: "You have nothing running here.", zh: "你在这里没有进行中的任务。" },
  muted: (unmute: string): Phrase => ({
    en: `I'll stay quiet here unless you mention me. \`${unmute}\` undoes this.`,
    zh: `除非被 @，我不会在这里发言。用 \`${unmute}\` 可恢复。`,
  }),
  unmuted: { en: "I'm listening here again.", zh: "我会继续在这里回答。" },
  muteNeedsThread: {
    en: "Muting is for one thread. Mention me there and say `mute`.",
    zh: "静音只对单个讨论串有效。请在该讨论串里 @ 我并输入 `mute`。",
  },
  uploadPolicy: {
    read: { en: "I read every PDF dropped in this channel.", zh: "我会阅读发到本频道的每个 PDF。" },
    ask: { en: "I ask before reading a PDF dropped in this channel.", zh: "阅读发到本频道的 PDF 之前，我会先询问。" },
    ignore: {
      en: "I leave PDFs in this channel alone unless you mention me.",
      zh: "除非被 @，我不会处理本频道的 PDF。",
    },
  },
  uploadChoices: (uploads: string): Phrase => ({
    en: `To change that, type \`${uploads}\` and then read, ask or ignore.`,
    zh: `如需更改，请输入 \`${uploads}\` 加 read、ask 或 ignore。`,
  }),
  uploadsNeedChannel: {
    en: "That setting is for channels. Here I read every PDF you send.",
    zh: "此设置只适用于频道。在这里，你发来的 PDF 我都会读。",
  },
  languageChoices: (language: string): Phrase => ({
    en: `Type \`${language} en\` or \`${language} zh\`. Add \`channel\` to set it for everyone here.`,
    zh: `请输入 \`${language} en\` 或 \`${language} zh\`。加上 \`channel\` 则对本频道所有人生效。`,
  }),
  languageSet: (forChannel: boolean): Phrase => ({
    en: `I'll use English ${forChannel ? "in this channel" : "with you"}, unless I'm asked in another language.`,
    zh: `${forChannel ? "在本频道" : "与你交流时"}我会使用中文，除非提问使用了其他语言。`,
  }),
};
