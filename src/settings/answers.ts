import { wholeNumber } from "./fields.ts";

export const answerSettings = {
  CARREL_FOCUS_HOURS: wholeNumber("Hours of silence after which a direct chat starts afresh.").default(24),
  CARREL_ANSWER_CACHE_HOURS: wholeNumber(
    "How long a repeated question gets the same answer. 0 turns that off.",
    0,
  ).default(24),
};
