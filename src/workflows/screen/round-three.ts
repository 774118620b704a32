/**
 * Round three: each direction period by period, then its summary, then the overview. A stage hands on only the quotes
 * that it cited, so no call outgrows the context, and every sentence is written from the articles' own words.
 */
import type { Claim } from "../../citations/citation.ts";
import { fingerprint } from "../../storage/keys.ts";
import { inParallel } from "../grounding/model-calls.ts";
import { evenRuns, inTurn } from "../survey/prompting.ts";
import { findingsByWords } from "./by-words.ts";
import { compose, inCalls, type Quote, type Task } from "./compose.ts";
import { callsAtOnce, type Desk, eachItem, sourceOf, withModel } from "./desk.ts";
import { readableLater } from "./directions.ts";
import type { Article } from "./reach.ts";
import { type Report, type Text, texts, updateRow, updateRun } from "./store.ts";
import { inTimeOrder, isIncluded, yearsOf } from "./verdicts.ts";
import { byDirection } from "./written.ts";

export const ARTICLES_A_PERIOD = 8;

interface Piece {
  _id: string;
  write(): Promise<Omit<Text, "_id" | "runId">>;
}

const quotesOf = (article: Article): Quote[] =>
  (article.entry?.findings ?? []).map((citation) => ({ article, citation }));
const cites = (claims: Claim[], { citation }: Quote): boolean =>
  claims.some(({ citations }) =>
    citations.some((one) => one.fileId === citation.fileId && one.quote === citation.quote),
  );
const chronological = (quotes: Quote[]): Quote[] => {
  const byArticle = Map.groupBy(quotes, ({ article }) => article);
  return inTimeOrder([...byArticle.keys()]).flatMap((article) => byArticle.get(article) ?? []);
};

/** For an article that the model had excluded, did not read, or quoted wrongly. */
async function addFindings({ turn, run }: Desk, article: Article): Promise<void> {
  turn.signal.throwIfAborted();
  const source = await sourceOf(turn, article);
  if (!source) return;
  const entry = article.entry ?? { by: "words", topic: "", keywords: [], relevance: 0, findings: [] };
  const picked = findingsByWords(source, run.criteria);
  const findings = picked.length > 0 || !entry.citation ? picked : [entry.citation];
  // An article whose screening failed keeps an empty row in the index.
  if (article.entry) await updateRow(turn.services.db, article, { entry: { ...entry, findings } });
  else article.entry = { ...entry, findings };
}

/** A short direction is one period. A longer one breaks at decades, and within them where it must. */
function periodsOf(articles: Article[]): Article[][] {
  const isShort = articles.length <= ARTICLES_A_PERIOD;
  const groups = Map.groupBy(articles, ({ dating }) => dating && (isShort || Math.floor(dating.year / 10)));
  return [...groups.values()].flatMap((group) => evenRuns(group, ARTICLES_A_PERIOD));
}

function idOf({ run }: Desk, task: Task, quotes: Quote[], readable: Set<Article>): string {
  const sources = quotes.map(({ article, citation }) => [
    article.number,
    article.dating?.year,
    readable.has(article),
    citation.quote,
  ]);
  return fingerprint(run._id, task, sources, task.kind === "overview" && run.directions);
}

/** Every article appears: in the model's words, or failing that in its own. */
function period(desk: Desk, direction: string, articles: Article[], readable: Set<Article>): Piece {
  const task: Task = { kind: "period", direction };
  const shown = articles.filter((article) => readable.has(article) && quotesOf(article).length > 0);
  const byModel = () =>
    withModel(desk, shown, async (env) => {
      const [fitting = []] = inCalls(env, desk.run, task, inTurn(shown.map(quotesOf)));
      return fitting.length > 0 ? compose(env, desk.run, task, chronological(fitting)) : undefined;
    });
  const placeOf = ({ citations }: Claim): number =>
    articles.findLast(({ fileId }) => citations.some((one) => one.fileId === fileId))?.dating?.year ?? 0;
  return {
    _id: idOf(desk, task, articles.flatMap(quotesOf), readable),
    async write() {
      const { claims = [], dropped = 0 } = (shown.length > 0 ? await byModel() : undefined) ?? {};
      const extracts = articles
        .map(quotesOf)
        .filter((own) => !own.some((quote) => cites(claims, quote)))
        .flatMap((own) => own.slice(0, 2))
        .map(({ citation }): Claim => ({ text: citation.quote, standing: "extract", citations: [citation] }));
      const ordered = [...claims, ...extracts].sort((a, b) => placeOf(a) - placeOf(b));
      return { years: yearsOf(articles), claims: ordered, dropped, hasFailed: shown.length > 0 && claims.length === 0 };
    },
  };
}

