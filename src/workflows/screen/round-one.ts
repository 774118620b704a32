/** Round one: a row of the index for each article. */
import { CarrelError } from "../../errors.ts";
import { screenFaults } from "../../wording/screen-faults.ts";
import { entryByWords, openingOf } from "./by-words.ts";
import { dateArticle } from "./dating.ts";
import { type Desk, eachItem, OneDone, readableBy, sourceOf, withModel } from "./desk.ts";
import { judgeArticle } from "./judge.ts";
import type { Article } from "./reach.ts";
import { type Row, updateRow } from "./store.ts";

/** More say that the fault is not in the articles, and each further one would cost tokens. */
const MOST_FAILURES_IN_A_ROW = 12;
/** Any other failure, such as an outage or a spent budget, stops the run and leaves the article waiting. */
const OWN_FAULTS = ["no_text", "file_removed", "model_rejected", "model_context"];

/** Those not yet read, and those read by words alone that the model may now see. */
export function leftToRead(desk: Pick<Desk, "turn" | "run">, articles: Article[]): Article[] {
  const readable = new Set(readableBy(desk, articles));
  return articles.filter(
    (one) => one.state === "waiting" || (one.state === "done" && one.entry?.by === "words" && readable.has(one)),
  );
}

async function read(desk: Desk, article: Article): Promise<Partial<Row>> {
  const { turn, run } = desk;
  const { settings, now } = turn.services;
  const source = await sourceOf(turn, article);
  if (!source) return { state: "done" };
  const dating = article.dating ?? dateArticle(source.document, article.file?.name ?? "", now());
  const known = { dating, abstract: article.abstract || openingOf(source) };
  if (readableBy(desk, [article]).length === 0)
    return { ...known, state: "done", entry: entryByWords(source, run.criteria) };
  const { criteria, request } = run;
  const brief = { criteria, language: request.language, dating, articleTokens: settings.CARREL_SCREEN_ARTICLE_TOKENS };
  const outcome = await withModel(desk, [article], (env) => judgeArticle(env, source, brief));
  if ("reply" in outcome) return { ...known, state: "done", entry: outcome.reply, failure: undefined };
  const failure = { code: `model_${outcome.setback}`, wording: screenFaults.setbacks[outcome.setback] };
  return { ...known, state: "failed", failure };
}

function asFailure(error: unknown): Partial<Row> {
  if (!(error instanceof CarrelError && OWN_FAULTS.includes(error.code))) throw error;
  return { state: "failed", failure: { code: error.code, wording: error.wording } };
}

export function roundOne(desk: Desk, articles: Article[]): Promise<void> {
  let failures = 0;
  const left = leftToRead(desk, articles);
  const screen = async (article: Article): Promise<void> => {
    const change = await read(desk, article).catch(asFailure);
    desk.turn.signal.throwIfAborted();
    await updateRow(desk.turn.services.db, article, change);
    failures = change.failure?.code.startsWith("model_") ? failures + 1 : 0;
    if (change.failure && failures >= MOST_FAILURES_IN_A_ROW)
      throw new CarrelError("model_keeps_failing", screenFaults.keepsFailing(failures, change.failure.wording));
  };
  return eachItem(desk, { step: "index", total: articles.length }, left, screen).catch((error: unknown) => {
    if (error instanceof OneDone) error.article = left[0];
    throw error;
  });
}
