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
