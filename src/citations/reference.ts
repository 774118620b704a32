import type { PaperRecord } from "../sources/record.ts";

export const REFERENCE_STYLES = ["apa", "harvard", "vancouver", "bibtex"] as const;
export type ReferenceStyle = (typeof REFERENCE_STYLES)[number];

type Cited = Omit<PaperRecord, "pdfUrls">;

const PROCEEDINGS = /conference|proceedings|workshop|symposium|meeting/i;

function nameOf(author: string): object {
  const [, family, given] = /^([^,]+),\s*(.+)$/.exec(author) ?? [];
  if (family) return { family, given };
  const [, first, last] = /^(.+?)\s+((?:\p{Ll}+\s+)*\S+)$/u.exec(author.trim()) ?? [];
  return last ? { family: last, given: first } : { literal: author };
}

function asCsl({ title, authors, year, venue, doi, arxivId, url }: Cited): object {
  const fields = {
    type: venue ? (PROCEEDINGS.test(venue) ? "paper-conference" : "article-journal") : "document",
    // Citation.js reads tags as formatting, and an unclosed one would unbalance BibTeX's braces.
    title: title.replace(/<\/?[a-z][^<>]*>/gi, ""),
    author: authors.map(nameOf),
    issued: year && { "date-parts": [[year]] },
    "container-title": venue,
    publisher: !venue && arxivId && "arXiv",
    DOI: doi,
    URL: url,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}

/** One entry of a bibliography, as plain text. What the record lacks is left out, never guessed. */
export async function formatReference(paper: Cited, style: ReferenceStyle): Promise<string> {
  const plugin = style === "bibtex" ? import("@citation-js/plugin-bibtex") : import("@citation-js/plugin-csl");
  const [{ Cite }] = await Promise.all([import("@citation-js/core"), plugin]);
  const cite = new Cite(asCsl(paper), { forceType: "@csl/object" });
  if (style === "bibtex") return cite.format("bibtex").trim();
  const template = style === "harvard" ? "harvard1" : style;
  return cite
    .format("bibliography", { template })
    .trim()
    .replace(/^1\.\s+/, "");
}
