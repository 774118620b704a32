import { isDeepStrictEqual } from "node:util";
import { nameOf } from "../../citations/reference-items.ts";
import { titleKey, wordsOf, YEARS_TO_PRINT } from "../../sources/title-match.ts";
import { type Details, detailsOf } from "./entry.ts";

export type Likeness = "same" | "doi" | "arxiv" | "title" | "preprint";

/** bioRxiv and medRxiv, Research Square, SSRN, the OSF's servers, Preprints.org, ChemRxiv and TechRxiv. */
const PREPRINT_DOI = /^10\.(?:1101\/\d|21203\/|2139\/ssrn|312(?:19|34|35)\/|20944\/|26434\/|36227\/)/;
const PREPRINT_VENUE = /rxiv|^corr$|preprint|^ssrn|^research square/i;
/** "Editorial" and "Book reviews" head many different pieces. */
const TELLING_WORDS = 4;
/** With no author to go by, a title has to say more. */
const TELLING_WORDS_ALONE = 6;
/** So that thousands of records with one title or one DOI do not each have to be compared with all the others. */
const MOST_COMPARED = 50;

function isPreprint({ doi, venue, arxivId }: Details): boolean {
  if (venue && !PREPRINT_VENUE.test(venue)) return false;
  return doi ? PREPRINT_DOI.test(doi) : Boolean(arxivId ?? venue);
}

const isPublished = (work: Details): boolean => !isPreprint(work) && Boolean(work.venue ?? work.doi);

/** Parsers and databases disagree on which part is the family name, so any whole word in common will do. */
function shareFirstAuthor(a: Details, b: Details): boolean | undefined {
  const [first, second] = [a, b].map(({ authors: [name] }) => {
    if (!name) return undefined;
    const parts = nameOf(name);
    return {
      family: titleKey("family" in parts ? (parts.family.split(" ").at(-1) ?? "") : name),
      words: [titleKey(name), ...wordsOf(name)],
    };
  });
  return first && second && (first.words.includes(second.family) || second.words.includes(first.family));
}

const differ = (a: string | undefined, b: string | undefined): boolean => Boolean(a && b && a !== b);
const firstNumber = (text = ""): string | undefined => /\d+/.exec(text)?.[0];

/** An identifier in someone's file may be a slip, or that of the book around a chapter, so the rest has to agree. */
export function mayBeOneWork(a: Details, b: Details): boolean {
  const [first = new Set(), second = new Set()] = [a, b].map(({ title }) => new Set(wordsOf(title)));
  const fewer = Math.min(first.size, second.size);
  if (fewer === 0 || titleKey(a.title) === titleKey(b.title)) return true;
  if (differ(firstNumber(a.pages), firstNumber(b.pages)) && !isPreprint(a) && !isPreprint(b)) return false;
  const sameAuthor = shareFirstAuthor(a, b);
  // A title may be translated, or changed on the way to print.
  if (sameAuthor && (isPreprint(a) || isPreprint(b) || /\p{sc=Han}/u.test(a.title + b.title))) return true;
  return first.intersection(second).size >= fewer * (sameAuthor === false ? 0.8 : 0.6);
}

/** For two records with one title. */
function likenessByTitle(a: Details, b: Details): Likeness | undefined {
  if (isDeepStrictEqual(detailsOf(a), detailsOf(b))) return "same";
  if (differ(a.arxivId, b.arxivId)) return undefined;
  const sameAuthor = shareFirstAuthor(a, b);
  if (sameAuthor === false) return undefined;
  const years = a.year && b.year ? Math.abs(a.year - b.year) : undefined;
  const isTelling = wordsOf(a.title).length >= (sameAuthor ? TELLING_WORDS : TELLING_WORDS_ALONE);
  if ((isPreprint(a) && isPublished(b)) || (isPreprint(b) && isPublished(a)))
    return (sameAuthor || isTelling) && (years ?? 0) <= YEARS_TO_PRINT ? "preprint" : undefined;
  const numbers = (["volume", "issue", "pages"] as const).map((field) => [a, b].map((one) => firstNumber(one[field])));
  if (differ(a.doi, b.doi) || numbers.some(([one, other]) => differ(one, other))) return undefined;
  // An article is often online in the year before its volume's.
  if (isTelling) return (years ?? 0) <= 1 ? "title" : undefined;
  return sameAuthor && !years && !differ(a.venue && titleKey(a.venue), b.venue && titleKey(b.venue))
    ? "title"
    : undefined;
}

/** Finds the record that is the same work as another. */
export class Duplicates<Known extends { details: Details }> {
  readonly #byKey = new Map<string, Known[]>();

  #keys({ doi, arxivId, title }: Details): [Likeness, string][] {
    const keys = { doi, arxiv: arxivId, title: titleKey(title) || title };
    return Object.entries(keys).flatMap(([kind, key]) => (key ? [[kind as Likeness, `${kind} ${key}`]] : []));
  }

  /** Call it again when a record's details have changed. Its former keys still find it. */
  add(known: Known): void {
    for (const [, key] of this.#keys(known.details)) {
      const others = this.#byKey.get(key) ?? [];
      if (others.length < MOST_COMPARED && !others.includes(known)) this.#byKey.set(key, [...others, known]);
    }
    this.#byKey.set(`same ${JSON.stringify(this.#outline(known.details))}`, [known]);
  }

  #outline({ title, authors, year, venue, volume, issue, pages, doi, arxivId, url, abstract }: Details): unknown[] {
    return [title, authors[0], year, venue, volume, issue, pages, doi, arxivId, url, abstract?.slice(0, 100)];
  }

  find(details: Details, accepts: (known: Known) => boolean = () => true): { known: Known; by: Likeness } | undefined {
    const [same] = this.#byKey.get(`same ${JSON.stringify(this.#outline(details))}`) ?? [];
    if (same && details.title && accepts(same)) return { known: same, by: "same" };
    for (const [kind, key] of this.#keys(details)) {
      for (const known of this.#byKey.get(key)?.filter(accepts) ?? []) {
        const by =
          kind === "title" ? likenessByTitle(known.details, details) : mayBeOneWork(known.details, details) && kind;
        if (by) return { known, by };
      }
    }
    return undefined;
  }
}

const PUBLICATION = ["type", "title", "year", "venue", "volume", "issue", "pages", "publisher", "doi", "url"];

/** The first is believed and the second fills its gaps, except that a published form's details replace a preprint's. */
export function combine(first: Details, second: Details): Details {
  const stated = (work: Details) => Object.entries(detailsOf(work)).filter(([, value]) => String(value) !== "");
  const published =
    isPreprint(first) && isPublished(second) ? stated(second).filter(([field]) => PUBLICATION.includes(field)) : [];
  return { title: "", authors: [], ...Object.fromEntries([...stated(second), ...stated(first), ...published]) };
}
