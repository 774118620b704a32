import type { Phrase } from "./phrase.ts";

export const publishWords = {
  references: { en: "References", zh: "参考文献" },
  quotes: { en: "Appendix: the cited quotes", zh: "附录：所引原文" },
  aboutQuotes: {
    en: "Each quote was found on the page that it names. Whether it supports its claim is for the reader to judge.",
    zh: "每条引文均已在所注页码找到。引文是否支持相应论断，请读者自行判断。",
  },
} satisfies Record<string, Phrase>;

export const styleWords = {
  unknown: (name: string): Phrase => ({
    en: `I know no citation style called “${name}”. Try \`apa\`, \`ieee\`, \`gb-t-7714\`, \`harvard\`, \`vancouver\`, \`mla\`, \`chicago\`, or a style's CSL name, such as \`nature\`.`,
    zh: `没有名为“${name}”的引用格式。可用 \`apa\`、\`ieee\`、\`gb-t-7714\`、\`harvard\`、\`vancouver\`、\`mla\`、\`chicago\`，或 CSL 格式名（如 \`nature\`）。`,
  }),
  notHere: {
    en: "A path to a .csl file works only in the terminal. Here, give a style's name, such as `ieee`.",
    zh: ".csl 文件路径只能在终端中使用。请在这里给出格式名称，如 `ieee`。",
  },
  unreadable: (path: string): Phrase => ({
    en: `I could not read the style file ${path}. Check the path; the file may be up to 1 MB.`,
    zh: `无法读取格式文件 ${path}。请检查路径；文件不能超过 1 MB。`,
  }),
  invalid: (name: string): Phrase => ({
    en: `${name} is not a CSL style with a bibliography. If it only points to a parent style, give that one.`,
    zh: `${name} 不是带参考文献表的 CSL 格式。如果它只是指向某个父格式，请改用该父格式。`,
  }),
};

export const citeWords = {
  whichPaper: (command: string): Phrase => ({
    en: `Which paper? Give its title, arXiv id or DOI: \`${command} 1706.03762 --style ieee\`.`,
    zh: `要引用哪篇论文？请给出标题、arXiv 编号或 DOI：\`${command} 1706.03762 --style gb-t-7714\`。`,
  }),
  badOption: (option: string): Phrase => ({
    en: `I cannot use the option ${option} as given. The options are \`--style NAME\` and \`--tag TAG\`.`,
    zh: `无法使用选项 ${option}。可用的选项是 \`--style 格式名\` 和 \`--tag 标签\`。`,
  }),
  notFound: (title: string, near: string[]): Phrase => ({
    en: `I found no paper that is surely “${title}”. Give its arXiv id or DOI.${near.length > 0 ? ` Closest: ${near.join("; ")}.` : ""}`,
    zh: `未能确定“${title}”是哪篇论文。请给出 arXiv 编号或 DOI。${near.length > 0 ? `最接近的有：${near.join("；")}。` : ""}`,
  }),
  retracted: (title: string): Phrase => ({ en: `“${title}” has been retracted.`, zh: `《${title}》已被撤稿。` }),
  fromFile: (title: string): Phrase => ({
    en: `The details of “${title}” were read from its file, so check them. Its DOI or arXiv id gives the full record.`,
    zh: `《${title}》的信息取自文件本身，请核对。用其 DOI 或 arXiv 编号可得到完整记录。`,
  }),
};
