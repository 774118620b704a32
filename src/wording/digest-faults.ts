import type { Phrase } from "./phrase.ts";

const quoted = (text: string): string => text.replaceAll("`", "'").slice(0, 80).toWellFormed();
const typed = (words: string[]): string[] => words.map((word) => `\`${word}\``);

const suggest = (near: string[], otherwise: Phrase): Phrase =>
  near.length === 0
    ? otherwise
    : { en: `Did you mean ${typed(near).join(" or ")}?`, zh: `你是想输入 ${typed(near).join(" 或 ")} 吗？` };

const then = (first: Phrase, second: Phrase): Phrase => ({ en: `${first.en} ${second.en}`, zh: first.zh + second.zh });

export const digestFaults = {
  unknownCategory: (word: string, near: string[]): Phrase =>
    then(
      { en: `arXiv has no category "${quoted(word)}".`, zh: `arXiv 没有“${quoted(word)}”这个分类。` },
      suggest(near, {
        en: "Start with one such as `cs.CL` or `hep-th`; arxiv.org/category_taxonomy lists them.",
        zh: "请以 `cs.CL`、`hep-th` 这样的分类开头，完整列表见 arxiv.org/category_taxonomy。",
      }),
    ),
  unknownZone: (word: string, near: string[]): Phrase =>
    then(
      { en: `I don't know the time zone "${quoted(word)}".`, zh: `无法识别时区“${quoted(word)}”。` },
      suggest(near, { en: "Name one such as `Europe/Berlin`.", zh: "请输入 `Asia/Shanghai` 这样的时区名。" }),
    ),
  unknownOption: (word: string, near: string[]): Phrase =>
    then(
      { en: `A digest has no option "${quoted(word)}".`, zh: `每日推荐没有“${quoted(word)}”这个选项。` },
      then(suggest(near, { en: "Check its spelling.", zh: "请检查拼写。" }), {
        en: "If it belongs to your sentence, leave out its colon or dashes.",
        zh: "如果它是句子的一部分，请去掉冒号或短横线。",
      }),
    ),
  unknownAction: (word: string, near: string[], digest: string): Phrase =>
    then(
      { en: `\`${digest}\` has no "${quoted(word)}".`, zh: `\`${digest}\` 没有“${quoted(word)}”这个操作。` },
      suggest(near, { en: `\`${digest} help\` lists what it does.`, zh: `\`${digest} help\` 可列出全部用法。` }),
    ),
  wholeDigest: (action: string, digest: string): Phrase => ({
    en: `\`${digest} ${action}\` acts on the whole digest, and takes nothing after it. \`${digest} remove\` drops one interest.`,
    zh: `\`${digest} ${action}\` 作用于整个每日推荐，后面不带参数。要去掉某个兴趣，请用 \`${digest} remove\`。`,
  }),
  noCategory: (digest: string): Phrase => ({
    en: `Name an arXiv category first, as in \`${digest} add cs.CL "efficient long-context inference"\`.`,
    zh: `请先写出 arXiv 分类，例如 \`${digest} add cs.CL "高效的长上下文推理"\`。`,
  }),
  noDigest: (digest: string): Phrase => ({
    en: `There is no digest here yet. Start one with \`${digest} add cs.CL "efficient long-context inference"\`.`,
    zh: `这里还没有每日推荐。可以这样开始：\`${digest} add cs.CL "高效的长上下文推理"\`。`,
  }),
  whichInterest: (names: string[]): Phrase => {
    const list = names.map((name, index) => `${index + 1}. ${quoted(name)}`);
    return {
      en: `Give one interest's number or name: ${list.join("; ")}.`,
      zh: `请给出一个兴趣的序号或名称：${list.join("；")}。`,
    };
  },
  nameTaken: (name: string, digest: string): Phrase => ({
    en: `There is already an interest called "${quoted(name)}". Change it with \`${digest} edit\`, or give this one another \`name:\`.`,
    zh: `已有名为“${quoted(name)}”的兴趣。可用 \`${digest} edit\` 修改它，或用 \`name:\` 另取名称。`,
  }),
  whatToEdit: (digest: string): Phrase => ({
    en: `Say what to change, as in \`${digest} edit 1 exclude: survey, benchmark\`.`,
    zh: `请说明要改什么，例如 \`${digest} edit 1 exclude: survey, benchmark\`。`,
  }),
  whatToSet: (digest: string): Phrase => ({
    en: `I can set time, zone, days, size, votes and emoji, as in \`${digest} set time: 8:30 zone: Europe/Berlin\`. \`${digest} edit\` changes an interest.`,
    zh: `可设置 time、zone、days、size、votes 和 emoji，例如 \`${digest} set time: 8:30 zone: Asia/Shanghai\`。修改兴趣请用 \`${digest} edit\`。`,
  }),
  onOrOff: (line: string): Phrase => ({
    en: `Type \`${line} on\` or \`${line} off\`.`,
    zh: `请输入 \`${line} on\` 或 \`${line} off\`。`,
  }),
  badTime: (value: string): Phrase => ({
    en: `"${quoted(value)}" is no time of day. Write it as \`8:30\` or \`17:00\`.`,
    zh: `“${quoted(value)}”不是有效的时间。请写成 \`8:30\` 或 \`17:00\`。`,
  }),
  badDays: (value: string): Phrase => ({
    en: `I can't read "${quoted(value)}" as days. Write \`mon-fri\`, \`mon, thu\` or \`daily\`.`,
    zh: `无法把“${quoted(value)}”识别为星期。请写成 \`周一至周五\`、\`周一、周四\` 或 \`每天\`。`,
  }),
  badNumber: (name: string, most: number): Phrase => ({
    en: `\`${name}\` takes a whole number from 1 to ${most}.`,
    zh: `\`${name}\` 须为 1 到 ${most} 之间的整数。`,
  }),
  badEmoji: (most: number): Phrase => ({
    en: `\`emoji\` takes up to ${most} emoji other than 👍 and 👎, or \`default\`.`,
    zh: `\`emoji\` 最多可设 ${most} 个表情（👍 和 👎 除外），或设为 \`default\`。`,
  }),
  tooMany: (name: string, most: number): Phrase => ({
    en: `\`${name}\` takes at most ${most}. Leave some out, or add another interest.`,
    zh: `\`${name}\` 最多 ${most} 项。请删去一些，或另加一个兴趣。`,
  }),
  tooLong: (name: string, most: number): Phrase => ({
    en: `That is too long for \`${name}\`, which takes ${most} characters.`,
    zh: `内容过长：\`${name}\` 最多 ${most} 个字符。`,
  }),
  tooManyInterests: (most: number): Phrase => ({
    en: `A digest holds at most ${most} interests. Remove one first.`,
    zh: `每日推荐最多有 ${most} 个兴趣。请先删除一个。`,
  }),
  unknownExample: (name: string): Phrase => ({
    en: `I can't tell which paper "${quoted(name)}" is. Give its arXiv id or DOI.`,
    zh: `无法确定“${quoted(name)}”是哪篇论文。请给出 arXiv 编号或 DOI。`,
  }),
  privateExample: (name: string): Phrase => ({
    en: `"${quoted(name)}" is a private upload, and examples must be public. Give an arXiv id or DOI, or describe it in a sentence.`,
    zh: `“${quoted(name)}”是私有上传，而示例须为公开论文。请给出 arXiv 编号或 DOI，或用一句话描述。`,
  }),
  starsArePersonal: {
    en: "Stars are personal, so a channel can't follow them. Use `library: all` or a tag.",
    zh: "星标属于个人，频道无法使用。请改用 `library: all` 或某个标签。",
  },
  notInQueue: (queue: string): Phrase => ({
    en: `No such read is waiting. \`${queue}\` lists them, and \`${queue} cancel 1\` cancels the first.`,
    zh: `没有这项等待中的精读。\`${queue}\` 可列出全部，\`${queue} cancel 1\` 取消第一项。`,
  }),
  notYourRead: {
    en: "Only those who asked for that read, or an admin, can cancel it.",
    zh: "只有发起人或管理员可以取消这项精读。",
  },
};
