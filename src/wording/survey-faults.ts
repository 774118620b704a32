import { count, type Phrase } from "./phrase.ts";

const PLACES = {
  papers: { en: "its paper list", zh: "论文列表" },
  outline: { en: "its outline", zh: "提纲" },
  draft: { en: "a draft", zh: "草稿" },
};

const inEnglish = (notes: Phrase[]): string => notes.map(({ en }) => `${en} `).join("");
const inChinese = (notes: Phrase[]): string => notes.map(({ zh }) => zh).join("");

export const surveyFaults = {
  whatToSurvey: (survey: string): Phrase => ({
    en: `Say what to survey, such as \`${survey} lightweight Transformers in the last three months\`.`,
    zh: `请说明综述的主题，例如 \`${survey} 最近三个月的轻量级 Transformer\`。`,
  }),
  longQuestion: (most: number): Phrase => ({
    en: `A survey's question can have ${most} characters. Shorten it.`,
    zh: `综述的问题最多 ${most} 个字符，请缩短。`,
  }),
  howManyPapers: (most: number): Phrase => ({
    en: `A survey takes 2 to ${most} papers.`,
    zh: `一篇综述可包含 2 到 ${most} 篇论文。`,
  }),
  badOption: (option: string): Phrase => ({
    en: `I don't understand \`${option}\`. A survey takes \`--auto\`, \`--papers N\`, \`--until search\`, \`--until table\` and \`--style NAME\`.`,
    zh: `无法理解 \`${option}\`。可用的选项：\`--auto\`、\`--papers N\`、\`--until search\`、\`--until table\`，以及 \`--style 名称\`。`,
  }),
  onlyAtStart: {
    en: "`--papers` and `--until` are set when a survey starts, and cannot be changed.",
    zh: "`--papers` 和 `--until` 只能在开始综述时设定。",
  },
  nothingFound: (silent: string[], notes: Phrase[]): Phrase => ({
    en: `The search found no papers${silent.length > 0 ? `, and ${silent.join(" and ")} did not answer` : ""}. ${inEnglish(notes)}Try other words or a longer period.`,
    zh: `没有检索到论文${silent.length > 0 ? `，且 ${silent.join("、")} 没有响应` : ""}。${inChinese(notes)}请换个说法或放宽时间范围。`,
  }),
  noneFits: (found: number, barred: { title: string; wording: Phrase }[], notes: Phrase[]): Phrase => ({
    en: `The search found ${count(found, "paper")}, but none that a survey of this question can use. ${barred.map(({ title, wording }) => `${title}: ${wording.en} `).join("")}${inEnglish(notes)}Try other words or a longer period.`,
    zh: `检索到 ${found} 篇论文，但都不能用于这个问题的综述。${barred.map(({ title, wording }) => `${title}：${wording.zh}`).join("")}${inChinese(notes)}请换个说法或放宽时间范围。`,
  }),
  noneRead: (first?: Phrase): Phrase => ({
    en: `None of the survey's papers could be read.${first ? ` The reason for the first: ${first.en}` : ""}`,
    zh: `综述中的论文都未能阅读。${first ? `第一篇的原因：${first.zh}` : ""}`,
  }),
  retracted: { en: "It has been retracted.", zh: "该论文已被撤稿。" },
  removed: { en: "It was removed from the library.", zh: "该论文已从文库中移除。" },
  guarded: (read: string): Phrase => ({
    en: `It is kept from the remote model. Its sender can allow that with \`${read}\`.`,
    zh: `该文件不会发给远程模型。发送者可以通过 \`${read}\` 同意发送。`,
  }),
  nowGuarded: (read: string): Phrase => ({
    en: `This survey holds a private file that may not go to the model that is now set. Its sender can allow that with \`${read}\`; then go on.`,
    zh: `这篇综述包含一个不能发给当前模型的私有文件。发送者可以通过 \`${read}\` 同意发送，然后继续。`,
  }),
  outOfReach: {
    en: "This survey drew on a private file that is no longer available here. Start a new one.",
    zh: "这篇综述用到的一个私有文件在这里已不可用。请重新开始。",
  },
  modelGone: {
    en: "Writing needs a language model, and none is set up. Set `OPENAI_API_KEY` or `OPENAI_BASE_URL`, then go on.",
    zh: "写作需要语言模型，但目前没有配置。请设置 `OPENAI_API_KEY` 或 `OPENAI_BASE_URL` 后继续。",
  },
  gone: { en: "That survey has expired or been erased. Start a new one.", zh: "这篇综述已过期或被删除。请重新开始。" },
  noSuchSurvey: (survey: string, name?: string): Phrase => ({
    en: `You have no survey${name ? ` called ${name}` : ""} here. \`${survey}\` lists yours, and \`${survey} on TOPIC\` starts one.`,
    zh: `你在这里没有${name ? `名为 ${name} 的` : ""}综述。\`${survey}\` 可列出你的综述，\`${survey} 主题\` 可开始新的综述。`,
  }),
  notAt: (at: keyof typeof PLACES, survey: string, name: string): Phrase => ({
    en: `Survey ${name} is not waiting at ${PLACES[at].en}. \`${survey} show ${name}\` says where it is, and \`${survey} on TOPIC\` starts another.`,
    zh: `综述 ${name} 当前没有停在${PLACES[at].zh}这一步。用 \`${survey} show ${name}\` 查看进度。`,
  }),
  movedOn: {
    en: "The survey has moved on since then. Use its latest message.",
    zh: "综述已进入下一步，请使用最新的消息。",
  },
  whatToAdd: {
    en: "Name a paper by its arXiv id, DOI, link or title.",
    zh: "请给出论文的 arXiv 编号、DOI、链接或标题。",
  },
  whatToDrop: (last: number): Phrase => ({
    en: `Give numbers from the list, 1 to ${last}, such as \`2 5 7-9\`.`,
    zh: `请给出列表中的序号（1 到 ${last}），例如 \`2 5 7-9\`。`,
  }),
  keepOne: { en: "That would leave no papers. Add another first.", zh: "这样就没有论文了。请先添加其他论文。" },
  whatOutline: (survey: string): Phrase => ({
    en: `Say what to change, such as \`${survey} outline group by the kind of hardware\`.`,
    zh: `请说明要怎样修改，例如 \`${survey} outline 按硬件类型分组\`。`,
  }),
  whichSection: (sections: number): Phrase => ({
    en: `Give a section's number, 1 to ${sections}, and any wish after it, such as \`2 more on cost\`.`,
    zh: `请给出章节序号（1 到 ${sections}），后面可以写要求，例如 \`2 多写一些成本\`。`,
  }),
};
