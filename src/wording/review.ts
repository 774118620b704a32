import type { Phrase } from "./phrase.ts";

export const REJECTION_REASONS: Phrase[] = [
  { en: "Inaccurate", zh: "不准确" },
  { en: "Too shallow", zh: "太浅" },
  { en: "Too long", zh: "太长" },
];

export const reviewWords = {
  ask: { en: "Ask", zh: "提问" },
  save: { en: "Save", zh: "保存" },
  reject: { en: "Reject", zh: "退回" },
  redo: { en: "Redo", zh: "重写" },
  translate: { en: "Translate", zh: "翻译" },
  edit: { en: "Edit", zh: "编辑" },
  saved: (note: string): Phrase => ({
    en: `Saved to your library. \`${note}\` shows it again.`,
    zh: `已保存到你的文库。用 \`${note}\` 可再次查看。`,
  }),
  sendYourVersion: (cancel: string): Phrase => ({
    en: `Reply with your version of the note, and I'll keep that instead. \`${cancel}\` leaves it as it is.`,
    zh: `请回复你修改后的笔记，我会保存你的版本。输入 \`${cancel}\` 则保持原样。`,
  }),
  savedEdit: (note: string): Phrase => ({
    en: `Your version is saved. \`${note}\` in a direct message shows it again.`,
    zh: `你的版本已保存。私信输入 \`${note}\` 可再次查看。`,
  }),
  rejected: { en: "Rejected. What was wrong with it?", zh: "已退回。问题出在哪里？" },
  otherReason: { en: "Something else", zh: "其他原因" },
  sendYourReason: { en: "Reply with your reason.", zh: "请回复你的理由。" },
  reasonKept: { en: "I've kept your reason with the note.", zh: "你的理由已随笔记保存。" },
  redoWhich: { en: "Which part shall I redo?", zh: "重写哪一部分？" },
  wholeNote: { en: "All", zh: "全部" },
  redoing: { en: "Rewriting…", zh: "正在重写…" },
  intoWhich: { en: "Into which language?", zh: "翻译成哪种语言？" },
  otherLanguage: { en: "Another", zh: "其他语言" },
  sendLanguage: { en: "Reply with the language's name.", zh: "请回复语言名称。" },
  translating: { en: "Translating…", zh: "正在翻译…" },
  needsModel: {
    en: "That needs a language model, and none is set. Whoever runs Carrel can set OPENAI_API_KEY or OPENAI_BASE_URL.",
    zh: "此操作需要语言模型，但尚未配置。Carrel 的管理员可以设置 OPENAI_API_KEY 或 OPENAI_BASE_URL。",
  },
  needsConsent: {
    en: "That needs the model, and this file's sender has not cleared it. They can read it again and choose to send it.",
    zh: "此操作需要模型，但文件的发送者尚未同意。发送者可以重新阅读该文件并选择发送。",
  },
  noNote: (read: string): Phrase => ({
    en: `There is no note on that paper here. \`${read}\` writes one.`,
    zh: `这里还没有这篇论文的笔记。用 \`${read}\` 可以写一份。`,
  }),
  yourVersion: {
    en: "Your own version. Its words and quotes are not checked.",
    zh: "你自己的版本，其中的文字和引文未经核对。",
  },
  standing: {
    saved: { en: "You saved this note.", zh: "你已保存这份笔记。" },
    unreviewed: { en: "Unreviewed: you have not saved this note.", zh: "未审阅：你尚未保存这份笔记。" },
  },
  youRejected: (reason?: string): Phrase => ({
    en: `You rejected this note${reason ? `: ${reason}` : "."}`,
    zh: `你退回了这份笔记${reason ? `：${reason}` : "。"}`,
  }),
};
