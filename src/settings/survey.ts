import { flag, wholeNumber } from "./fields.ts";

export const surveySettings = {
  CARREL_SURVEY_PAPERS: wholeNumber("How many papers a survey reads unless it is told.", 2).default(20),
  CARREL_SURVEY_MOST_PAPERS: wholeNumber("The most papers that one survey may hold.", 2).default(200),
  CARREL_SURVEY_GAP_SEARCHES: wholeNumber("How often a survey may go back to search for a gap.", 0).default(1),
  CARREL_SURVEY_CHECK_SUPPORT: flag("Whether a model judges each sentence of a draft beside its quotes.").default(true),
  CARREL_SURVEYS_AT_ONCE: wholeNumber("Surveys that one process works on at the same time.").default(2),
};
