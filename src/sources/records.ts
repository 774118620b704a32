import { parseArxivId, readLink, refOfDoi } from "./identifiers.ts";
import { plainText } from "./plain-text.ts";
import type { PaperRecord } from "./record.ts";

type Maybe<Value> = Value | null | undefined;

/** What a service said, before it is cleaned. */
interface Draft {
  title: Maybe<string>;
  authors: Maybe<Maybe<string>[]>;
  abstract?: Maybe<string>;
  year?: Maybe<number>;
  venue?: Maybe<string>;
  volume?: Maybe<string>;
  issue?: Maybe<string>;
  pages?: Maybe<string>;
  arxivId?: Maybe<string>;
  doi?: Maybe<string>;
  /** Open copies: PDFs, then pages that may point to one. */
  copies?: Maybe<string>[];
  retracted?: Maybe<boolean>;
}

const RETRACTED = /^(?:retracted(?: article)?|withdrawn)\s?:\s*/i;
const cleaned = (text: Maybe<string>): string | undefined => plainText(text ?? "") || undefined;

/** OpenAlex gives an article's number as its first page and as its last. */
function pageRange(pages: Maybe<string>): string | undefined {
  const ends = cleaned(pages)?.split(/\s*[-–]+\s*/) ?? [];
  return [...new Set(ends.filter(Boolean))].join("-") || undefined;
}

function withoutGaps(record: PaperRecord): PaperRecord {
  const known = Object.entries(record).filter(([, value]) => value !== undefined);
  return { title: record.title, authors: record.authors, pdfUrls: record.pdfUrls, ...Object.fromEntries(known) };
}

function pageOf(doi: string | undefined, arxivId: string | undefined): string | undefined {
  if (doi) return `https://doi.org/${encodeURIComponent(doi).replaceAll("%2F", "/")}`;
  return arxivId && `https://arxiv.org/abs/${arxivId}`;
}

/** Nothing without a title. A copy on arXiv becomes an id, so that it is fetched as every arXiv paper is. */
export function toRecord(draft: Draft): PaperRecord | undefined {
  const title = cleaned(draft.title);
  if (!title) return undefined;
  const named = draft.doi ? refOfDoi(draft.doi.replace(/^https?:\/\/(?:dx\.)?doi\.org\//i, "")) : undefined;
  const links = (draft.copies ?? []).flatMap((url) =>
    url && /^https?:\/\//i.test(url) ? [{ url, ref: readLink(url)?.ref }] : [],
  );
  const refs = [parseArxivId(draft.arxivId ?? ""), named, ...links.map(({ ref }) => ref)];
  const arxivId = refs.find((ref) => ref?.kind === "arxiv")?.id;
  const doi = named?.kind === "doi" ? named.doi : undefined;
  const pdfUrls = [...new Set(links.filter(({ ref }) => ref && ref.kind !== "arxiv").map(({ url }) => url))];
  return withoutGaps({
    title: title.replace(RETRACTED, "") || title,
    authors: (draft.authors ?? []).flatMap((name) => cleaned(name) ?? []),
    abstract: cleaned(draft.abstract),
    year: draft.year || undefined,
    venue: cleaned(draft.venue),
    volume: cleaned(draft.volume),
    issue: cleaned(draft.issue),
    pages: pageRange(draft.pages),
    arxivId,
    doi,
    url: pageOf(doi, arxivId) ?? pdfUrls[0],
    pdfUrls,
    retracted: draft.retracted || RETRACTED.test(title) || undefined,
  });
}

/** Two accounts of one paper: the first is believed, and the second fills its gaps. */
export function mergeRecords(first: PaperRecord, second: PaperRecord): PaperRecord {
  return {
    ...second,
    ...withoutGaps(first),
    authors: first.authors.length > 0 ? first.authors : second.authors,
    pdfUrls: [...new Set([...first.pdfUrls, ...second.pdfUrls])],
  };
}
