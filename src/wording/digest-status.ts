import { dayName } from "./digest.ts";
import { count, type Phrase } from "./phrase.ts";

const outcomes = (papers: number) => ({
  sent: { en: `sent ${count(papers, "paper")}.`, zh: `已推送 ${papers} 篇。` },
  quiet: { en: "arXiv had nothing new, so I sent nothing.", zh: "arXiv 没有新论文，因此没有推送。" },
  no_match: {
    en: "nothing sent, as each new paper had an excluded word or none of the followed authors.",
    zh: "新论文或含有排除词，或不是所关注作者的，因此没有推送。",
  },
  not_allowed: {
    en: "not sent, as whoever runs Carrel had not allowed this place.",
    zh: "此处当时未获许可，没有推送。",
  },
  cannot_post: { en: "not sent, as I was not allowed to post here.", zh: "我当时无法在此发言，没有推送。" },
  failed: { en: "failed on my side. I am trying again.", zh: "生成时出错，正在重试。" },
});

export const statusWords = {
  last: (when: string, kind: keyof ReturnType<typeof outcomes>, papers = 0): Phrase => ({
    en: `Last digest, ${dayName(when, "en")}: ${outcomes(papers)[kind].en}`,
    zh: `上一次（${dayName(when, "zh")}）：${outcomes(papers)[kind].zh}`,
  }),
};

export const feedWords = {
  failing: (since: string, reason: string): Phrase => ({
    en: `has been failing since ${dayName(since, "en")} (${reason}). I keep trying, and will catch up.`,
    zh: `自 ${dayName(since, "zh")} 起获取失败（${reason}）。我会继续重试并补发。`,
  }),
  notFetched: { en: "has not been fetched yet.", zh: "尚未获取。" },
  waiting: (day: string): Phrase => ({
    en: `was last seen for ${dayName(day, "en")}. Nothing has failed.`,
    zh: `最近一期是 ${dayName(day, "zh")}，没有故障。`,
  }),
  quiet: (day: string): Phrase => ({
    en: `is quiet: arXiv announced nothing for ${dayName(day, "en")}, as at weekends and on holidays.`,
    zh: `${dayName(day, "zh")}没有新论文（周末和假日通常如此），并非故障。`,
  }),
  announced: (papers: number, day: string, isWeekend: boolean): Phrase => ({
    en: `had ${count(papers, "new paper")} on ${dayName(day, "en")}.${isWeekend ? " arXiv is quiet at weekends." : ""}`,
    zh: `${dayName(day, "zh")}有 ${papers} 篇新论文。${isWeekend ? "arXiv 周末不发布。" : ""}`,
  }),
};

export const queueWords = {
  empty: { en: "No read is waiting here.", zh: "这里没有排队中的精读。" },
  counts: (reading: number, waiting: number): Phrase => ({
    en: `${reading} being read, ${waiting} waiting.`,
    zh: `${reading} 篇正在精读，${waiting} 篇在排队。`,
  }),
  reading: { en: "Now: ", zh: "正在读：" },
  askers: (people: number): Phrase => ({ en: `${people} people asked`, zh: `${people} 人请求` }),
  howToCancel: (queue: string): Phrase => ({
    en: `\`${queue} cancel 1\` cancels one, and \`${queue} cancel all\` all that wait.`,
    zh: `\`${queue} cancel 1\` 取消一项，\`${queue} cancel all\` 取消全部排队项。`,
  }),
  cancelled: (titles: string[]): Phrase =>
    titles.length === 1
      ? { en: `Cancelled: ${titles[0]}`, zh: `已取消：${titles[0]}` }
      : { en: `Cancelled ${titles.length} reads.`, zh: `已取消 ${titles.length} 项精读。` },
  goesAhead: {
    en: "That read goes ahead, as it has just started or others still want it.",
    zh: "这项精读已经开始，或仍有其他人需要，因此会继续。",
  },
};
