import { searchWords } from "./catalogue.ts";
import type { PaperRecord } from "./record.ts";
import { mergeRecords } from "./records.ts";

const MOST_CANDIDATES = 5;
/** Searches return something for any words; below this share of the words asked for, it is not the paper. */
const LEAST_SHARE = 0.6;
/** A title shorter than this may be a topic or a nickname, so it is certain only when nothing else fits. */
const TELLING_WORDS = 3;
/** A preprint and its published form are at most this far apart. */
export const YEARS_TO_PRINT = 3;

/** The words of a title or a name, without case or accents. */
export function wordsOf(text: string): string[] {
  const folded = text.normalize("NFKD").replace(/\p{M}/gu, "");
  return searchWords(folded.replace(/\p{sc=Han}/gu, " $& "));
}

export const titleKey = (title: string): string => wordsOf(title).join("");
export const sameTitle = (a: string, b: string): boolean => titleKey(a) === titleKey(b);

function fit(asked: string, title: string): number {
  if (sameTitle(asked, title)) return 2;
  const [wanted, found] = [new Set(wordsOf(asked)), new Set(wordsOf(title))];
  const shared = wanted.intersection(found).size;
  if (shared < wanted.size * LEAST_SHARE) return 0;
  const isMainTitle = sameTitle(asked, title.split(/[:：]/)[0] ?? "");
  return isMainTitle ? 1.5 : shared / wanted.union(found).size;
}

function samePaper(a: PaperRecord, b: PaperRecord): boolean {
  if (a.arxivId && b.arxivId) return a.arxivId === b.arxivId;
  if (a.doi && a.doi === b.doi) return true;
  const [first, second] = [a, b].map(({ authors }) => wordsOf(authors[0] ?? "").at(-1));
  return Boolean(first) && first === second && sameTitle(a.title, b.title);
}

/** Joins the catalogues' accounts of each paper, and ranks the papers by how well they fit the title asked for. */
export function matchTitle(asked: string, records: PaperRecord[]): { candidates: PaperRecord[]; certain: boolean } {
  const papers: PaperRecord[] = [];
  for (const record of records.filter(({ title }) => fit(asked, title) > 0)) {
    const known = papers.find((paper) => samePaper(paper, record));
    if (!known) papers.push(record);
    // A reprint from years later is no other paper, but its DOI is not this paper's either.
    else if (!known.url || Math.abs((known.year ?? 0) - (record.year ?? known.year ?? 0)) <= YEARS_TO_PRINT) {
      papers[papers.indexOf(known)] = mergeRecords(known, record);
    }
  }
  const ranked = papers.filter(({ url }) => url).sort((a, b) => fit(asked, b.title) - fit(asked, a.title));
  const exact = ranked.filter(({ title }) => sameTitle(asked, title));
  const certain = exact.length === 1 && (ranked.length === 1 || wordsOf(asked).length >= TELLING_WORDS);
  return { candidates: ranked.slice(0, MOST_CANDIDATES), certain };
}
