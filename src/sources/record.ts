import type { ArxivListing } from "./arxiv-listing.ts";
import type { Literature } from "./literature.ts";

/** A way of naming a paper. */
export type PaperRef =
  | { kind: "arxiv"; id: string; version?: number }
  | { kind: "doi"; doi: string }
  | { kind: "url"; url: string }
  | { kind: "title"; title: string };

/** What a scholarly service knows of a paper, validated into one shape. */
export interface PaperRecord {
  title: string;
  authors: string[];
  abstract?: string;
  year?: number;
  venue?: string;
  volume?: string;
  issue?: string;
  /** A range such as "770-778", or one page or article number. */
  pages?: string;
  /** Without its version. */
  arxivId?: string;
  arxivVersion?: number;
  /** In lower case. */
  doi?: string;
  /** The page to send readers to. */
  url?: string;
  /** Open-access copies, the best first. */
  pdfUrls: string[];
  retracted?: boolean;
}

export interface FetchedPaper {
  /** Missing when the file could be had but its metadata could not, and for a plain link. */
  record?: PaperRecord;
  /** Missing when the paper is behind a paywall. */
  pdf?: { bytes: Uint8Array; url: string };
}

export interface ArxivSearch {
  words: string;
  newestFirst: boolean;
  most: number;
}

/** The outside world of papers. Methods throw a `CarrelError`; an outage is `temporary`, never an empty result. */
export interface Sources {
  fetchPaper(ref: Exclude<PaperRef, { kind: "title" }>, signal: AbortSignal): Promise<FetchedPaper>;
  /** At most five candidates, the best first. `certain` says that the first is the one meant. */
  findByTitle(title: string, signal: AbortSignal): Promise<{ candidates: PaperRecord[]; certain: boolean }>;
  /** arXiv's papers that have all of these words. The words are never read as search syntax. */
  searchArxiv(search: ArxivSearch, signal: AbortSignal): Promise<PaperRecord[]>;
  /** Searches and citation links, for one request. */
  literature(signal: AbortSignal): Literature;
  /** What arXiv has announced in a category. */
  arxivListing: ArxivListing;
  /** The latest version of each of these papers with its authors' comment, in one request. Unknown ids are left out. */
  latestOnArxiv(ids: string[], signal: AbortSignal): Promise<{ record: PaperRecord; comment: string }[]>;
  /** Metadata alone. It may wait for a turn at arXiv, so call it when a paper came without a record and no one waits. */
  fetchRecord?(ref: Extract<PaperRef, { kind: "arxiv" | "doi" }>, signal: AbortSignal): Promise<PaperRecord>;
  /** arXiv's HTML of one version, or nothing if it has none. It too waits for a turn. */
  fetchArxivHtml(ref: Required<Extract<PaperRef, { kind: "arxiv" }>>, signal: AbortSignal): Promise<string | undefined>;
}
