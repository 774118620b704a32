import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import type { Literature, Ranking } from "../../sources/literature.ts";
import { literatureWords } from "../../wording/search.ts";
import { Adviser, MOST_TRIAGED } from "./advice.ts";
import { nearestInMeaning } from "./by-meaning.ts";
import { fuse, inOrder, meetsFilters } from "./fit.ts";
import { type Found, foundInLibrary } from "./found.ts";
import { heldAmong, papersOnTopic } from "./in-library.ts";
import { loosened, type Queries, queriesFor } from "./queries.ts";
import { checkWish, readWish, type Wish } from "./wish.ts";

export type { Found, Wish };

export interface LiteratureSearch {
  /** It goes to outside services, so it must hold nothing of a private file that the asker has not typed. */
  question: string;
  limit: number;
  /** Overrides what is read from the question, as when a search for a gap keeps the first one's dates. */
  wish?: Partial<Wish>;
  /** The `keys` of papers that are not wanted again. */
  exclude?: string[];
  /** How many of the results may be the library's. By default, half. */
  fromLibrary?: number;
  /** Shared by several searches, it spares each the wait for a service that is down. */
  literature?: Literature;
}

export interface Findings extends Queries {
  /** The library's first. Those that are not `close` come last, and a caller may drop them. */
  papers: Found[];
  wish: Wish;
  /** The second query, when the first results were off. */
  refined?: string;
  /** The services that did not answer. */
  unanswered: string[];
  /** Set when an old answer stood in for one of them. */
  cachedAt?: Date;
  /** There is a model, but the search had to do without it. */
  modelFailed: boolean;
  hasMore: boolean;
}

const FEWEST_FETCHED = 25;
const MOST_FETCHED = 300;
/** With fewer close results than this, the first results are off. */
const ENOUGH_CLOSE = 3;

async function searchOutside(literature: Literature, adviser: Adviser, wish: Wish, plan: Queries, most: number) {
  const { queries } = plan;
  const { topic, authors, from, until } = wish;
  const rankings: Ranking[] = [];
  const verdicts: { paper: Found; close: boolean }[] = [];
  const wordings = [...plan.wordings];

  async function search(words: string): Promise<void> {
    const query = { words, authors, from, until, most, newestFirst: wish.order === "newest" };
    rankings.push(...(await literature.search(query, (listing) => meetsFilters(wish, listing))));
  }
  const verdictOn = ({ keys }: Found) => verdicts.find(({ paper }) => paper.keys.some((key) => keys.includes(key)));
  const results = (): Found[] =>
    inOrder(
      fuse(rankings, wordings).map((paper) => ({ ...paper, close: verdictOn(paper)?.close ?? paper.close })),
      undefined,
    );
  async function triage(papers: Found[]): Promise<string | undefined> {
    const advice = topic ? await adviser.triage(topic, papers) : undefined;
    if (advice) verdicts.push(...papers.map((paper) => ({ paper, close: advice.relevant.includes(paper) })));
    return advice?.betterQuery;
  }

  for (const words of queries) await search(words);
  const first = results().slice(0, MOST_TRIAGED);
  const advised = await triage(first);
  const isOff = results().filter(({ close }) => close).length < ENOUGH_CLOSE;
  const refined = advised ?? (isOff ? loosened(queries[0] ?? "", first) : undefined);
  if (!refined || queries.includes(refined)) return { papers: results() };
  await search(refined);
  // A looser query finds more, but closeness is still to what was asked.
  if (advised) wordings.push(advised);
  const fresh = results().filter((paper) => !verdictOn(paper));
  if (fresh.length > 0) await triage(fresh.slice(0, MOST_TRIAGED));
  return { papers: results(), refined };
}

/**
 * Searches the library and the scholarly services, and posts nothing. Throws `no_topic`, and `source_unavailable`
 * when nothing was found while several services were down. Tell the person of any that are `unanswered`.
 */
export async function findLiterature(turn: Turn, search: LiteratureSearch): Promise<Findings> {
  const { limit, exclude = [], fromLibrary = Math.ceil(limit / 2) } = search;
  const wish = { ...readWish(search.question, turn.services.now()), ...search.wish };
  checkWish(wish, turn.commandLine("search"));
  const adviser = new Adviser(turn);
  const literature = search.literature ?? turn.services.sources.literature(turn.signal);
  const plan = await queriesFor(wish.topic, adviser);
  // In steps, so that the next page of a search is already in the cache.
  const most = Math.min(
    MOST_FETCHED,
    FEWEST_FETCHED * Math.ceil((limit + exclude.length / 2) / (FEWEST_FETCHED * 0.8)),
  );
  const [own, { papers: byWords, refined }] = await Promise.all([
    fromLibrary > 0 ? papersOnTopic(turn, wish, plan.wordings, fromLibrary + exclude.length) : [],
    searchOutside(literature, adviser, wish, plan, most),
  ]);

  const isPartly = Boolean(plan.glossary?.untranslated.length);
  const outside = isPartly ? await nearestInMeaning(turn, wish.topic, byWords) : byWords;
  const excluded = new Set(exclude);
  const isNew = ({ keys }: Found): boolean => !keys.some((key) => excluded.has(key));
  const held = await heldAmong(turn, outside);
  const listed = inOrder(outside, wish.order).map((paper) => {
    const shelved = held.get(paper);
    return shelved ? foundInLibrary(shelved, paper) : paper;
  });
  const twinOf = (paperId: string) => listed.find((paper) => paper.paperId === paperId);
  const first = own
    .map((shelved) => ({ ...(twinOf(shelved.paper._id) ?? foundInLibrary(shelved)), close: true }))
    .filter(isNew)
    .slice(0, fromLibrary);
  const rest = listed.filter((paper) => isNew(paper) && !first.some(({ paperId }) => paperId === paper.paperId));
  const all = [...first, ...rest];
  if (all.length === 0 && literature.unanswered.size > 1) {
    const wording = literatureWords.outage([...literature.unanswered]);
    throw new CarrelError("source_unavailable", wording, { temporary: true });
  }
  const papers = await withRetractions(literature, all.slice(0, limit));
  const { unanswered, cachedAt } = literature;
  const hasMore = all.length > limit;
  return {
    ...plan,
    papers,
    wish,
    refined,
    unanswered: [...unanswered],
    cachedAt,
    modelFailed: adviser.failed,
    hasMore,
  };
}

/** Not even the DOI that someone has given a private file goes out. */
export async function withRetractions(literature: Literature, papers: Found[]): Promise<Found[]> {
  const open = papers.filter((paper) => !paper.private);
  const checked = await literature.checked(open);
  return papers.map((paper) => checked[open.indexOf(paper)] ?? paper);
}
