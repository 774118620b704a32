import { dayName, emojiNames } from "./digest.ts";
import { count, type Language, type Phrase } from "./phrase.ts";

const spanOf = (days: string[], language: Language): string =>
  days.map((day) => dayName(day, language)).join(language === "zh" ? "至" : " to ");

export const deliveryWords = {
  title: {
    daily: { en: "New on arXiv", zh: "arXiv 新论文" },
    "catch-up": { en: "Catching up on arXiv", zh: "补发 arXiv 新论文" },
    preview: { en: "Digest preview", zh: "每日推荐预览" },
  },
  pickedFrom: (picked: number, considered: number, categories: string[], days: string[]): Phrase => ({
    en: `${picked} of ${count(considered, "paper")} in ${categories.join(", ")} · ${spanOf(days, "en")}`,
    zh: `从 ${categories.join("、")} 的 ${considered} 篇中选出 ${picked} 篇 · ${spanOf(days, "zh")}`,
  }),
  howToReact: (emoji: string[], votes: number): Phrase => ({
    en: `React with ${emojiNames(emoji).join(" or ")}, or press Read, for a note in the paper's thread${votes > 1 ? ` once ${votes} people ask` : ""}. 👍 and 👎 tune the picks.`,
    zh: `${votes > 1 ? `满 ${votes} 人` : ""}回应 ${emojiNames(emoji).join(" ")} 或点按钮，笔记就会发到该论文的讨论串。👍 和 👎 可调整推荐。`,
  }),
  lacking: (categories: string[]): Phrase => ({
    en: `I could not get all of ${categories.join(", ")} from arXiv. The rest will count towards a later digest.`,
    zh: `未能从 arXiv 完整获取 ${categories.join("、")}，其余论文会计入之后的推荐。`,
  }),
  feedDown: (reason: string, status: string): Phrase => ({
    en: `The digest is late: I can't get arXiv's listings (${reason}). I'll keep trying, and send it when they are back. \`${status}\` says more.`,
    zh: `每日推荐延迟了：无法获取 arXiv 的列表（${reason}）。我会继续重试，恢复后即补发。\`${status}\` 可查看详情。`,
  }),
  failing: (requestId: string): Phrase => ({
    en: `The digest is late: making it keeps failing on my side. I'll keep trying. Give whoever runs Carrel this id: \`${requestId}\`.`,
    zh: `每日推荐延迟了：生成时反复出错。我会继续重试。请把此编号告知 Carrel 的管理员：\`${requestId}\`。`,
  }),
  picking: { en: "Picking papers…", zh: "正在挑选论文…" },
  noFeedNow: (reason: string): Phrase => ({
    en: `I can't get arXiv's listings (${reason}). Try again in a few minutes.`,
    zh: `无法获取 arXiv 的列表（${reason}）。请过几分钟再试。`,
  }),
  nothingNew: {
    en: "arXiv has announced nothing in these categories that has not come here already.",
    zh: "这些分类下，arXiv 暂无尚未推荐过的新论文。",
  },
  noneMatched: {
    en: "No new paper fits: each has an excluded word, or is by none of the authors followed here.",
    zh: "没有合适的新论文：它们或含有排除词，或不是所关注作者的。",
  },
  asking: (have: number, needed: number): Phrase => ({
    en: `${have} of ${needed} votes for a read`,
    zh: `精读已有 ${have} 票，需 ${needed} 票`,
  }),
  requested: { en: "Read requested: the note will be in the thread", zh: "已请求精读，笔记将发到讨论串" },
  read: { en: "Read: the note is in the thread", zh: "已精读，笔记见讨论串" },
  readDone: {
    en: "The note is ready, and the paper is in your library. Ask about it here.",
    zh: "笔记已写好，论文已加入你的文库。可以在这里提问。",
  },
  readFailed: { en: "That read did not work. The reason is above.", zh: "这次精读没有成功，原因见上。" },
  alreadyRead: {
    en: "That paper has been read: the note is in its thread, and it is in your library.",
    zh: "这篇已经读过：笔记在它的讨论串里，论文也已在你的文库中。",
  },
  alreadyAsked: { en: "You have already asked for this read.", zh: "你已经请求过精读这篇。" },
  takeBack: { en: "Take it back", zh: "撤回" },
  takenBack: { en: "Taken back.", zh: "已撤回。" },
  noted: { en: "Noted for the next digest.", zh: "已记下，下次推荐会参考。" },
};
