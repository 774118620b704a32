import { termsOf } from "../../retrieval/terms.ts";
import { groupSamePapers, type Listing, mergeListings } from "../../sources/listing.ts";
import type { Ranking } from "../../sources/literature.ts";
import { wordsOf } from "../../sources/title-match.ts";
import { type Found, foundOutside } from "./found.ts";
import { byGlossary, spelledOut } from "./glossary.ts";
import type { Wish } from "./wish.ts";

/** A result is close when it has this share of one query's words. */
export const CLOSE_SHARE = 0.6;
/** Something is always nearest, so a paper that lacks the words must be this near in meaning. */
export const CLOSE_COSINE = 0.5;
/** Small, so that a service's first few results count for much more than its fiftieth. */
const FUSION_OFFSET = 10;
/** Against 1 for having every word, and 1 for coming first at one service. */
const TITLE_WORTH = 0.6;
const WORTH_OF_TENFOLD_CITATIONS = 0.1;

const termSet = (text: string): Set<string> => new Set(termsOf(`${text} ${spelledOut(text)}`));

/** The share of its words that the text has, for the query that it fits best. */
export function shareOfWords(queries: string[], text: string): number {
  if (queries.length === 0) return 0;
  const has = termSet(text);
  const shares = queries.map((query) => {
    const wanted = new Set(termsOf(spelledOut(query)));
    return wanted.size === 0 ? 1 : wanted.intersection(has).size / wanted.size;
  });
  return Math.max(...shares);
}

/** "G. Hinton" and "Hinton, Geoffrey E." are Geoffrey Hinton, and "Anna Hinton" is not. */
function isPerson(asked: string, author: string): boolean {
  const [wanted, has] = [wordsOf(asked), wordsOf(author)];
  if (wanted.every((word) => has.includes(word))) return true;
  const [given = "", family] = [wanted[0], wanted.at(-1)];
  const isInitial = (word: string): boolean => (word.length === 1 || given.length === 1) && word[0] === given[0];
  return has.some((word) => word === family) && has.some((word) => word !== family && isInitial(word));
}

/** Checked here, since services ignore or loosen filters. A paper with no date meets no wish for one. */
export function meetsFilters(
  { authors, from, until, without = [] }: Wish,
  { year, published, ...paper }: Listing,
): boolean {
  const [first, last] = published ? [published, published] : year ? [`${year}-01-01`, `${year}-12-31`] : [];
  if (from && !(last && last >= from)) return false;
  if (until && !(first && first <= until)) return false;
  const unwanted = without.map((topic) => byGlossary(topic).english || topic);
  if (shareOfWords(unwanted, `${paper.title} ${paper.abstract ?? ""}`) === 1) return false;
  return authors.every((asked) => paper.authors.some((author) => isPerson(asked, author)));
}

/** Joins the services' accounts of each paper. Close results come first, by their words and the services' ranks. */
export function fuse(rankings: Ranking[], queries: string[]): Found[] {
  const accounts = rankings.flatMap(({ source, listings }) =>
    listings.map((listing, rank) => ({ source, listing, rank })),
  );
  const scored = groupSamePapers(accounts, ({ listing }) => listing).map((group) => {
    const paper = group.map(({ listing }) => listing).reduce(mergeListings);
    const share = shareOfWords(queries, `${paper.title} ${paper.abstract ?? ""}`);
    const score =
      share +
      TITLE_WORTH * shareOfWords(queries, paper.title) +
      group.reduce((sum, { rank }) => sum + FUSION_OFFSET / (FUSION_OFFSET + rank), 0) +
      WORTH_OF_TENFOLD_CITATIONS * Math.log10(1 + (paper.citationCount ?? 0));
    // A title alone has room for few of the words.
    const close = share >= (paper.abstract ? CLOSE_SHARE : CLOSE_SHARE * 0.8);
    return { score, found: foundOutside(paper, [...new Set(group.map(({ source }) => source))], close) };
  });
  return scored.sort((a, b) => +b.found.close - +a.found.close || b.score - a.score).map(({ found }) => found);
}

export const dateOf = ({ published, year }: Listing): string => published ?? String(year ?? "");

/** Close results stay first, and otherwise keep their order. */
export function inOrder(papers: Found[], order: Wish["order"]): Found[] {
  const by = {
    newest: (a: Found, b: Found) => dateOf(b).localeCompare(dateOf(a)),
    cited: (a: Found, b: Found) => (b.citationCount ?? -1) - (a.citationCount ?? -1),
  };
  return papers.toSorted((a, b) => +b.close - +a.close || (order ? by[order](a, b) : 0));
}
