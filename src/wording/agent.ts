import type { Phrase } from "./phrase.ts";

export const agentWords = {
  onArxiv: (words: string, newest: boolean): Phrase => ({
    en: `On arXiv for “${words}”, ${newest ? "newest" : "best match"} first:`,
    zh: `arXiv 上关于“${words}”的论文，按${newest ? "时间" : "相关度"}排序：`,
  }),
  noneOnArxiv: {
    en: "arXiv has no paper with all of those words. Try fewer, or other ones.",
    zh: "arXiv 上没有同时包含这些词的论文。请减少或更换关键词。",
  },
  arxivIsEnglish: {
    en: "arXiv found nothing, as it is searched in English. Try English keywords.",
    zh: "arXiv 只能用英文检索，没有找到结果。请改用英文关键词。",
  },
  readNumber: (number: number): Phrase => ({ en: `Read ${number}`, zh: `阅读 ${number}` }),
  ownWordsOnly: {
    en: "Words from a private file are not sent to arXiv. Name the keywords to search for.",
    zh: "私有文件中的词句不会发送给 arXiv。请直接给出要检索的关键词。",
  },
  notNamed: {
    en: "I read only a paper that you name or that a search lists. Give its title, arXiv id or DOI.",
    zh: "我只阅读你指定的或检索列出的论文。请给出标题、arXiv 编号或 DOI。",
  },
  notAskedFor: {
    en: "I left out a step that you had not asked for, as it would have changed your library.",
    zh: "有一步操作会改动你的文库，而你并未要求，所以我没有执行。",
  },
  notRead: {
    en: "That paper has no note yet, so I stopped there. Its own message says why.",
    zh: "这篇论文还没有生成笔记，所以我停在了这一步。原因见它的那条消息。",
  },
  whichPaper: { en: "Which paper? Give its title or id.", zh: "是哪篇论文？请给出标题或编号。" },
  noHeadings: { en: "No headings were found in this paper.", zh: "没有在这篇论文中找到章节标题。" },
  noSection: {
    en: "That paper has no such section. Ask for its outline to see them all.",
    zh: "这篇论文没有这一节。可以先查看它的大纲。",
  },
  sectionGoesOn: (page: number): Phrase => ({
    en: `The section goes on, from p. ${page}. Ask for a subsection, or ask a question about it.`,
    zh: `本节未完，后续内容从第 ${page} 页开始。可以查看某个小节，或直接提问。`,
  }),
  fromNotes: { en: "From people's notes, not from a paper:", zh: "以下来自个人笔记，并非论文原文：" },
  saveOwnNote: { en: "Save this as your note?", zh: "要把这段话保存为你的笔记吗？" },
  saveReadingNote: { en: "Save the latest note on this paper?", zh: "要保存这篇论文的最新笔记吗？" },
  confirm: { en: "Save note", zh: "保存笔记" },
  discard: { en: "Don't save", zh: "不保存" },
  noteSaved: { en: "Saved to your notes.", zh: "已保存到你的笔记。" },
  discarded: { en: "Nothing was saved.", zh: "没有保存任何内容。" },
  notTheirWords: {
    en: "A note's text must be the person's own words. Leave it empty to save the note that read_paper wrote.",
    zh: "笔记内容必须是本人的原话。留空则保存 read_paper 写的笔记。",
  },
  notArithmetic: {
    en: "I could not read that as arithmetic. Use numbers, + - * / ^ and brackets.",
    zh: "无法识别这个算式。请使用数字、+ - * / ^ 和括号。",
  },
  noValue: {
    en: "That has no finite value. Check it for a division by zero.",
    zh: "这个算式没有有限的值。请检查是否除以了零。",
  },
  unknownZone: {
    en: "That time zone is unknown. Use a name such as Europe/Berlin.",
    zh: "无法识别该时区。请使用 Asia/Shanghai 这样的名称。",
  },
  general: {
    en: "General knowledge from the model: not from a paper, and not checked.",
    zh: "以下是模型的一般知识：并非来自论文，也未经核对。",
  },
  explainNeedsModel: {
    en: "A general explanation needs a model: set OPENAI_API_KEY or OPENAI_BASE_URL. I can still answer from your papers.",
    zh: "一般性的解释需要模型：请设置 OPENAI_API_KEY 或 OPENAI_BASE_URL。我仍可以根据你的论文回答。",
  },
  noSuchTool: { en: "There is no tool of that name.", zh: "没有这个工具。" },
  badArguments: (faults: string): Phrase => ({ en: `Bad arguments: ${faults}`, zh: `参数有误：${faults}` }),
  withdrawn: { en: "That tool has failed three times. Use another.", zh: "该工具已失败三次。请改用其他工具。" },
  couldNotUse: {
    en: "The model could not work out how to do that. Try other words, or one thing at a time.",
    zh: "模型没能弄清该怎么做。请换一种说法，或一次只提一件事。",
  },
  gaveUpOn: (reason: string): Phrase => ({
    en: `One step failed three times, so I gave it up. ${reason}`,
    zh: `有一步连续失败了三次，我已放弃。${reason}`,
  }),
  tooManySteps: (steps: number): Phrase => ({
    en: `I stopped after ${steps} steps. Ask again for whatever is still missing.`,
    zh: `我在 ${steps} 步之后停下了。如有遗漏，请再提一次。`,
  }),
  skipped: (clause: string): Phrase => ({
    en: `I did not do “${clause}”. Ask for that on its own.`,
    zh: `“${clause}”这一项没有执行。请单独再提一次。`,
  }),
  noSupport: {
    en: "Nothing in the library comes close to that sentence. Try other words, or read more papers first.",
    zh: "文库中没有与这句话相近的内容。请换一种说法，或先阅读更多论文。",
  },
  judgeSupport: {
    en: "These are the closest quotes, found on the pages named. Check that they support your sentence.",
    zh: "以上是最相近的原文，均见于所注页码。请自行确认它们是否支持你的句子。",
  },
  keptFromEditor: {
    en: "Confidential files are left out. `carrel mcp --send` lets your editor's model see them.",
    zh: "已略去机密文件。用 `carrel mcp --send` 启动可让编辑器的模型看到它们。",
  },
  nothingOpenMatches: {
    en: "No paper matches, and confidential files are left out. `carrel mcp --send` lets your editor's model see them.",
    zh: "没有匹配的论文，且已略去机密文件。用 `carrel mcp --send` 启动可让编辑器的模型看到它们。",
  },
  cannotConfirm: {
    en: "Nothing was saved, since this editor cannot ask you to confirm. Save the note in `carrel chat`.",
    zh: "此编辑器无法请你确认，因此没有保存。请在 `carrel chat` 中保存笔记。",
  },
};