/** Summarises each call's worth of quotes and keeps those that were cited, at most half, until one call holds them. */
function reduction(desk: Desk, task: Task, quotes: Quote[], readable: Set<Article>): Piece {
  const { run } = desk;
  const articles = [...new Set(quotes.map(({ article }) => article))];
  const write = () =>
    withModel(desk, articles, async (env) => {
      let calls = inCalls(env, run, task, quotes);
      while (calls.length > 1) {
        const kept: Quote[] = [];
        for (const call of calls) {
          const { claims } = await compose(env, run, task, call);
          const cited = claims.length > 0 ? call.filter((quote) => cites(claims, quote)) : call;
          kept.push(...(cited.length > call.length / 2 ? cited.filter((_, at) => at % 2 === 0) : cited));
        }
        const next = inCalls(env, run, task, kept);
        // Calls of one quote each cannot be halved.
        calls = next.length < calls.length ? next : next.filter((_, at) => at % 2 === 0);
      }
      const written = calls[0] ? await compose(env, run, task, calls[0]) : { claims: [], dropped: 0 };
      return { ...written, years: yearsOf(articles), hasFailed: written.claims.length === 0 };
    });
  return { _id: idOf(desk, task, quotes, readable), write };
}

export async function roundThree(desk: Desk, all: Article[]): Promise<void> {
  const { turn, run } = desk;
  const { db, settings } = turn.services;
  const readable = readableLater(desk, all);
  const bare = all.filter((article) => isIncluded(article) && quotesOf(article).length === 0);
  await inParallel(bare, (article) => addFindings(desk, article), callsAtOnce(settings));
  const stored = new Map((await texts(db).find({ runId: run._id }).toArray()).map((text) => [text._id, text]));
  const directions = byDirection(run, all).map(({ name, articles }) => {
    const periods = periodsOf(articles).map((own) => period(desk, name, own, readable));
    const hasSummary = name !== "" && periods.length > 1 && articles.some((article) => readable.has(article));
    return { name, articles, periods, hasSummary };
  });
  const periods = directions.flatMap((direction) => direction.periods);
  const total = periods.length + directions.filter(({ hasSummary }) => hasSummary).length + 1;

  const used: string[] = [];
  async function writeAll(pieces: (Piece | undefined)[]): Promise<void> {
    const wanted = pieces.filter((piece) => piece !== undefined);
    used.push(...wanted.map(({ _id }) => _id));
    const left = wanted.filter(({ _id }) => !stored.has(_id));
    await eachItem(desk, { step: "write", total, later: total - used.length }, left, async ({ _id, write }) => {
      const text = { ...(await write()), runId: run._id };
      turn.signal.throwIfAborted();
      await texts(db).replaceOne({ _id }, text, { upsert: true });
      stored.set(_id, { ...text, _id });
    });
  }
  const citedIn = (pieces: Piece[], articles: Article[]): Quote[] => {
    const claims = pieces.flatMap(({ _id }) => stored.get(_id)?.claims ?? []);
    return articles
      .flatMap((article) => (readable.has(article) ? quotesOf(article) : []))
      .filter((one) => cites(claims, one));
  };
  const reduced = (task: Task, quotes: Quote[]) =>
    quotes.length > 0 ? reduction(desk, task, chronological(quotes), readable) : undefined;

  await writeAll(periods);
  const summaries = directions.map(({ name, articles, periods: own, hasSummary }) =>
    hasSummary ? reduced({ kind: "summary", direction: name }, citedIn(own, articles)) : undefined,
  );
  await writeAll(summaries);
  const highlights = directions.flatMap(({ articles, periods: own }, at) => {
    const summary = summaries[at];
    const summarised = summary ? citedIn([summary], articles) : [];
    return summarised.length > 0 ? summarised : citedIn(own, articles);
  });
  const overview = reduced({ kind: "overview", direction: "" }, highlights);
  await writeAll([overview]);

  const report: Report = {
    overview: overview?._id,
    directions: directions.map(({ name, periods: own }, at) => {
      return { name, summary: summaries[at]?._id, periods: own.map(({ _id }) => _id) };
    }),
  };
  turn.signal.throwIfAborted();
  await updateRun(db, run, { report });
  await texts(db).deleteMany({ runId: run._id, _id: { $nin: used } });
}
