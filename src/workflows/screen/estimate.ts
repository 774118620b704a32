import type { Turn } from "../../chat/turn.ts";
import { filesToRead, type Shelved } from "../../library/shelf.ts";
import { estimateTokens } from "../../models/tokens.ts";
import type { Phrase } from "../../wording/phrase.ts";
import { screenWords } from "../../wording/screen.ts";
import type { ImportPreview } from "../import/index.ts";
import { callsAtOnce, modelOf } from "./desk.ts";
import { ARTICLES_A_PERIOD } from "./round-three.ts";
import { ARTICLES_A_SORT } from "./round-two.ts";
import type { Run } from "./store.ts";

/** What an article costs beyond its own text: instructions and reply, and its share of the later rounds if included. */
const TOKENS = { frame: 450, reply: 300, laterRounds: 650, abstract: 450 };
const CALLS_IN_TURN = 4;
const SECONDS_PER_CALL = 10;
const SECONDS_PER_ARTICLE_BY_WORDS = 0.03;
/** Files that are longer than this on average are taken for bound volumes. */
const LONGEST_ARTICLE_PAGES = 40;
const PAGES_PER_ARTICLE = 12;

type Asked = Pick<Run, "model" | "criteria">;

export interface Estimate {
  articles: number;
  seconds: number;
  /** If every article is included, and none has to be asked about twice. */
  tokens: number;
}

function estimate(turn: Turn, asked: Asked, fullTexts: number, abstracts: number): Estimate {
  const { settings } = turn.services;
  const articles = fullTexts + abstracts;
  if (!modelOf(turn, asked))
    return { articles, seconds: Math.ceil(articles * SECONDS_PER_ARTICLE_BY_WORDS), tokens: 0 };
  const each = TOKENS.frame + estimateTokens(asked.criteria) + TOKENS.reply + TOKENS.laterRounds;
  const text = abstracts * TOKENS.abstract + fullTexts * settings.CARREL_SCREEN_ARTICLE_TOKENS;
  const calls = articles * (1 + 1 / ARTICLES_A_SORT + 1 / ARTICLES_A_PERIOD);
  const seconds = Math.ceil((CALLS_IN_TURN + calls / callsAtOnce(settings)) * SECONDS_PER_CALL);
  return { articles, seconds, tokens: Number((articles * each + text).toPrecision(2)) };
}

export function estimatePapers(turn: Turn, asked: Asked, papers: Shelved[]): Estimate {
  const fullTexts = papers.filter((shelved) => filesToRead(shelved)[0]?.role === "paper").length;
  return estimate(turn, asked, fullTexts, papers.length - fullTexts);
}

/** Volumes are split only by the import, so their articles are guessed from their pages. */
export function estimateFiles(turn: Turn, asked: Asked, preview: ImportPreview) {
  const { pdfs, pages, records, named, ocrPages, ocrSeconds } = preview;
  const isGuess = pages > pdfs * LONGEST_ARTICLE_PAGES;
  const rounds = estimate(turn, asked, named + (isGuess ? Math.round(pages / PAGES_PER_ARTICLE) : pdfs), records);
  return {
    ...rounds,
    seconds: rounds.seconds + preview.seconds,
    isGuess,
    pdfs,
    pages,
    records,
    named,
    ocrPages,
    ocrSeconds,
  };
}

export function estimateWords({ services }: Turn, { articles, seconds, tokens }: Estimate): (Phrase | false)[] {
  const budget = services.settings.CARREL_DAILY_TOKENS;
  return [
    articles > 0 ? screenWords.estimate(articles, seconds, tokens) : screenWords.allRead,
    tokens > budget && screenWords.overBudget(budget),
  ];
}
