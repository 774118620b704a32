import type { Phrase } from "./phrase.ts";

const quoted = (texts: string[]): string[] => texts.map((text) => `“${text}”`);

export const literatureWords = {
  whatToSearch: (command: string): Phrase => ({
    en: `What shall I search for? Try \`${command} lightweight Transformers since 2023\`.`,
    zh: `要搜索什么？例如 \`${command} 2023 年以来的轻量级 Transformer\`。`,
  }),
  backwardDates: (from: string, until: string): Phrase => ({
    en: `No paper can be from ${from} or later and also from ${until} or earlier. Check the dates.`,
    zh: `没有论文能既不早于 ${from} 又不晚于 ${until}。请检查日期。`,
  }),
  outage: (services: string[]): Phrase => ({
    en: `I could not finish the search: ${services.join(", ")} did not answer. Try again in a few minutes.`,
    zh: `未能完成搜索：${services.join("、")} 没有响应。请过几分钟再试。`,
  }),
  searchForgotten: (command: string): Phrase => ({
    en: `I have no search here to go on from. Start one with \`${command}\` and a topic.`,
    zh: `这里没有可以继续的搜索。请用 \`${command}\` 加上主题开始新的搜索。`,
  }),
  noList: (search: string): Phrase => ({
    en: `There is no list here to pick from. \`${search} TOPIC\` makes one, or name the paper by its id, DOI or title.`,
    zh: `这里没有可供选择的列表。用 \`${search} 主题\` 生成一份，或给出论文的编号、DOI 或标题。`,
  }),
  noSuchNumber: (number: string, count: number): Phrase => ({
    en: `The last list has no number ${number}. Pick one from 1 to ${count}.`,
    zh: `上一个列表里没有第 ${number} 篇。请在 1 到 ${count} 之间选择。`,
  }),

  searchedFor: (queries: string[], refined: string | undefined): Phrase => ({
    en: `Searched for ${quoted(queries).join(", ")}${refined ? `, then “${refined}”` : ""}`,
    zh: `已搜索${quoted(queries).join("、")}${refined ? `，随后改搜“${refined}”` : ""}`,
  }),
  byAuthors: (names: string[]): Phrase => ({ en: `by ${names.join(" and ")}`, zh: `作者 ${names.join("、")}` }),
  between: (from: string | undefined, until: string | undefined): Phrase => ({
    en: [from && `from ${from}`, until && `until ${until}`].filter(Boolean).join(" "),
    zh: [from && `自 ${from} 起`, until && `至 ${until} 止`].filter(Boolean).join(""),
  }),
  without: (topics: string[]): Phrase => ({
    en: `without ${quoted(topics).join(", ")}`,
    zh: `不含${quoted(topics).join("、")}`,
  }),
  newest: { en: "newest first", zh: "按时间从新到旧" },
  cited: { en: "most cited first", zh: "按被引次数排序" },

  inYourLibrary: { en: "In your library", zh: "你的文库中" },
  onTheShelf: { en: "On the shelf", zh: "书架上" },
  inTheLiterature: { en: "In the literature", zh: "其他文献" },
  looseMatches: { en: "Only loosely related", zh: "仅部分相关" },
  inLibrary: { en: "in the library", zh: "已在文库中" },
  alsoOnArxiv: { en: "also on arXiv", zh: "arXiv 上也有" },
  retracted: { en: "RETRACTED", zh: "【已撤稿】" },
  citations: (count: number): Phrase => ({
    en: `${count.toLocaleString("en")} citation${count === 1 ? "" : "s"}`,
    zh: `被引 ${count} 次`,
  }),
  more: { en: "More", zh: "更多" },
  howToAmend: (search: string, compare?: string): Phrase => ({
    en: `To go on: \`${search} more, but after 2023\`${compare ? `, or \`${compare} 1, 2\`` : ""}.`,
    zh: `如需继续：\`${search} 更多，但要 2023 年以后的\`${compare ? `，或 \`${compare} 1, 2\`` : ""}。`,
  }),
  atMost: (count: number): Phrase => ({ en: `I show ${count} at a time.`, zh: `每次最多显示 ${count} 篇。` }),

  noneFound: {
    en: "I found no such paper. Try fewer words, other words or wider dates.",
    zh: "没有找到这样的论文。请减少或更换关键词，或放宽日期。",
  },
  noMore: {
    en: "I found no more such papers. Try other words or wider dates.",
    zh: "没有找到更多这样的论文。请更换关键词或放宽日期。",
  },
  noneSoFar: {
    en: "The search is incomplete: the sources that answered have no such paper.",
    zh: "搜索不完整：有响应的来源中没有这样的论文。",
  },
  unanswered: (services: string[]): Phrase => ({
    en: `${services.join(", ")} did not answer, so papers may be missing.`,
    zh: `${services.join("、")} 没有响应，结果可能不全。`,
  }),
  retractionsUnchecked: { en: "I could not check for retractions.", zh: "未能核查撤稿情况。" },
  fromCache: (day: string): Phrase => ({
    en: `I used results saved on ${day} instead.`,
    zh: `已改用 ${day} 保存的结果。`,
  }),
  modelFailed: {
    en: "The model gave no usable answer, so I searched without it.",
    zh: "模型没有给出可用的回答，本次搜索未使用模型。",
  },
  byGlossary: (untranslated: string[]): Phrase => ({
    en: `I put the topic into English with a small glossary${untranslated.length > 0 ? `, which lacks ${quoted(untranslated).join(", ")}` : ""}.`,
    zh: `英文检索词来自内置的小词表${untranslated.length > 0 ? `，其中没有${quoted(untranslated).join("、")}，英文检索未包含这部分` : ""}。`,
  }),
  notTranslated: {
    en: "I could not put the topic into English, so English papers outside the library will be missed.",
    zh: "未能把主题译成英文，因此会漏掉文库之外的英文论文。",
  },
  modelWouldTranslate: {
    en: "English keywords, or a language model, would do better.",
    zh: "改用英文关键词或配置语言模型，效果会更好。",
  },

  relatedToWhat: (command: string): Phrase => ({
    en: `Related to which paper? Give its arXiv id, DOI or title, as in \`${command} 1706.03762\`.`,
    zh: `与哪篇论文相关？请给出 arXiv 编号、DOI 或标题，例如 \`${command} 1706.03762\`。`,
  }),
  relatedTo: { en: "Related to ", zh: "相关论文：" },
  references: (count: number, isCut: boolean): Phrase => ({
    en: `Its references (${count}${isCut ? " or more" : ""}), the closest first`,
    zh: `它引用了${isCut ? "至少" : ""} ${count} 篇，最相关的在前`,
  }),
  citers: (count: number, isCut: boolean): Phrase => ({
    en: isCut
      ? `Papers that cite it, the closest of a sample of ${count}`
      : `Papers that cite it (${count}), the closest first`,
    zh: isCut ? `引用它的论文很多，以下是其中 ${count} 篇里最相关的` : `被 ${count} 篇论文引用，最相关的在前`,
  }),
  asPrinted: (count: number): Phrase => ({
    en: `Its references (${count}), as printed in the paper`,
    zh: `它引用了 ${count} 篇，按原文所印列出`,
  }),
  noneKnown: {
    references: { en: "No service lists its references.", zh: "没有服务提供它的参考文献。" },
    citers: { en: "No service knows of a paper that cites it.", zh: "各服务都没有收录引用它的论文。" },
  },
  couldNotGet: {
    references: { en: "I could not get its references.", zh: "未能获取它的参考文献。" },
    citers: { en: "I could not find out what cites it.", zh: "未能查到哪些论文引用了它。" },
  },
  privateSeed: (command: string): Phrase => ({
    en: `This file is private, so I have not looked it up. If it is published, \`${command}\` with its DOI or arXiv id finds what cites it.`,
    zh: `这是私有文件，我没有向外部查询。如果它已发表，可用 \`${command}\` 加 DOI 或 arXiv 编号查看引用它的论文。`,
  }),
};
