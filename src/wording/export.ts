import { count, type Phrase } from "./phrase.ts";

export const exportWords = {
  empty: (command: string): Phrase => ({
    en: `There are no papers here to export. Add some with \`${command}\`.`,
    zh: `这里还没有可导出的论文。可用 \`${command}\` 添加。`,
  }),
  noSuchRun: (screen: string): Phrase => ({
    en: `There is no such run here. \`${screen} list\` lists them.`,
    zh: `这里没有这次筛选。\`${screen} list\` 可列出各次筛选。`,
  }),
  noneIncluded: {
    en: "That run has included no paper yet. Add `--all` for every paper that it screens.",
    zh: "这次筛选还没有纳入任何论文。加上 `--all` 可导出它筛选的全部论文。",
  },
  tagOrRun: { en: "Give a tag or a run, not both.", zh: "标签和筛选只能二选一。" },
  starting: { en: "Exporting…", zh: "正在导出…" },
  progress: (done: number, total: number): Phrase => ({
    en: `Writing papers: ${done.toLocaleString("en-US")} of ${total.toLocaleString("en-US")}…`,
    zh: `正在写出论文：${done} / ${total}…`,
  }),
  done: (papers: number): Phrase => ({ en: `Exported ${count(papers, "paper")}.`, zh: `已导出 ${papers} 篇论文。` }),
  ofRun: (included: number, screened: number): Phrase => ({
    en: `Exported the ${count(included, "included paper")} of ${screened.toLocaleString("en-US")}. An index lists them all.`,
    zh: `已导出 ${screened} 篇中纳入的 ${included} 篇。索引表列出全部论文。`,
  }),
  otherFormats: (command: string): Phrase => ({
    en: `For another format, add ris, csl, csv, xlsx or obsidian, as in \`${command} ris\`.`,
    zh: `如需其他格式，请加上 ris、csl、csv、xlsx 或 obsidian，例如 \`${command} ris\`。`,
  }),
  savedIn: (folder: string): Phrase => ({
    en: `Open this folder as a vault in Obsidian: ${folder}`,
    zh: `请在 Obsidian 中把这个文件夹作为仓库打开：${folder}`,
  }),
  unzip: (parts: number): Phrase => ({
    en: `Unpack ${parts > 1 ? `the ${parts} zips into one place` : "the zip"}, and open the folder as a vault in Obsidian.`,
    zh: `请${parts > 1 ? `把这 ${parts} 个 zip 解压到同一处` : "解压 zip"}，再在 Obsidian 中把文件夹作为仓库打开。`,
  }),
  withoutPictures: (papers: number): Phrase => ({
    en: `The pictures of ${count(papers, "paper")} could not be drawn, as happens with a file that needs a password.`,
    zh: `有 ${papers} 篇论文的图片未能生成（例如文件需要密码）。`,
  }),
  looseNotes: (notes: number): Phrase => ({
    en: `${count(notes, "note is", "notes are")} on no paper, and so only in the obsidian format.`,
    zh: `有 ${notes} 条笔记未关联论文，只在 obsidian 格式中导出。`,
  }),
  index: { en: "Index", zh: "索引" },
  papers: { en: "Papers", zh: "论文" },
  notes: { en: "Notes", zh: "笔记" },
  abstract: { en: "Abstract", zh: "摘要" },
  supplement: { en: "supplement", zh: "补充材料" },
  colleaguesNote: { en: "a colleague's note", zh: "同事的笔记" },
};
