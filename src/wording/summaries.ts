import { answersSummaries } from "./summaries/answers.ts";
import { compareSummaries } from "./summaries/compare.ts";
import { digestsSummaries } from "./summaries/digests.ts";
import { peopleSummaries } from "./summaries/people.ts";
import { readingSummaries } from "./summaries/reading.ts";
import { retrievalSummaries } from "./summaries/retrieval.ts";
import { screenSummaries } from "./summaries/screen.ts";
import { searchSummaries } from "./summaries/search.ts";
import { shelvesSummaries } from "./summaries/shelves.ts";
import { surveySummaries } from "./summaries/survey.ts";
import { transferSummaries } from "./summaries/transfer.ts";

/** Each command's line in help and in the platforms' menus, which allow 100 characters. */
export const summaries = {
  ...readingSummaries,
  ...answersSummaries,
  ...shelvesSummaries,
  ...transferSummaries,
  ...searchSummaries,
  ...compareSummaries,
  ...surveySummaries,
  ...screenSummaries,
  ...digestsSummaries,
  ...retrievalSummaries,
  usage: { en: "Show the tokens and cost that you or a channel have used", zh: "查看你或频道的 token 用量与费用" },
  ...peopleSummaries,
};
