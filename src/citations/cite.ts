import { pageAt } from "../documents/document.ts";
import type { Citation, Passage } from "./citation.ts";
import { pageUrl } from "./page-url.ts";

const SURROUNDING_LENGTH = 48;

/** The citation for a span of a passage's own text. */
export function citeSpan(passage: Passage, start: number, end: number): Citation {
  const { source, text } = passage;
  const span = text.slice(start, end);
  const quote = span.trim();
  if (start < 0 || end > text.length || !quote) throw new RangeError(`No text between ${start} and ${end}`);
  const from = start + span.indexOf(quote);
  const to = from + quote.length;
  const [page, lastPage] = [pageAt(passage, from), pageAt(passage, to - 1)];
  const pages = source.document.pages.filter(({ number }) => number >= page && number <= lastPage);
  const url = pageUrl(source, page);
  return {
    paperId: source.paperId,
    fileId: source.fileId,
    page,
    pageLabel: pages.find(({ number }) => number === page)?.label ?? null,
    quote,
    before: text.slice(Math.max(0, from - SURROUNDING_LENGTH), from).replace(/^\p{Surrogate}/u, ""),
    after: text.slice(to, to + SURROUNDING_LENGTH).replace(/\p{Surrogate}$/u, ""),
    role: source.role,
    ocr: pages.some((read) => read.source === "ocr"),
    ...(url && { url }),
  };
}
