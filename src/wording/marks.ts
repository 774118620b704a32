import { count, type Phrase } from "./phrase.ts";

export const statusNames = {
  "to-read": { en: "to read", zh: "待读" },
  reading: { en: "reading", zh: "在读" },
  done: { en: "done", zh: "已读完" },
};

export const noteKinds = {
  own: { en: "your own note", zh: "你自己的笔记" },
  edited: { en: "your edited note", zh: "你改过的笔记" },
  saved: { en: "Carrel's note, saved by you", zh: "Carrel 的笔记，你已保存" },
  unreviewed: { en: "Carrel's note, unreviewed", zh: "Carrel 的笔记，未审阅" },
  colleagues: (name: string): Phrase => ({ en: `${name}'s own note`, zh: `${name} 自己的笔记` }),
  savedBy: (name: string): Phrase => ({ en: `Carrel's note, saved by ${name}`, zh: `Carrel 的笔记，${name} 已保存` }),
};

export const markWords = {
  starred: { en: "Starred for you: ", zh: "已为你加星标：" },
  unstarred: { en: "No longer starred: ", zh: "已取消星标：" },
  marked: (status: Phrase): Phrase => ({ en: `Marked “${status.en}” for you: `, zh: `已为你标为“${status.zh}”：` }),
  unmarked: { en: "Status cleared: ", zh: "已清除状态：" },
  howToMark: (library: string): Phrase => ({
    en: `End with to-read, reading, done or none, as in \`${library} status LoRA done\`.`,
    zh: `请以 待读、在读、已读 或 无 结尾，例如 \`${library} status LoRA 已读\`。`,
  }),
  tagged: { en: "Tagged: ", zh: "已加标签：" },
  untagged: { en: "Untagged: ", zh: "已删除标签：" },
  howToTag: (library: string): Phrase => ({
    en: `Name the tags, as in \`${library} tag LoRA: thesis, fine-tuning\`.`,
    zh: `请写出标签，例如 \`${library} tag LoRA：开题，微调\`。`,
  }),
  noTags: (library: string): Phrase => ({
    en: `No tags here yet. Add one with \`${library} tag PAPER TAG\`.`,
    zh: `这里还没有标签。可用 \`${library} tag 论文 标签\` 添加。`,
  }),
  listTagged: (library: string): Phrase => ({
    en: `\`${library} tagged TAG\` lists a tag's papers.`,
    zh: `\`${library} tagged 标签\` 可列出带该标签的论文。`,
  }),
  corrected: (direct: boolean): Phrase => ({
    en: `Corrected ${direct ? "in" : "on this shelf and in"} your library: `,
    zh: `已在${direct ? "" : "本书架和"}你的文库中更正：`,
  }),
  restored: { en: "Corrections removed: ", zh: "已撤销更正：" },
  howToCorrect: (library: string): Phrase => ({
    en: `Give a title, authors, year, venue or doi, as in \`${library} correct LoRA year=2022 venue=ICLR\`. End with \`reset\` instead to undo corrections.`,
    zh: `请给出标题、作者、年份、出处或 doi，例如 \`${library} correct LoRA 年份=2022 出处=ICLR\`。以 \`reset\` 结尾可撤销更正。`,
  }),
  badField: (field: string, library: string): Phrase => ({
    en: `I cannot use that value for ${field}, so nothing changed. Write it like \`${library} correct PAPER year=2022 doi=10.1000/xyz authors=A. One; B. Two\`.`,
    zh: `${field} 的值无法使用，未作任何改动。请写成 \`${library} correct 论文 year=2022 doi=10.1000/xyz authors=甲; 乙\` 这样的形式。`,
  }),
  howToNote: (library: string): Phrase => ({
    en: `Add the note's text, as in \`${library} note LoRA: rank 8 was enough for us\`.`,
    zh: `请加上笔记内容，例如 \`${library} note LoRA：秩取 8 就够了\`。`,
  }),
  notedOn: { en: "Kept your note on ", zh: "已记下你的笔记：" },
  noted: { en: "Kept your note, on no paper in particular.", zh: "已记下你的笔记（未关联论文）。" },
  whereNoted: (direct: boolean, undo: string): Phrase => ({
    en: `${direct ? "Only you can find it" : "Anyone who sees this shelf can find it"}. \`${undo}\` deletes it.`,
    zh: `${direct ? "只有你能查到它" : "能看到本书架的人都能查到它"}。\`${undo}\` 可删除。`,
  }),
  noteDeleted: { en: "Deleted that note.", zh: "已删除这条笔记。" },
  noSuchNote: (library: string): Phrase => ({
    en: `You have no note with that id. \`${library} notes\` lists yours.`,
    zh: `你没有这个编号的笔记。\`${library} notes\` 可列出你的笔记。`,
  }),
  noNotes: (library: string): Phrase => ({
    en: `No notes here yet. Write one with \`${library} note PAPER: TEXT\`, or press Save under one of mine.`,
    zh: `这里还没有笔记。可用 \`${library} note 论文：内容\` 写一条，或在我的笔记下点“保存”。`,
  }),
  notesHeading: (total: number): Phrase => ({ en: count(total, "note"), zh: `${total} 条笔记` }),
  noteLength: (most: number): Phrase => ({
    en: `A note needs some text, and at most ${most.toLocaleString("en-US")} characters. Split a longer one in two.`,
    zh: `笔记不能为空，且最多 ${most} 个字符。较长的笔记请分成几条。`,
  }),
  tagLimits: (longest: number, most: number): Phrase => ({
    en: `A tag has 1 to ${longest} characters, and a paper at most ${most} tags.`,
    zh: `每个标签 1 至 ${longest} 个字符，每篇论文最多 ${most} 个标签。`,
  }),
};
