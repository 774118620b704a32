import { wholeNumber } from "./fields.ts";

export const screenSettings = {
  CARREL_SCREENS_AT_ONCE: wholeNumber("Screening runs that one process works on at the same time.").default(2),
  CARREL_SCREEN_ARTICLE_TOKENS: wholeNumber("How much of each article the model sees in screening.", 500).default(3000),
};
