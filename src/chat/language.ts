import type { Language } from "../wording/phrase.ts";

const HAN = /\p{Script=Han}/gu;
const KANA = /[\p{Script=Hiragana}\p{Script=Katakana}]/u;
/** Titles hold such words too, but capitalised: "Attention Is All You Need". */
const ENGLISH_REQUEST =
  /^\W*(What|Why|How|Which|Who|When|Where|Does|Do|Did|Is|Are|Can|Please|Explain|Tell)\b|\b(what|why|how|which|does|did|please|explain)\b/;

/** The language that an instruction names, as "in Chinese" does. */
export function languageNamed(text: string): Language | undefined {
  if (/\bin (simplified )?(chinese|mandarin)\b|用?中文/i.test(text)) return "zh";
  if (/\bin english\b|用英[文语]/i.test(text)) return "en";
  return undefined;
}

/** The language of a request, where its words show one. An id or an English title shows none. */
export function languageOf(text: string): Language | undefined {
  const han = KANA.test(text) ? 0 : (text.match(HAN)?.length ?? 0);
  // "What does 知识图谱 mean?" is English, and "BERT 的 loss 是什么" is Chinese.
  if (ENGLISH_REQUEST.test(text) && !/\p{Script=Han}[\s?？。]*$/u.test(text.replace(/^(what is|explain)\b.*/i, "")))
    return "en";
  return han >= 2 || /^[图表]\s*\d/.test(text) ? "zh" : undefined;
}

export function isQuestion(text: string): boolean {
  const opening = /^(what|why|how|which|who|when|where|does|do|did|is|are|was|were|explain|tell me)\b/i;
  return /[?？]/.test(text) || opening.test(text.trim()) || /什么|为何|如何|怎么|怎样|多少|哪|是否|吗/.test(text);
}

/** Thanks, agreement or an emoji, which wants no answer. */
export function isPleasantry(text: string): boolean {
  const words = text.replace(/:[\w+-]+:/g, "").replace(/[^\p{L}\p{N}]+/gu, " ");
  const pleasant =
    /\b(thanks?|thank you|thx|ty|ok(ay)?|cool|nice|great|got it|wow|lol|a lot|so much)\b|谢谢|多谢|好的|收到|明白了?/gi;
  return words.replace(pleasant, "").trim() === "";
}

const HELLO =
  /^(?:(?:hi|hello|hey)(?: there| carrel)?|good (?:morning|afternoon|evening)|[你您]好|早上好|在吗)[\s,，!?.！？。]*/i;
const ABOUT_CARREL =
  /^(?:what can you do|who are you|how do (?:i use (?:you|carrel)|you work)|你能做什么|你是谁|帮助|怎么用)?[\s!?.！？。]*$/i;

/** Nothing, a greeting, or a question about Carrel itself. */
export const isGreeting = (text: string): boolean => ABOUT_CARREL.test(text.replace(HELLO, ""));

export const isJustHello = (text: string): boolean => HELLO.test(text) && text.replace(HELLO, "") === "";
