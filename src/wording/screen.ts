import { count, type Phrase } from "./phrase.ts";
import { indexWords } from "./screen-report.ts";

const phrase = (en: string, zh: string): Phrase => ({ en, zh });
const amount = (number: number): string => number.toLocaleString("en-US");

export function duration(seconds: number): Phrase {
  const minutes = Math.round(seconds / 60);
  if (minutes < 1) return phrase("under a minute", "不到 1 分钟");
  if (minutes < 120) return phrase(`about ${count(minutes, "minute")}`, `约 ${minutes} 分钟`);
  const hours = Math.round(minutes / 60);
  return phrase(`about ${hours} hours`, `约 ${hours} 小时`);
}

const STEPS = {
  files: phrase("Looking into the files", "正在查看文件"),
  records: phrase("Importing records", "正在导入条目"),
  pdfs: phrase("Importing PDFs", "正在导入 PDF"),
  fetch: phrase("Fetching papers", "正在获取论文"),
  index: phrase("Round 1, screening", "第一轮，筛选"),
  propose: phrase("Round 2, proposing directions", "第二轮，拟定方向"),
  sort: phrase("Round 2, sorting", "第二轮，归类"),
  write: phrase("Round 3, writing", "第三轮，撰写"),
};

interface Step {
  step: keyof typeof STEPS;
  done: number;
  total: number;
  secondsLeft?: number | undefined;
}

export const progressWords = {
  working: phrase("Working on it…", "正在处理…"),
  line({ step, done, total, secondsLeft }: Step, bar: string): Phrase {
    const left = secondsLeft && done < total ? duration(secondsLeft) : undefined;
    return phrase(
      `${STEPS[step].en} ${bar} ${amount(done)}/${amount(total)}${left ? `, ${left.en} left` : ""}`,
      `${STEPS[step].zh} ${bar} ${done}/${total}${left ? `，还需${left.zh}` : ""}`,
    );
  },
  finished: phrase("That part is done.", "这一步已完成。"),
  relieved: phrase("Stopped here. The work so far is kept.", "已在此停止，完成的部分会保留。"),
  interrupted: (screen: string, name: string): Phrase =>
    phrase(
      `Screening has stopped, and its work so far is kept. \`${screen} resume ${name}\` takes it up again.`,
      `筛选已停止，完成的部分会保留。用 \`${screen} resume ${name}\` 可以继续。`,
    ),
};

type Counts = Record<"articles" | "include" | "exclude" | "unsure" | "unscreened" | "failed", number>;

