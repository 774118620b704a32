import { count, type Phrase } from "./phrase.ts";

const MOST_TITLES = 8;

const amount = (tokens: number): string => tokens.toLocaleString("en-US");
const counting =
  (en: string, zh: string) =>
  (done: number, total: number): Phrase => ({ en: `${en}: ${done} of ${total}…`, zh: `${zh}：${done}/${total}…` });

export const progressWords = {
  working: { en: "Working on the survey…", zh: "正在处理综述…" },
  searching: { en: "Searching…", zh: "正在检索…" },
  searchingGap: (query: string): Phrase => ({ en: `Searching for a gap: ${query}…`, zh: `正在补充检索：${query}…` }),
  triaging: { en: "Sorting the papers by their abstracts…", zh: "正在按摘要筛选论文…" },
  reading: counting("Reading papers", "正在阅读论文"),
  comparing: counting("Comparing papers", "正在比较论文"),
  outlining: { en: "Making the outline…", zh: "正在拟提纲…" },
  writing: counting("Writing sections", "正在撰写章节"),
  criticising: counting("Checking sections against their quotes", "正在对照引文审查章节"),
  revising: counting("Revising sections", "正在修改章节"),
  waiting: { en: "The survey is waiting for you.", zh: "综述正在等你决定。" },
  finished: { en: "The work is done.", zh: "已完成。" },
  stopped: { en: "The survey has stopped.", zh: "综述已停止。" },
  interrupted: (survey: string, name: string): Phrase => ({
    en: `The survey has stopped, and its work so far is kept. \`${survey} continue ${name}\` takes it up again.`,
    zh: `综述已停止，已完成的部分会保留。用 \`${survey} continue ${name}\` 可以继续。`,
  }),
};

