/** Decides whether a file is a volume, and where each of its articles begins and ends. */
import type { PageSpan } from "../document.ts";
import { IDEOGRAPH, lettersOf } from "../pdf/characters.ts";
import { readNumber } from "../pdf/numbering.ts";
import type { Bookmark, RawPage } from "../pdf/runs.ts";
import { namesReferences } from "../pdf/vocabulary.ts";
import { findContentsPages, findListings, isListed, type Listing } from "./contents.ts";
import { type Leaf, leafOf } from "./leaves.ts";
import { isCover, isDivider, isThesis, namesMatter, opensMatter } from "./matter.ts";
import { announcesSupplement, namesPartOfPaper, readTitlePage, styleOf, type TitlePage } from "./title-pages.ts";

const FEWEST_PAGES = 4;
/** The weight at which a page opens an article, and that at which it does so though the bookmarks leave it out. */
const ENOUGH = 7;
const BEYOND_DOUBT = 8;

/** Some journals print the list without a heading. */
const hasReferences = ({ lines }: Leaf): boolean =>
  lines.some(({ text }) => text.length < 30 && namesReferences(readNumber(text)?.title ?? text)) ||
  lines.filter(({ text }) => /^\[\d+\]( \p{Lu}|$)/u.test(text)).length >= 5;
const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const shareAuthor = (a: TitlePage, b: TitlePage): boolean =>
  a.authors.some((name) => b.authors.map(lettersOf).includes(lettersOf(name)));

/** A paper's title comes again after a library's cover sheet, and on its supplement. */
function repeats(page: TitlePage, current: TitlePage): boolean {
  const [title, earlier] = [plain(page.title), plain(current.title)];
  if (title === earlier) return true;
  const overlaps = title.includes(earlier) || earlier.includes(title);
  const follows = page.page - current.page <= 2 && !current.hasAbstract;
  return shareAuthor(page, current) ? follows || (overlaps && !page.hasAbstract) : overlaps && follows;
}

/** A journal sets all its titles alike, and they have different authors, which a paper's headings have not. */
function isInHouseStyle(page: TitlePage, all: TitlePage[]): boolean {
  const alike = all.filter(({ style }) => style === page.style);
  const byOthers = alike.filter((other) => other.authors.length > 0 && !shareAuthor(page, other));
  return byOthers.length >= Math.max(2, alike.length / 2);
}

function clearTitlePages(leaves: Leaf[], isNamed: (page: TitlePage) => boolean): TitlePage[] {
  const candidates = leaves.flatMap((leaf, at) => readTitlePage(leaf, leaves[at + 1]) ?? []);
  const found: TitlePage[] = [];
  for (const candidate of candidates) {
    const { page, title, authors, hasAbstract, style } = candidate;
    const [current, leaf, before] = [found.at(-1), leaves[page - 1], leaves[page - 2]];
    if (!leaf || namesMatter(title) || (!hasAbstract && (authors.length === 0 || isCover(leaf)))) continue;
    if (current && repeats(candidate, current)) continue;
    if (found.length === 1 && before && announcesSupplement(before)) continue;
    const since = current ? leaves.slice(current.page - 1, page - 1) : [];
    const isDue = !current || since.some(hasReferences);
    const isSetAsHeading =
      style !== current?.style && since.some(({ lines }) => lines.some((line) => styleOf(line) === style));
    const support = Number(isNamed(candidate)) + Number(isInHouseStyle(candidate, candidates)) - Number(isSetAsHeading);
    const weight = candidate.weight + Number(isDue) + 2 * support;
    if (weight >= ENOUGH) found.push(candidate);
  }
  // A Chinese article may close with its title and abstract in English.
  const isChinese = ({ title }: TitlePage): boolean => IDEOGRAPH.test(title);
  return found.filter((start, at) => {
    const [previous, end] = [found[at - 1], found[at + 1]?.page ?? leaves.length + 1];
    return !(previous && end - start.page === 1 && isChinese(previous) !== isChinese(start));
  });
}

const levelsOf = (bookmarks: Bookmark[]): Bookmark[][] => [...Map.groupBy(bookmarks, ({ depth }) => depth).values()];

