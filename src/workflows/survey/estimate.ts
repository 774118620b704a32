import type { Turn } from "../../chat/turn.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { surveyWords } from "../../wording/survey.ts";
import type { SurveyOptions } from "./store.ts";

/** For papers of about fifteen pages, and a model that takes about twenty seconds over a reply. */
const TOKENS_PER_PAPER = { search: 600, table: 24_000, draft: 27_000 };
const CALLS_PER_PAPER = { search: 0.2, table: 2.3, draft: 3.3 };
/** Calls that wait for one another, however few the papers. */
const CALLS_IN_TURN = { search: 2, table: 4, draft: 9 };
const SECONDS_PER_CALL = 20;
const SECONDS_PER_DOWNLOAD = 3;

export interface Estimate {
  papers: number;
  minutes: number;
  tokens: number;
}

export function estimate({ services }: Turn, papers: number, until: SurveyOptions["until"]): Estimate {
  const goal = until ?? (services.models.writer ? "draft" : "search");
  const downloads = goal === "search" ? 0 : papers * SECONDS_PER_DOWNLOAD;
  if (!services.models.writer) return { papers, minutes: Math.max(1, Math.ceil(downloads / 60)), tokens: 0 };
  const rounds = CALLS_IN_TURN[goal] + (papers * CALLS_PER_PAPER[goal]) / services.settings.CARREL_MODEL_CALLS_AT_ONCE;
  const tokens = Number((papers * TOKENS_PER_PAPER[goal]).toPrecision(2));
  return { papers, minutes: Math.ceil((downloads + rounds * SECONDS_PER_CALL) / 60), tokens };
}

export function estimateWords({ services }: Turn, { papers, minutes, tokens }: Estimate): Phrase[] {
  const budget = services.settings.CARREL_DAILY_TOKENS;
  return [surveyWords.estimate(papers, minutes, tokens), ...(tokens > budget ? [surveyWords.overBudget(budget)] : [])];
}
