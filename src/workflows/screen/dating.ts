import type { Document } from "../../documents/document.ts";
import { yearOfPaper } from "../../documents/volume/year.ts";
import type { Dating } from "./store.ts";

/** Not a piece of a DOI, an arXiv id or a page range. */
const YEAR = /(?<![\d/–.-]|\bpp?\. ?)(?:19|20)\d\d(?![\d/–]|[-.]\d)/g;
/** Not a piece of a longer number, a hash or an arXiv id. */
const YEAR_IN_NAME = /(?<![\d.])(?:19|20)\d\d(?![\da-f]|\.\d)/gi;

/** The year of an article whose record has none. */
export function dateArticle(document: Document, fileName: string, now: Date): Dating | undefined {
  const latest = (texts: string[], pattern: RegExp): number =>
    texts
      .flatMap((text) => text.match(pattern) ?? [])
      .map(Number)
      .reduce((most, year) => (year <= now.getUTCFullYear() ? Math.max(most, year) : most), 0);
  const references = document.references.map(({ text }) => text);
  const cited = latest(references, YEAR);
  const [printed, named] = [yearOfPaper(document), latest([fileName], YEAR_IN_NAME)];
  if (printed) return { year: printed, from: "page" };
  if (named) return { year: named, from: "file" };
  return cited ? { year: cited, from: "references" } : undefined;
}
