import { count, type Language, type Phrase } from "./phrase.ts";

const DAY_NAMES = {
  en: ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"],
  zh: ["周日", "周一", "周二", "周三", "周四", "周五", "周六"],
};

/** "Mon 3 Nov", from YYYY-MM-DD. A time after the day is kept. */
export function dayName(when: string, language: Language): string {
  const date = new Date(when.slice(0, 10));
  const weekday = DAY_NAMES[language][date.getUTCDay()];
  const day =
    language === "zh"
      ? `${date.getUTCMonth() + 1}月${date.getUTCDate()}日${weekday}`
      : `${weekday} ${date.getUTCDate()} ${date.toUTCString().slice(8, 11)}`;
  return day + when.slice(10);
}

function daysName(days: number[]): Phrase {
  if (days.length === 7) return { en: "every day", zh: "每天" };
  if (days.join("") === "12345") return { en: "on weekdays", zh: "每个工作日" };
  const named = (language: Language) => days.map((day) => DAY_NAMES[language][day]);
  return { en: `on ${named("en").join(", ")}`, zh: `每${named("zh").join("、")}` };
}

/** A custom emoji is known by its name. */
export const emojiNames = (emoji: string[]): string[] => emoji.map((one) => (/^[\w+-]+$/.test(one) ? `:${one}:` : one));

export const digestWords = {
  added: { en: "Added to the digest.", zh: "已加入每日推荐。" },
  saved: { en: "Saved.", zh: "已保存。" },
  removed: { en: "Removed. These are left:", zh: "已删除。还剩下：" },
  removedAll: { en: "Removed. No more digests will come here.", zh: "已删除。这里不会再收到每日推荐。" },
  firstSteps: (digest: string): Phrase => ({
    en: `\`${digest} now\` shows a preview. \`${digest} set time: 9:00 zone: Europe/Berlin\` changes when it comes.`,
    zh: `\`${digest} now\` 可立即预览；\`${digest} set time: 9:00 zone: Asia/Shanghai\` 可修改推送时间。`,
  }),
  noExamplesYet: (name: string): Phrase => ({
    en: `No public paper here matches the \`library:\` of “${name}” yet. Papers count as examples once they do.`,
    zh: `这里还没有符合“${name}”的 \`library:\` 条件的公开论文。一旦有了，就会用作示例。`,
  }),
  moreInHelp: (digest: string): Phrase => ({
    en: `\`${digest} help\` lists what you can set.`,
    zh: `\`${digest} help\` 可列出全部设置。`,
  }),
  like: (titles: string[]): Phrase => ({ en: `like ${titles.join("; ")}`, zh: `类似 ${titles.join("；")}` }),
  fromLibrary: ({ starred, tag }: { starred?: boolean; tag?: string }): Phrase => {
    if (tag) return { en: `like the papers tagged ${tag}`, zh: `类似标签为 ${tag} 的论文` };
    return starred
      ? { en: "like your starred papers", zh: "类似你的星标论文" }
      : { en: "like the papers read here", zh: "类似这里读过的论文" };
  },
  follows: (authors: string[]): Phrase => ({ en: `follows ${authors.join(", ")}`, zh: `关注 ${authors.join("、")}` }),
  byAuthors: (authors: string[]): Phrase => ({
    en: `Papers by ${authors.join(", ")}`,
    zh: `${authors.join("、")} 的论文`,
  }),
  excludes: (words: string[]): Phrase => ({ en: `without ${words.join(", ")}`, zh: `排除 ${words.join("、")}` }),
  size: (size: number): Phrase => ({ en: `Up to ${count(size, "paper")} at a time.`, zh: `每次最多 ${size} 篇。` }),
  timetable: (size: number, { time, zone, days }: { time: string; zone: string; days: number[] }): Phrase => ({
    en: `Up to ${count(size, "paper")} ${daysName(days).en} at ${time} (${zone}).`,
    zh: `${daysName(days).zh} ${time}（${zone}）推送，最多 ${size} 篇。`,
  }),
  reading: (emoji: string[], votes: number): Phrase => ({
    en: `A paper is read when ${count(votes, "person asks", "people ask")} with ${emojiNames(emoji).join(" or ")}.`,
    zh: `${votes} 人用 ${emojiNames(emoji).join(" 或 ")} 回应后开始精读。`,
  }),
  fewEmoji: {
    en: "Telegram offers only some emoji as reactions, so check that yours is among them.",
    zh: "Telegram 只允许部分表情作为回应，请确认所选表情在其中。",
  },
  roundupIsOn: { en: "A round-up comes each week, on Friday at 15:00.", zh: "每周五 15:00 另有一份回顾。" },
  next: (when: string): Phrase => ({ en: `Next: ${dayName(when, "en")}.`, zh: `下一次：${dayName(when, "zh")}。` }),
  overdue: {
    en: "A digest is due, and comes as soon as it can be made.",
    zh: "有一期推荐已到时间，生成后会立即发送。",
  },
  paused: (digest: string): Phrase => ({
    en: `Paused. \`${digest} resume\` starts it again.`,
    zh: `已暂停。\`${digest} resume\` 可恢复。`,
  }),
  onRequest: (digest: string): Phrase => ({
    en: `Nothing can be delivered here unasked. \`${digest} now\` gives what is new since you last asked.`,
    zh: `这里无法主动推送。\`${digest} now\` 可获取上次之后的新论文。`,
  }),
  usages: [
    { usage: 'add cs.CL "long-context inference"', does: { en: "adds an interest", zh: "添加一个兴趣" } },
    { usage: "edit 1 exclude: survey", does: { en: "changes one", zh: "修改某个兴趣" } },
    { usage: "remove 1", does: { en: "removes one, or all", zh: "删除某个兴趣，all 为全部" } },
    { usage: "set time: 8:30 days: mon-fri", does: { en: "changes the settings", zh: "修改设置" } },
    { usage: "list", does: { en: "shows all of that", zh: "查看兴趣和设置" } },
    { usage: "now", does: { en: "shows a preview", zh: "立即预览" } },
    { usage: "status", does: { en: "says why nothing came", zh: "查看为何没有推送" } },
    { usage: "pause", does: { en: "stops it until you resume it", zh: "暂停，resume 可恢复" } },
    { usage: "roundup on", does: { en: "adds a weekly round-up", zh: "开启每周回顾" } },
  ],
  options: {
    en: "An interest takes `name:`, `about:`, `categories:`, `like:` (example papers), `library:` (all, starred or a tag), `authors:` and `exclude:`. The settings are `time:`, `zone:`, `days:`, `size:`, `votes:` (people needed for a read) and `emoji:`.",
    zh: "兴趣可带 `name:`、`about:`、`categories:`、`like:`（示例论文）、`library:`（all、starred 或标签）、`authors:` 和 `exclude:`。设置有 `time:`、`zone:`、`days:`、`size:`、`votes:`（精读所需人数）和 `emoji:`。",
  },
};