/** The bookmarks of each level at which most point to title pages, whatever they are called. */
function articleBookmarks(bookmarks: Bookmark[], clear: Set<number>, leaves: Leaf[]): Bookmark[] {
  const isArticle = ({ title, page }: Bookmark): boolean => {
    const leaf = leaves[page - 1];
    return !!leaf && !namesMatter(title) && !namesPartOfPaper(title) && !isDivider(leaf) && !isCover(leaf);
  };
  return levelsOf(bookmarks).flatMap((level) => {
    const entries = level.filter(({ title }) => !namesMatter(title));
    const hits = new Set(level.filter(isArticle).map(({ page }) => page)).intersection(clear).size;
    return hits >= 2 && hits > entries.length / 2 ? level.filter(isArticle) : [];
  });
}

/**
 * The entries whose page numbers are off by as much as those of the title pages. Each issue of a volume has a shift of
 * its own, but a title page vouches only for the commonest that fits it, since others fit by chance.
 */
function articleListings(listings: Listing[], clear: Set<number>): Listing[] {
  const groups = [...Map.groupBy(listings, ({ shift }) => shift).values()].map((agreeing) => ({
    agreeing,
    pages: new Set(agreeing.map(({ page }) => page)),
  }));
  let unexplained = clear;
  return groups
    .sort((a, b) => b.pages.intersection(clear).size - a.pages.intersection(clear).size)
    .flatMap(({ agreeing, pages }) => {
      const hits = pages.intersection(unexplained).size;
      if (hits < 2 || hits <= pages.size / 2) return [];
      unexplained = unexplained.difference(pages);
      return agreeing;
    });
}

/** Nothing for a file that is one work. */
export function findArticles(pages: RawPage[], bookmarks: Bookmark[]): PageSpan[] {
  if (pages.length < FEWEST_PAGES) return [];
  const leaves = pages.map(leafOf);
  if (isThesis(leaves)) return [];
  const contents = findContentsPages(leaves);
  const aboveSections = levelsOf(bookmarks).flatMap((level) =>
    level.filter(({ title }) => namesPartOfPaper(title)).length > 1 ? [] : level,
  );
  const isNamed = ({ page, title }: TitlePage): boolean =>
    isListed(contents, title) ||
    aboveSections.some((mark) => mark.page === page && plain(mark.title).includes(plain(title).slice(0, 30)));
  const titlePages = clearTitlePages(leaves, isNamed);
  if (titlePages.filter(({ authors }) => authors.length > 0).length < 2) return [];
  // One doubtful title page is more likely an appendix than a second article.
  if (titlePages.length < 3 && (titlePages[1]?.weight ?? 0) < BEYOND_DOUBT) return [];

  const clear = new Set(titlePages.map(({ page }) => page));
  const marked = articleBookmarks(bookmarks, clear, leaves);
  const listed = articleListings(findListings(contents, leaves), clear);
  const sure = titlePages.filter(({ weight }) => marked.length === 0 || weight >= BEYOND_DOUBT);
  const starts = new Set([...sure, ...marked, ...listed].map(({ page }) => page));
  const matter = new Set([
    ...listed.map(({ listedOn }) => listedOn),
    ...leaves.filter(opensMatter).map(({ number }) => number),
    ...bookmarks
      .filter(({ title, depth }) => namesMatter(title) && marked.some((mark) => mark.depth >= depth))
      .map(({ page }) => page),
  ]);
  const spans = spansOf(leaves, starts, matter);
  return spans.length < 2 ? [] : spans;
}

function spansOf(leaves: Leaf[], starts: Set<number>, matter: Set<number>): PageSpan[] {
  const cuts = [...starts.union(matter).add(1)].sort((a, b) => a - b);
  return cuts.flatMap((cut, at) => {
    const stretch = leaves.slice(cut - 1, (cuts[at + 1] ?? leaves.length + 1) - 1);
    const isArticle = starts.has(cut);
    // Front matter has no reference list, so this is an article whose title page went unnoticed.
    const own = isArticle ? stretch : stretch.slice(Number(matter.has(cut))).filter((leaf) => !isCover(leaf));
    if (!isArticle && (own.length < 2 || !own.some(hasReferences))) return [];
    const first = isArticle ? cut : own.find((leaf) => !isDivider(leaf))?.number;
    const last = own.findLast((leaf) => !isDivider(leaf))?.number ?? cut;
    return first ? [{ first, last }] : [];
  });
}
