import type { Document, PageBreak } from "../documents/document.ts";

/** One file of a paper, opened for reading by someone who may see it. */
export interface Source {
  paperId: string;
  fileId: string;
  title: string;
  /** "abstract" stands in for a paper whose PDF could not be had: its document is that abstract alone. */
  role: "paper" | "supplement" | "abstract";
  /** The public address of this very file. */
  url?: string;
  document: Document;
}

/** A stretch of a source's text, as the model sees and cites it. */
export interface Passage {
  source: Source;
  kind: "text" | "caption" | "table" | "footnote" | "reference";
  /** The heading of its section. */
  section: string;
  /** Such as "Table 2", for a caption or a table. */
  label?: string;
  /** The numbers of the equations that it displays. */
  equations?: string[];
  /** A table's text is one line a row, headings first, with " | " between cells. */
  text: string;
  page: number;
  breaks: PageBreak[];
  /** A table's cells. */
  cells?: { headerRows: number; rows: string[][] };
}

/** A quote that code has found. It names no passage, so it outlives a new parse. */
export interface Citation {
  paperId: string;
  fileId: string;
  page: number;
  pageLabel: string | null;
  /** The paper's own characters, not the model's copy of them. */
  quote: string;
  /** The text around the quote, by which it can be found again. */
  before: string;
  after: string;
  /** For a table cell, its row and column headings; `quote` is then the cell. */
  cell?: { row: string; column: string };
  role: Source["role"];
  ocr: boolean;
  /** Opens the page, where the file has a public address. */
  url?: string;
}

export interface Claim {
  text: string;
  /**
   * "cited": its quotes were found and its figures stand in their passages. "extract": the text is itself the quote.
   * "unverified": it failed the check, and has no citation. "opinion": the model's own view, and labelled so.
   */
  standing: "cited" | "extract" | "unverified" | "opinion";
  citations: Citation[];
}
