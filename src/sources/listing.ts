import type { PaperRecord, PaperRef } from "./record.ts";
import { mergeRecords } from "./records.ts";
import { sameTitle, titleKey, wordsOf, YEARS_TO_PRINT } from "./title-match.ts";

/** A paper as a search lists it. What is added here goes stale, so the library does not keep it. */
export interface Listing extends PaperRecord {
  citationCount?: number;
  /** The day on which it first appeared, as YYYY-MM-DD. */
  published?: string;
  /** Its ids at the services that know who cites whom. */
  semanticScholarId?: string;
  openAlexId?: string;
  /** In a list of references or citers: the sentences in which the one paper cites the other. */
  contexts?: string[];
}

export interface LiteratureQuery {
  /** Never read as search syntax. */
  words: string;
  authors: string[];
  /** The first and the last day, as YYYY-MM-DD. */
  from?: string;
  until?: string;
  newestFirst: boolean;
  most: number;
}

export type Direction = "references" | "citers";
export type PaperIds = Pick<Listing, "arxivId" | "doi" | "semanticScholarId" | "openAlexId">;

/** A service that can be searched. It throws when it is down, and gives no `linked` list for a paper it lacks. */
export interface SearchService {
  name: string;
  search(query: LiteratureQuery, signal: AbortSignal): Promise<Listing[]>;
  linked?(paper: PaperIds, direction: Direction, most: number, signal: AbortSignal): Promise<Listing[]>;
}

type Extras = { [Key in Exclude<keyof Listing, keyof PaperRecord> | "url"]?: Listing[Key] | null };

export function toListing(record: PaperRecord | undefined, extras: Extras): Listing | undefined {
  const published = /^\d{4}-\d\d-\d\d/.exec(extras.published ?? "")?.[0];
  const known = Object.entries({ ...extras, published }).filter(([, value]) => value !== null && value !== undefined);
  return record && { ...Object.fromEntries(known), ...record };
}

/** The surest way to a paper's text. */
export function refOfListing({ arxivId, doi, pdfUrls: [url], title }: PaperRecord): PaperRef {
  if (arxivId) return { kind: "arxiv", id: arxivId };
  if (doi) return { kind: "doi", doi };
  return url ? { kind: "url", url } : { kind: "title", title };
}

/** arXiv's DOI is how services that know only DOIs name a preprint. */
export const doiOf = ({ doi, arxivId }: PaperIds): string | undefined =>
  doi ?? (arxivId && `10.48550/arxiv.${arxivId}`);

const PREPRINT_SERVER = /\b(?:arxiv|biorxiv|medrxiv|chemrxiv|techrxiv|ssrn|research square|preprints\.org|corr)\b/i;
const PREPRINT_DOI = /^10\.(?:1101\/\d|64898\/|2139\/ssrn|21203\/|20944\/|26434\/|36227\/|3123[45]\/|31219\/)/;
const isPublished = ({ doi, venue }: Listing): boolean =>
  doi ? !PREPRINT_DOI.test(doi) : Boolean(venue) && !PREPRINT_SERVER.test(venue ?? "");

function sharesAuthor(a: Listing, b: Listing): boolean {
  // Services differ on whether the family name comes first.
  const [first, second] = [a, b].map(({ authors }) => new Set(wordsOf(authors[0] ?? "").filter((w) => w.length > 1)));
  return Boolean(first && second && !first.isDisjointFrom(second));
}

export function isSamePaper(a: Listing, b: Listing): boolean {
  if (a.arxivId && b.arxivId) return a.arxivId === b.arxivId;
  if ((["doi", "semanticScholarId", "openAlexId"] as const).some((id) => a[id] && a[id] === b[id])) return true;
  if (a.doi && b.doi && isPublished(a) && isPublished(b)) return false;
  const yearsApart = a.year && b.year ? Math.abs(a.year - b.year) : 0;
  return yearsApart <= YEARS_TO_PRINT && sameTitle(a.title, b.title) && sharesAuthor(a, b);
}

/** The published form gives the venue, year and DOI; the preprint keeps its id and its earlier day. */
export function mergeListings(a: Listing, b: Listing): Listing {
  // arXiv's "venue" is its authors' free text, so a catalogue that knows the pages is believed before it.
  const standing = (one: Listing): number =>
    isPublished(one) ? 1 + (one.venue ? 1 + Number(Boolean(one.volume ?? one.pages)) : 0) : 0;
  const [first, second] = standing(b) > standing(a) ? [b, a] : [a, b];
  const counts = [a, b].flatMap(({ citationCount }) => citationCount ?? []);
  const [published] = [a, b].flatMap((one) => one.published ?? []).sort();
  const merged: Listing = mergeRecords(first, second);
  if (isPublished(first) && PREPRINT_SERVER.test(merged.venue ?? "")) delete merged.venue;
  return {
    ...merged,
    ...(counts.length > 0 && { citationCount: Math.max(...counts) }),
    ...(published && { published }),
    ...((a.retracted || b.retracted) && { retracted: true }),
  };
}

/** The accounts of each paper, in the order of the first. A later account may show that two groups are one. */
export function groupSamePapers<Item>(items: Item[], listingOf: (item: Item) => Listing): Item[][] {
  const groups = new Set<Item[]>();
  const groupOf = new Map<Item, Item[]>();
  const byKey = new Map<string, Item[]>();
  for (const item of items) {
    const listing = listingOf(item);
    const { arxivId, doi, semanticScholarId, openAlexId } = listing;
    const keys = [arxivId, doi, semanticScholarId, openAlexId, titleKey(listing.title)].flatMap((key) => key || []);
    const twins = new Set(
      keys.flatMap((key) => byKey.get(key) ?? []).filter((other) => isSamePaper(listing, listingOf(other))),
    );
    const joined = new Set([...twins].map((twin) => groupOf.get(twin)));
    const [kept = [], ...others] = joined.size > 0 ? [...groups].filter((group) => joined.has(group)) : [];
    kept.push(...others.flat(), item);
    for (const other of others) groups.delete(other);
    groups.add(kept);
    for (const member of kept) groupOf.set(member, kept);
    for (const key of keys) byKey.set(key, [...(byKey.get(key) ?? []), item]);
  }
  return [...groups];
}

export const withoutRepeats = (listings: Listing[]): Listing[] =>
  groupSamePapers(listings, (listing) => listing).map((group) => group.reduce(mergeListings));