export const screenWords = {
  named: (name: string): Phrase => phrase(`Screening ${name}: `, `筛选 ${name}：`),
  numbered: (number: number): Phrase => phrase(`no. ${number}`, `第 ${number} 篇`),
  dryRun: phrase("Dry run: ", "试算："),
  nothingDone: phrase("Nothing was imported or sent to a model.", "没有导入任何内容，也没有调用模型。"),
  allRead: phrase("Every article has been screened.", "所有文章都已筛选。"),
  resuming: phrase("This command has a run already, so I go on with that one.", "这条命令已有对应的任务，接着它继续。"),
  guessed: phrase(
    "These look like bound volumes, so the number of articles is a guess from their pages.",
    "这些文件像是合订本，文章数是按页数推测的。",
  ),
  importingFirst: phrase(
    "I import the files first, and then say what screening will take.",
    "先导入文件，然后估计筛选所需的时间。",
  ),
  estimate: (articles: number, seconds: number, tokens: number): Phrase =>
    phrase(
      `Rough estimate: ${count(articles, "article")} to screen, ${duration(seconds).en} in all, ${tokens > 0 ? `up to ${amount(tokens)}` : "no"} model tokens.`,
      `粗略估计：待筛选 ${articles} 篇，共需${duration(seconds).zh}，${tokens > 0 ? `最多 ${amount(tokens)} 个` : "不消耗"}模型 token。`,
    ),
  overBudget: (budget: number): Phrase =>
    phrase(
      `That is more than a day's ${amount(budget)} (CARREL_DAILY_TOKENS): the run may stop there, and can go on the next day.`,
      `这超过了每天 ${amount(budget)} 的额度（CARREL_DAILY_TOKENS）：用完时任务会暂停，第二天可以继续。`,
    ),
  counts({ articles, include, exclude, unsure, unscreened, failed }: Counts): Phrase {
    const parts: [number, string, string][] = [
      [include, "included", "纳入"],
      [exclude, "excluded", "排除"],
      [unsure, "unsure", "待定"],
      [unscreened, "not yet judged", "未判定"],
      [failed, "failed", "失败"],
    ];
    const some = parts.filter(([number]) => number > 0);
    if (some.length === 0) return phrase("No articles yet.", "还没有文章。");
    return phrase(
      `${count(articles, "article")}: ${some.map(([number, en]) => `${amount(number)} ${en}`).join(", ")}.`,
      `共 ${articles} 篇：${some.map(([number, , zh]) => `${zh} ${number} 篇`).join("，")}。`,
    );
  },
  statuses: {
    working: phrase("working", "进行中"),
    interrupted: phrase("interrupted", "已中断"),
    waiting: phrase("waiting for you", "等你决定"),
    paused: phrase("paused", "已暂停"),
    stopped: phrase("stopped", "已停止"),
    cancelled: phrase("cancelled", "已取消"),
    done: phrase("done", "已完成"),
  },
  status: (status: Phrase): Phrase => phrase(`It is ${status.en}.`, `状态：${status.zh}。`),
  spent: (tokens: number): Phrase =>
    phrase(`${count(tokens, "model token")} so far.`, `已用 ${amount(tokens)} 个模型 token。`),
  howToResume: (screen: string, name: string): Phrase =>
    phrase(`\`${screen} resume ${name}\` goes on.`, `用 \`${screen} resume ${name}\` 继续。`),
  paused: (screen: string, name: string): Phrase =>
    phrase(`Paused. \`${screen} resume ${name}\` goes on.`, `已暂停。用 \`${screen} resume ${name}\` 继续。`),
  cancelled: (screen: string, name: string): Phrase =>
    phrase(
      `Cancelled. Imported papers stay, and \`${screen} show ${name}\` still gives the index so far.`,
      `已取消。已导入的论文会保留，\`${screen} show ${name}\` 仍可查看目前的索引表。`,
    ),
  runs: (screen: string): Phrase =>
    phrase(
      `Screening runs here. \`${screen} status ID\` tells more.`,
      `这里的筛选任务。用 \`${screen} status 编号\` 查看详情。`,
    ),
  oneDone: phrase("One item is done.", "已完成一项。"),
  noneIncluded: phrase("No article met the criteria, so there is no report.", "没有文章符合标准，因此没有报告。"),
  noModel: phrase(
    "No model has judged them: relevance in the index comes from matching words.",
    "未经模型判定：索引表中的相关度来自词语匹配。",
  ),
  undecided: (screen: string, name: string): Phrase =>
    phrase(
      `\`${screen} next ${name}\` offers the undecided ones for a vote, the likeliest first. Then \`${screen} resume ${name}\` writes the report with them.`,
      `用 \`${screen} next ${name}\` 对未定的文章投票，最可能相关的排在前面。之后用 \`${screen} resume ${name}\` 把它们写入报告。`,
    ),
  failed: (screen: string, name: string): Phrase =>
    phrase(
      `The index says why each failure happened; \`${screen} retry ${name}\` tries them again.`,
      `失败原因见索引表；用 \`${screen} retry ${name}\` 重试。`,
    ),
  notImported: (items: number): Phrase =>
    phrase(
      `Not screened, because the import failed: ${count(items, "file or record", "files or records")}.`,
      `有 ${items} 个文件或条目导入失败，未参与筛选。`,
    ),
  withheld: (articles: number, provider: string, screen: string, name: string): Phrase =>
    phrase(
      `I kept ${count(articles, "article")} from ${provider}, as marked confidential or not plainly a paper. Whoever added them can allow it with \`${screen} resume ${name} --send\`.`,
      `有 ${articles} 篇标有保密字样或不像论文，未发给 ${provider}。添加者可以用 \`${screen} resume ${name} --send\` 允许发送。`,
    ),
  proposed: (byWords: boolean): Phrase =>
    byWords
      ? phrase("Directions, from words that the included articles share:", "根据纳入文章的共同词语拟定的方向：")
      : phrase("Proposed directions:", "建议的方向："),
  howToApprove: (screen: string, name: string): Phrase =>
    phrase(
      `\`${screen} resume ${name}\` approves them and writes the report. \`${screen} directions ${name} "A; B; C"\` uses your own.`,
      `用 \`${screen} resume ${name}\` 批准并撰写报告，或用 \`${screen} directions ${name} "甲；乙；丙"\` 自己指定。`,
    ),
  approve: phrase("Approve", "批准"),
  change: phrase("Give my own", "自己指定"),
  askDirections: phrase("Reply with your directions, with semicolons between them.", "请回复你的方向，用分号分隔。"),
  dropped: (sentences: number): Phrase =>
    phrase(
      `Left out after failing the citation check: ${count(sentences, "sentence")}.`,
      `有 ${sentences} 句未通过引文核对，已删去。`,
    ),
  failedTexts: (paragraphs: number, screen: string, name: string): Phrase =>
    phrase(
      `The model wrote nothing usable for ${count(paragraphs, "paragraph")}; \`${screen} retry ${name}\` asks again.`,
      `有 ${paragraphs} 段模型没有写出可用的内容；用 \`${screen} retry ${name}\` 重试。`,
    ),
  sortedByWords: (articles: number): Phrase =>
    phrase(
      `Sorted by matching words, not by a model: ${count(articles, "article")}.`,
      `有 ${articles} 篇按词语匹配归类，未经模型判断。`,
    ),
};

