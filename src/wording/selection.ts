import type { Phrase } from "./phrase.ts";

const RESEMBLED = {
  liked: { en: "which you liked", zh: "你点过赞的" },
  read: { en: "which you read", zh: "你读过的" },
  example: { en: "one of its examples", zh: "示例论文" },
};

/** Why a digest picked a paper. */
export const selectionWords = {
  interest: (name: string): Phrase => ({ en: `For “${name}”`, zh: `兴趣“${name}”` }),
  unranked: (name: string): Phrase => ({
    en: `Not ranked, as I could match no paper to “${name}”. Vote, or reword the interest in English.`,
    zh: `未经排序：无法把“${name}”与任何论文对应。请投票，或改用英文描述这个兴趣。`,
  }),
  author: (author: string): Phrase => ({ en: `By ${author}, whom you follow`, zh: `你关注的作者 ${author}` }),
  resembles: (name: string, title: string, as: keyof typeof RESEMBLED): Phrase => ({
    en: `For “${name}”: like “${title}”, ${RESEMBLED[as].en}`,
    zh: `兴趣“${name}”：与${RESEMBLED[as].zh}《${title}》相似`,
  }),
};
