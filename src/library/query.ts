import type { Db, Filter } from "mongodb";
import { termsOf } from "../retrieval/terms.ts";
import type { Services } from "../services.ts";
import { type Holding, holdings } from "./holdings.ts";
import { foldTag, marksOf } from "./marks.ts";
import type { LibraryQuery } from "./query-rules.ts";
import type { Scope } from "./scope.ts";
import { listPapers, type Shelved } from "./shelf.ts";

export { type LibraryQuery, readLibraryQuery } from "./query-rules.ts";

export interface LibraryPage {
  query: LibraryQuery;
  /** How many papers match, on all pages. */
  total: number;
  offset: number;
  /** The latest read first. */
  papers: Shelved[];
}

export const PAGE_SIZE = 10;

function readFilter(scope: Scope, { whose, period }: LibraryQuery): Filter<Holding> {
  const at = period && { $gte: period.from ?? new Date(0), ...(period.to && { $lt: period.to }) };
  // In a channel, "mine" is what the asker read on its shelves. Their library stays out of it.
  if (whose === "mine" && scope.home !== scope.library)
    return { reads: { $elemMatch: { personId: scope.personId, ...(at && { at }) } } };
  return at ? { $or: [{ readAt: at }, { "reads.at": at }] } : {};
}

/** The ids of the papers whose holdings match, the latest read first. */
async function matchingIds(db: Db, scope: Scope, query: LibraryQuery): Promise<string[]> {
  const { whose, tag, status, starred } = query;
  const isLeftOut = (owner: string): boolean =>
    scope.home === scope.library && whose !== undefined && (owner === scope.library) !== (whose === "mine");
  const among = async (filter: Filter<Holding>) => ({
    paperId: { $in: await holdings(db).distinct("paperId", filter) },
  });
  const conditions = [
    { owner: { $in: scope.owners.filter((owner) => !isLeftOut(owner)) } },
    readFilter(scope, query),
    tag ? await among({ owner: { $in: scope.owners }, tags: foldTag(tag) }) : {},
    status ? await among({ owner: scope.library, status }) : {},
    starred ? await among({ owner: scope.library, starred }) : {},
  ];
  const found = await holdings(db)
    .find({ $and: conditions }, { projection: { paperId: 1 } })
    .sort({ readAt: -1, paperId: 1 })
    .toArray();
  return [...new Set(found.map(({ paperId }) => paperId))];
}

const plain = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (name: string): string[] => plain(name).match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [];

/** "Hinton", "G. Hinton" and "Hinton, Geoffrey" all name Geoffrey E. Hinton, and so does his name in a record as "G. Hinton". */
function isNamed(author: string, name: string): boolean {
  const [known, given] = [wordsOf(author), wordsOf(name)];
  const isInitial = (letter: string, word: string): boolean => letter.length === 1 && word.startsWith(letter);
  const agrees = (word: string): boolean =>
    known.some((part) => part === word || isInitial(word, part) || isInitial(part, word));
  return given.some((word) => known.includes(word)) && given.every(agrees);
}

function topicTest(topic: string): (shelved: Shelved) => boolean {
  const alternatives = topic.split(/ or |或者?/i).map(termsOf);
  return (shelved) => {
    const { abstract, venue } = shelved.paper;
    const text = [shelved.title, abstract, venue, ...marksOf(shelved).tags].join(" ");
    const folded = plain(text);
    // Stemming every abstract is slow, so only those that have each term's first letters are stemmed.
    const likely = alternatives.filter(
      (terms) =>
        terms.length > 0 &&
        terms.every((term) => folded.includes(term.slice(0, Math.min(4, Math.max(2, term.length - 1))))),
    );
    const present = new Set(likely.length > 0 ? termsOf(text) : []);
    return likely.some((terms) => terms.every((term) => present.has(term)));
  };
}

async function papersInOrder(db: Db, scope: Scope, ids: string[]): Promise<Shelved[]> {
  const found = new Map((await listPapers(db, scope, { paperId: { $in: ids } })).map((one) => [one.paper._id, one]));
  return ids.flatMap((id) => found.get(id) ?? []);
}

/** Answers from metadata alone, so the count is exact and no model is asked. */
export async function queryLibrary(
  { db }: Pick<Services, "db">,
  scope: Scope,
  query: LibraryQuery,
  { offset = 0, limit = PAGE_SIZE } = {},
): Promise<LibraryPage> {
  const { author, year, topic, latest } = query;
  const ids = await matchingIds(db, scope, query);
  if (!author && !year && !topic) {
    const kept = ids.slice(0, latest);
    return {
      query,
      total: kept.length,
      offset,
      papers: await papersInOrder(db, scope, kept.slice(offset, offset + limit)),
    };
  }
  const isOnTopic = topic ? topicTest(topic) : () => true;
  const matches = (await papersInOrder(db, scope, ids))
    .filter(
      ({ paper }) => (!year || paper.year === year) && (!author || paper.authors.some((one) => isNamed(one, author))),
    )
    .filter(isOnTopic)
    .slice(0, latest);
  return { query, total: matches.length, offset, papers: matches.slice(offset, offset + limit) };
}