type Verdict = keyof typeof indexWords.verdicts;

export const votingWords = {
  buttons: { include: phrase("Include", "纳入"), exclude: phrase("Exclude", "排除"), unsure: phrase("Unsure", "待定") },
  counted: (numbers: number[], verdict: Verdict): Phrase =>
    phrase(
      `Your vote on no. ${numbers.join(", ")}: ${indexWords.verdicts[verdict].en}.`,
      `你对第 ${numbers.join("、")} 篇的意见：${indexWords.verdicts[verdict].zh}。`,
    ),
  outvoted: (numbers: number[]): Phrase =>
    phrase(`Others voted differently on no. ${numbers.join(", ")}.`, `其他人对第 ${numbers.join("、")} 篇有不同意见。`),
  stale: (screen: string, name: string): Phrase =>
    phrase(`\`${screen} resume ${name}\` brings the report up to date.`, `用 \`${screen} resume ${name}\` 更新报告。`),
  modelSaid: (verdict: Verdict): Phrase =>
    phrase(
      `The model's verdict: ${indexWords.verdicts[verdict].en}.`,
      `模型的结论：${indexWords.verdicts[verdict].zh}。`,
    ),
  secondLook: phrase(
    "Nothing undecided is left for you. Of those that the model excluded, this is most like the included ones.",
    "没有需要你判定的文章了。在模型排除的文章中，这一篇最像已纳入的文章。",
  ),
  secondOpinion: phrase(
    "A colleague is unsure about this one. Does it meet the criteria?",
    "有同事拿不准这一篇。它符合标准吗？",
  ),
  settled: (verdict: Verdict): Phrase =>
    phrase(
      `The votes on this one say: ${indexWords.verdicts[verdict].en}.`,
      `这一篇的投票结果：${indexWords.verdicts[verdict].zh}。`,
    ),
  remaining: ({ expected, low, high }: { expected: number; low: number; high: number }): Phrase =>
    phrase(
      `Relevant among the undecided: about ${expected} (${low} to ${high}).`,
      `未定的文章中估计还有 ${expected} 篇相关（${low} 至 ${high} 篇）。`,
    ),
  tooEarly: phrase(
    "Too few verdicts yet to estimate how many relevant ones remain.",
    "判定数量还太少，无法估计剩余的相关文章。",
  ),
  howToVote: (screen: string, name: string, number: number): Phrase =>
    phrase(
      `Vote with \`${screen} include ${name} ${number}\`, or exclude, or unsure.`,
      `用 \`${screen} include ${name} ${number}\` 投票，也可以把 include 换成 exclude 或 unsure。`,
    ),
  allVoted: (screen: string, name: string): Phrase =>
    phrase(
      `Nothing is left for you to judge. \`${screen} resume ${name}\` writes the report.`,
      `没有需要你判定的文章了。用 \`${screen} resume ${name}\` 撰写报告。`,
    ),
};