export const surveyWords = {
  named: (name: string): Phrase => ({ en: `Survey ${name}: `, zh: `综述 ${name}：` }),
  estimate: (papers: number, minutes: number, tokens: number): Phrase => ({
    en: `Rough estimate: ${count(papers, "paper")}, ${count(minutes, "minute")}, ${tokens > 0 ? amount(tokens) : "no"} model tokens.`,
    zh: `粗略估计：${papers} 篇论文，${minutes} 分钟，${tokens > 0 ? `${amount(tokens)} 个` : "不消耗"}模型 token。`,
  }),
  overBudget: (budget: number): Phrase => ({
    en: `That is more than a day's ${amount(budget)}: the survey will stop there, and you can go on the next day.`,
    zh: `这超过了每天 ${amount(budget)} 的额度：用完时综述会暂停，第二天可以继续。`,
  }),
  papers: (listed: number, passedOver: number): Phrase => ({
    en: `${count(listed, "paper")} to read${passedOver > 0 ? `, chosen from ${listed + passedOver}` : ""}`,
    zh: `${passedOver > 0 ? `从 ${listed + passedOver} 篇中选出 ` : ""}${listed} 篇待读论文`,
  }),
  gapPapers: (listed: number, query: string, read: number): Phrase => ({
    en: `${count(listed, "more paper")} to fill a gap (${query}), beside the ${read} already read`,
    zh: `已读 ${read} 篇，另有 ${listed} 篇用于补充（${query}）`,
  }),
  citations: (times: number): Phrase => ({ en: count(times, "citation"), zh: `被引 ${times} 次` }),
  leftOut: { en: "Left out", zh: "未能纳入" },
  unanswered: (names: string[]): Phrase => ({
    en: `${names.join(" and ")} did not answer, so papers may be missing.`,
    zh: `${names.join("、")} 没有响应，可能有论文遗漏。`,
  }),
  outline: (title: string): Phrase => ({ en: `Outline: ${title}`, zh: `提纲：${title}` }),
  covers: (titles: string[]): Phrase => {
    const [shown, more] = [titles.slice(0, MOST_TITLES), titles.length - MOST_TITLES];
    return {
      en: `Papers: ${shown.join("; ")}${more > 0 ? `; and ${more} more` : ""}`,
      zh: `论文：${shown.join("；")}${more > 0 ? `；另有 ${more} 篇` : ""}`,
    };
  },
  tableInFiles: { en: "The whole table is in the files.", zh: "完整的表格见附件。" },
  outlineByCode: {
    en: "The model gave no usable outline, so the papers are grouped by their words.",
    zh: "模型没有给出可用的提纲，论文是按用词分组的。",
  },
  section: (heading: string, notes: Phrase[]): Phrase => ({
    en: `${heading} (${notes.map(({ en }) => en).join("; ")})`,
    zh: `${heading}（${notes.map(({ zh }) => zh).join("；")}）`,
  }),
  size: (papers: number, words: number): Phrase => ({
    en: `${count(papers, "paper")}, ${count(words, "word")}`,
    zh: `${papers} 篇论文，${words} 字`,
  }),
  critic: (unsupported: number, disagreements: number, unused: number): Phrase =>
    unsupported + disagreements + unused === 0
      ? { en: "The critic found nothing to mend.", zh: "审查没有发现需要修改之处。" }
      : {
          en: `The critic found ${count(unsupported, "unsupported sentence")}, ${count(disagreements, "missed disagreement")} and ${count(unused, "unused paper")}, and the draft went back for one revision.`,
          zh: `审查发现 ${unsupported} 句缺少依据、${disagreements} 处遗漏的分歧、${unused} 篇未用到的论文，草稿已退回修改一次。`,
        },
  dropped: (sentences: number): Phrase => ({
    en: `${count(sentences, "sentence")} still failed, and ${sentences === 1 ? "was" : "were"} left out.`,
    zh: `仍有 ${sentences} 句未通过，已删去。`,
  }),
  unjudged: (sentences: number): Phrase => ({
    en: `${count(sentences, "sentence")} had no check of support.`,
    zh: `有 ${sentences} 句未经依据审查。`,
  }),
  unused: (titles: string[]): Phrase => ({
    en: `Read, but only in the table: ${titles.join("; ")}.`,
    zh: `已读但只出现在表格中：${titles.join("；")}。`,
  }),
  byExtracts: (papers: number): Phrase => ({
    en: `For ${count(papers, "paper")} the model's notes were of no use, so code chose the quotes.`,
    zh: `有 ${papers} 篇论文的模型笔记不可用，引文由程序选出。`,
  }),
  fallback: {
    extracts: {
      en: "the model's text failed, so it has the papers' own sentences",
      zh: "模型的文字未通过，改用论文原句",
    },
    earlier: { en: "the redo failed, so it is as it was", zh: "重写失败，保留原文" },
  },
  checked: {
    en: "Every quote was found on the page it names. Whether it bears out its sentence is a model's judgement, so read the quotes.",
    zh: "每条引文都已在所注页面中找到。引文是否支持对应的句子由模型判断，请自行核对。",
  },
  readingList: (papers: number): Phrase => ({
    en: `Reading list: ${count(papers, "paper")}`,
    zh: `阅读清单：${papers} 篇论文`,
  }),
  withoutModel: {
    en: "No language model is set up, so these are grouped by shared words, each with a sentence of its abstract. A model would read them in full, compare them, name their disagreements and write a cited draft. To add one, set `OPENAI_API_KEY` or `OPENAI_BASE_URL`.",
    zh: "没有配置语言模型，所以论文按共同用词分组，并各附摘要中的一句。配置模型后可以通读全文、比较、指出分歧并写出带引文的草稿。请设置 `OPENAI_API_KEY` 或 `OPENAI_BASE_URL`。",
  },
  next: {
    papers: (survey: string, name: string): Phrase => ({
      en: `Next: \`${survey} continue ${name}\` reads them. \`${survey} add ${name} PAPER\` and \`${survey} drop ${name} NUMBERS\` change the list.`,
      zh: `下一步：\`${survey} continue ${name}\` 开始阅读。\`${survey} add ${name} 论文\` 和 \`${survey} drop ${name} 序号\` 可修改列表。`,
    }),
    table: (survey: string, name: string): Phrase => ({
      en: `That is the table. For a draft as well, say \`${survey} continue ${name}\`.`,
      zh: `表格已完成。如果还需要草稿，请说 \`${survey} continue ${name}\`。`,
    }),
    outline: (survey: string, name: string): Phrase => ({
      en: `Next: \`${survey} continue ${name}\` writes the draft. \`${survey} outline ${name} WISH\` changes the outline.`,
      zh: `下一步：\`${survey} continue ${name}\` 开始撰写。\`${survey} outline ${name} 要求\` 可修改提纲。`,
    }),
    draft: (survey: string, name: string): Phrase => ({
      en: `Next: \`${survey} continue ${name}\` gives Word and LaTeX too. \`${survey} redo ${name} SECTION [wish]\` writes one section again.`,
      zh: `下一步：\`${survey} continue ${name}\` 生成 Word 和 LaTeX。\`${survey} redo ${name} 章节序号 [要求]\` 可重写某一节。`,
    }),
    end: (survey: string, name: string): Phrase => ({
      en: `\`${survey} redo ${name} SECTION [wish]\` writes one section again, and \`${survey} show ${name} --style ieee\` gives another style.`,
      zh: `\`${survey} redo ${name} 章节序号 [要求]\` 可重写某一节，\`${survey} show ${name} --style ieee\` 可更换引文格式。`,
    }),
  },
  buttons: {
    read: { en: "Read these", zh: "开始阅读" },
    write: { en: "Write the draft", zh: "撰写草稿" },
    finish: { en: "Finish", zh: "完成" },
    add: { en: "Add", zh: "添加" },
    drop: { en: "Drop", zh: "去掉" },
    outline: { en: "Change the outline", zh: "修改提纲" },
    redo: { en: "Redo a section", zh: "重写某一节" },
    stop: { en: "Stop here", zh: "到此为止" },
  },
  prompts: {
    add: {
      en: "Which paper? Reply with an arXiv id, a DOI, a link or a title.",
      zh: "添加哪篇？请回复 arXiv 编号、DOI、链接或标题。",
    },
    drop: {
      en: "Which ones? Reply with their numbers, such as `2 5 7-9`.",
      zh: "去掉哪些？请回复序号，例如 `2 5 7-9`。",
    },
    outline: { en: "What should change? Reply in your own words.", zh: "要怎样修改？请直接回复。" },
    redo: {
      en: "Which section? Reply with its number and any wish, such as `2 more on cost`.",
      zh: "重写哪一节？请回复序号和要求，例如 `2 多写一些成本`。",
    },
  },
  stillWorking: { en: "The survey is still at work.", zh: "综述仍在进行中。" },
  alreadyDone: { en: "That survey is already finished.", zh: "这篇综述已经完成。" },
  stopped: (survey: string, name: string): Phrase => ({
    en: `Survey ${name} has stopped. If you change your mind, say \`${survey} continue ${name}\`.`,
    zh: `综述 ${name} 已停止。如需继续，请说 \`${survey} continue ${name}\`。`,
  }),
  statuses: {
    working: { en: "under way", zh: "进行中" },
    waiting: { en: "waiting for you", zh: "等你决定" },
    stopped: { en: "stopped", zh: "已停止" },
    done: { en: "finished", zh: "已完成" },
  },
  yours: (survey: string): Phrase => ({
    en: `Your surveys here. \`${survey} show ID\` shows one, and \`${survey} QUESTION\` starts another.`,
    zh: `你在这里的综述。\`${survey} show 编号\` 可查看，\`${survey} 问题\` 可开始新的综述。`,
  }),
};
