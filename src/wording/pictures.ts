import type { Exhibit } from "../documents/document.ts";
import type { Phrase } from "./phrase.ts";

type Kind = Exhibit["kind"];

const ONE: Record<Kind, Phrase> = {
  figure: { en: "Figure", zh: "图" },
  table: { en: "Table", zh: "表" },
  equation: { en: "Equation", zh: "公式" },
};

const joined = (phrases: Phrase[], en: string, zh: string): Phrase => ({
  en: phrases.map((phrase) => phrase.en).join(en),
  zh: phrases.map((phrase) => phrase.zh).join(zh),
});

export const pictureWords = {
  label: (kind: Kind, number = ""): Phrase => ({
    en: `${ONE[kind].en} ${number}`.trim(),
    zh: `${ONE[kind].zh} ${number}`.trim(),
  }),
  numbers: (kind: Kind, numbers: string[]): Phrase => ({
    en: `${ONE[kind].en}${numbers.length > 1 || numbers[0]?.includes("–") ? "s" : ""} ${numbers.join(", ")}`,
    zh: `${ONE[kind].zh} ${numbers.join("、")}`,
  }),
  keyFigure: { en: "Key figure", zh: "核心插图" },
  notFound(labels: Phrase[]): Phrase {
    const { en, zh } = joined(labels, " or ", "、");
    return { en: `I found no ${en} in this paper.`, zh: `没有在这篇论文中找到${zh}。` };
  },
  canShow(lists: Phrase[]): Phrase {
    const { en, zh } = joined(lists, "; ", "；");
    return { en: `I can show ${en}.`, zh: `可以显示：${zh}。` };
  },
  nothingToShow: {
    en: "I found no numbered figures, tables or equations in it. Open the PDF to look.",
    zh: "其中没有找到带编号的图、表或公式。请打开 PDF 查看。",
  },
  sayWhich: (show: string): Phrase => ({
    en: `Say which, as in \`${show} figure 1\`.`,
    zh: `请指明要看哪一个，例如 \`${show} 图1\`。`,
  }),
  onlyFirst: (most: number): Phrase => ({
    en: `Those are the first ${most}. Ask again for the rest.`,
    zh: `以上是前 ${most} 个，其余的请再问一次。`,
  }),
  noPdf: {
    en: "I don't have this paper's PDF, so I have no pages to show. Send the PDF if you have it.",
    zh: "我没有这篇论文的 PDF，因此无法显示页面。如果你有 PDF，请发给我。",
  },
  locked: {
    en: "This PDF needs its password, which I don't keep, so I can't show pictures from it. Send a copy saved without the password.",
    zh: "这个 PDF 需要密码，而我不保存密码，因此无法显示其中的图片。请发送一份无密码的副本。",
  },
  fromArxiv: { en: "From arXiv's HTML of this version.", zh: "取自 arXiv 上同一版本的 HTML。" },
  formulaFromArxiv: (number = ""): Phrase => ({
    en: `Equation ${number} as arXiv's HTML has it.`,
    zh: `公式 ${number}，取自 arXiv 的 HTML。`,
  }),
  transcribed: (model: string): Phrase => ({
    en: `Transcribed by a model (${model}) from the page. Not checked: compare it with the picture.`,
    zh: `由模型（${model}）根据页面转写，未经核对，请与原图对照。`,
  }),
  formulaTranscribed: (model: string): Phrase => ({
    en: `Transcribed by a model (${model}) from the page, and not checked.`,
    zh: `由模型（${model}）根据页面转写，未经核对。`,
  }),
  otherFormulas: {
    en: "The other formulas are the model's transcription. Only the quotes beside them are checked.",
    zh: "其余公式由模型转写，仅其旁的引文经过核对。",
  },
  notTranscribed: (reason: Phrase): Phrase => ({ en: `Not transcribed. ${reason.en}`, zh: `未转写。${reason.zh}` }),
  visionSpent: (most: number): Phrase => ({
    en: `This paper has used its ${most} transcriptions. An operator can raise CARREL_VISION_REGIONS.`,
    zh: `这篇论文的 ${most} 次转写额度已用完。管理员可以调高 CARREL_VISION_REGIONS。`,
  }),
  source: { en: "Source", zh: "出处" },
  whichPage: { en: "Which page's quotes shall I show?", zh: "要看哪一页的引文？" },
  whichQuote: { en: "Which quote shall I show?", zh: "要看哪条引文？" },
  notPlaced: {
    en: "I could not place this quote in my current reading of the file, so this is the page that it was cited from.",
    zh: "在当前的解析结果中未能定位这条引文，因此显示的是它被引用时所在的页面。",
  },
};
