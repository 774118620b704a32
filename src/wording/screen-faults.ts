import { count, type Phrase } from "./phrase.ts";

export const screenFaults = {
  gone: { en: "That screening run no longer exists.", zh: "该筛选任务已不存在。" },
  needsCriteria: (screen: string): Phrase => ({
    en: `Say what you are looking for, such as \`${screen} --criteria "studies of reading aloud, since 1990"\`. Add files, a folder or \`--tag TAG\`; without them I screen the papers that are already here.`,
    zh: `请说明筛选标准，例如 \`${screen} --criteria "1990 年以来关于朗读的研究"\`。可以附上文件、文件夹或 \`--tag 标签\`；否则筛选这里已有的论文。`,
  }),
  longCriteria: (most: number): Phrase => ({
    en: `Keep the criteria to ${count(most, "character")}, since they go to the model with every article.`,
    zh: `筛选标准请不要超过 ${most} 个字符，因为每篇文章都要连同它一起发给模型。`,
  }),
  badOption: (written: string, help: string): Phrase => ({
    en: `\`screen\` has no option ${written}. \`${help}\` lists its options.`,
    zh: `\`screen\` 没有 ${written} 这个选项。用 \`${help}\` 查看可用的选项。`,
  }),
  needsValue: (option: string): Phrase => ({ en: `--${option} needs a value.`, zh: `--${option} 后面需要一个值。` }),
  onlyAtStart: (option: string): Phrase => ({
    en: `--${option} can be given only when a run starts.`,
    zh: `--${option} 只能在开始筛选时指定。`,
  }),
  strayWords: (words: string): Phrase => ({
    en: `“${words}” is no file or folder that I can find. If it belongs to the criteria, put it inside their quotes.`,
    zh: `找不到名为“${words}”的文件或文件夹。如果它是筛选标准的一部分，请写在引号内。`,
  }),
  noModelToChoose: {
    en: "--model and --reasoning need a model server. Set OPENAI_API_KEY or OPENAI_BASE_URL, and leave out --people.",
    zh: "--model 和 --reasoning 需要模型服务。请设置 OPENAI_API_KEY 或 OPENAI_BASE_URL，并且不要使用 --people。",
  },
  noSuchRun: (screen: string, name: string | undefined): Phrase => ({
    en: name
      ? `There is no screening run ${name} here. \`${screen} list\` shows the runs.`
      : `Nothing has been screened here yet. Start with \`${screen} --criteria "…"\`.`,
    zh: name
      ? `这里没有筛选任务 ${name}。用 \`${screen} list\` 查看所有任务。`
      : `这里还没有筛选任务。用 \`${screen} --criteria "…"\` 开始。`,
  }),
  notStarted: { en: "That command has not been run here yet.", zh: "这里还没有运行过这条命令。" },
  nothingToScreen: (importing: string): Phrase => ({
    en: `There are no papers to screen. Give files or a folder, or add papers first with \`${importing}\`.`,
    zh: `没有可筛选的论文。请提供文件或文件夹，或先用 \`${importing}\` 导入。`,
  }),
  noImport: (importing: string): Phrase => ({
    en: `Nothing has been imported here lately. \`${importing}\` does that, or give the files to this command.`,
    zh: `这里最近没有导入过论文。可以用 \`${importing}\` 导入，或直接把文件交给本命令。`,
  }),
  filesOrImport: { en: "Give files or --last-import, not both.", zh: "文件和 --last-import 只能二选一。" },
  notYours: {
    en: "Only the person who started this run, or an admin, can steer it. Anyone here can vote.",
    zh: "只有发起人或管理员可以控制这个任务。这里的所有人都可以投票。",
  },
  isCancelled: {
    en: "That run was cancelled. Give its command again to start a new one.",
    zh: "该任务已取消。重新输入原来的命令可以开始新的任务。",
  },
  notListed: { en: "The papers are still being imported.", zh: "论文仍在导入。" },
  whichArticles: (screen: string): Phrase => ({
    en: `Give the articles' numbers in the index, such as \`${screen} include 3, 12\`.`,
    zh: `请给出文章在索引表中的序号，例如 \`${screen} include 3, 12\`。`,
  }),
  noSuchArticles: (numbers: number[]): Phrase => ({
    en: `The index has no article ${numbers.join(", ")}, so no vote was counted.`,
    zh: `索引表中没有第 ${numbers.join("、")} 篇，本次投票未记录。`,
  }),
  whichDirections: (most: number): Phrase => ({
    en: `Give 1 to ${most} directions with semicolons between them, such as “Phonics; Fluency: speed and accuracy”.`,
    zh: `请给出 1 到 ${most} 个方向，用分号分隔，例如“拼读；流利度：速度与准确性”。`,
  }),
  movedOn: { en: "Those directions have been replaced or approved already.", zh: "这些方向已被替换或已获批准。" },
  smallContext: {
    en: "The model's context is too small for these criteria and an article. Shorten the criteria, or use a larger context.",
    zh: "模型的上下文容不下筛选标准和文章。请缩短标准，或使用更大的上下文。",
  },
  setbacks: {
    malformed: { en: "The model's reply was malformed, twice.", zh: "模型两次给出的回复格式都不对。" },
    refused: { en: "The model refused to screen it.", zh: "模型拒绝筛选这篇文章。" },
    cut_off: { en: "The model's reply was cut off, twice.", zh: "模型的回复两次都被截断。" },
    ungrounded: { en: "The model's quote is not in the article.", zh: "模型给出的引文不在文章中。" },
  },
  keepsFailing: (times: number, last: Phrase): Phrase => ({
    en: `${times} articles in a row failed, so I stopped. The last: ${last.en}`,
    zh: `连续 ${times} 篇文章失败，已停止。最后一篇的原因：${last.zh}`,
  }),
};
