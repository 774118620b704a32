import type { Phrase } from "./phrase.ts";

export const delayWords = {
  slowToStore: {
    en: "Carrel is slow just now. If nothing follows within a minute, send this again.",
    zh: "Carrel 现在有些慢。如果一分钟内没有回复，请重新发送。",
  },
} satisfies Record<string, Phrase>;
