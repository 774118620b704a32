import { type Card, code, context, heading, list, notice, paragraph, type Span } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import type { Action } from "../commands/command.ts";
import { searchLibrary } from "../retrieval/index/library-search.ts";
import { libraryWords, queryWords } from "../wording/library.ts";
import { statusNames } from "../wording/marks.ts";
import type { Phrase } from "../wording/phrase.ts";
import { shareWords } from "../wording/sharing.ts";
import { titleSpan } from "../workflows/read/paper-card.ts";
import { marksOf } from "./marks.ts";
import { dayOf } from "./periods.ts";
import { type LibraryPage, type LibraryQuery, PAGE_SIZE, queryLibrary } from "./query.ts";
import { readerSpans, shelfReads } from "./readers.ts";
import type { Shelved } from "./shelf.ts";

const READERS_IN_A_LIST = 2;
const MOST_SEARCHED = 1000;
const MOST_SUGGESTED = 3;

/** The uploads among these papers: pass them as a post's `fileIds`, so that it is erased with them. */
export const uploadsAmong = (papers: Shelved[]): string[] =>
  papers.flatMap(({ files }) => files.filter((file) => file.private).map(({ fileId }) => fileId));

/** A paper as programs get it. */
export function paperResult(shelved: Shelved) {
  const { _id: id, authors, year, venue, doi } = shelved.paper;
  return {
    id,
    title: shelved.title,
    authors,
    year,
    venue,
    doi,
    readAt: shelved.holdings[0]?.readAt,
    ...marksOf(shelved),
  };
}

function paperEntry(turn: Turn, shelved: Shelved): Span[] {
  const { tags, starred, status } = marksOf(shelved);
  const readAt = shelved.holdings[0]?.readAt;
  const details = [
    !shelved.files.some(({ role }) => role === "paper") && turn.say(libraryWords.abstractOnly),
    readAt && dayOf(readAt),
    status && turn.say(statusNames[status]),
    tags.map((tag) => `#${tag}`).join(" "),
  ].filter(Boolean);
  return [...(starred ? ["★ "] : []), titleSpan(shelved), " ", code(shelved.paper._id), ` · ${details.join(" · ")}`];
}

async function labEntry(turn: Turn, shelved: Shelved): Promise<Span[]> {
  const readers = await readerSpans(turn, shelfReads(shelved), READERS_IN_A_LIST);
  return [
    ...paperEntry(turn, shelved),
    ...(readers.length > 0 ? [` · ${turn.say(shareWords.readBy)}`, ...readers] : []),
  ];
}

/** How the question was understood, so that a wrong reading shows. */
function conditionsOf({ whose, period, year, author, tag, status, starred, topic, latest }: LibraryQuery): Phrase[] {
  const lastDay = period?.to && dayOf(new Date(period.to.getTime() - 1));
  return [
    whose && queryWords[whose],
    period && queryWords.period(period.from && dayOf(period.from), lastDay),
    year && queryWords.year(year),
    author && queryWords.author(author),
    tag && queryWords.tag(tag),
    status && statusNames[status],
    starred && queryWords.starred,
    topic && queryWords.topic(topic),
    latest && queryWords.latest(latest),
  ].filter((phrase) => typeof phrase === "object");
}

export async function libraryCard(turn: Turn, { query, total, offset, papers }: LibraryPage): Promise<Card> {
  const result = { total, offset, papers: papers.map(paperResult) };
  const conditions = conditionsOf(query).map((phrase) => turn.say(phrase));
  const library = turn.commandLine("library");
  if (total === 0 && conditions.length === 0)
    return { ...notice(turn.say(libraryWords.empty(turn.commandLine("read")))), result };
  const understood = conditions.length > 0 ? [context(conditions.join(" · "))] : [];
  if (total === 0) {
    const { home, library: own, owners } = await turn.scope();
    const nothingShared = query.whose === "lab" && home === own && owners.length === 1;
    const words = nothingShared ? queryWords.nothingShared(library) : queryWords.noMatch(library);
    return { blocks: [...notice(turn.say(words)).blocks, ...understood], result };
  }
  if (papers.length === 0) return { ...notice(turn.say(queryWords.pastTheEnd(Math.ceil(total / PAGE_SIZE)))), result };
  const next = offset + papers.length;
  const title =
    conditions.length > 0 ? queryWords.matches(total) : libraryWords.heading(total, turn.request.place.direct);
  const blocks = [
    heading(turn.say(title)),
    ...understood,
    list(await Promise.all(papers.map((shelved) => (query.whose === "lab" ? labEntry : paperEntry)(turn, shelved)))),
    ...(total > papers.length ? [context(turn.say(queryWords.shown(offset + 1, next, total)))] : []),
  ];
  const more = { label: queryWords.more, action: morePapersAction, data: { query, offset: next } };
  const buttons = next < total ? [await turn.button({ ...more, onlyFor: turn.request.personId })] : [];
  return { blocks, buttons, result };
}

/** A topic may be in another language than its papers, or only in their text. These pass every other filter. */
async function closestTo(turn: Turn, { topic, ...rest }: LibraryQuery): Promise<Shelved[]> {
  if (!topic) return [];
  const scope = await turn.scope();
  const { papers } = await queryLibrary(turn.services, scope, rest, { limit: MOST_SEARCHED });
  if (papers.length === 0) return [];
  const search = { text: topic, paperIds: papers.map(({ paper }) => paper._id), rerank: false, signal: turn.signal };
  const hits = await searchLibrary(turn.services, scope, search);
  return [...new Map(hits.map(({ shelved }) => [shelved.paper._id, shelved])).values()].slice(0, MOST_SUGGESTED);
}

/** Runs a query and posts one page of its answer. */
export async function answerLibraryQuery(turn: Turn, query: LibraryQuery, offset = 0): Promise<LibraryPage> {
  const page = await queryLibrary(turn.services, await turn.scope(), query, { offset });
  const card = await libraryCard(turn, page);
  const closest = page.total === 0 ? await closestTo(turn, query) : [];
  if (closest.length > 0)
    card.blocks.push(
      paragraph(turn.say(queryWords.closest)),
      list(closest.map((shelved) => paperEntry(turn, shelved))),
    );
  await turn.reply(card, { fileIds: uploadsAmong([...page.papers, ...closest]) });
  return page;
}

export const morePapersAction: Action<{ query: LibraryQuery; offset: number }> = {
  name: "library.more",
  run: (turn, { query, offset }) => answerLibraryQuery(turn, query, offset),
};
