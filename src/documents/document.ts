/** A parsed paper: plain data, which is stored as JSON. Pages count from 1, as in a PDF viewer. */

/** A rectangle in points, from the top left of the page as it is shown. */
export interface Box {
  page: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PageBreak {
  /** Where in the text the new page begins. */
  offset: number;
  page: number;
}

/** A run of text. Exponents and subscripts are written as in TeX: 10^{-4}, x_{i}. */
export interface Paragraph {
  text: string;
  /** The page where it starts. */
  page: number;
  breaks: PageBreak[];
  boxes: Box[];
}

export interface Section {
  /** As printed, with its number; empty for text before the first heading. */
  heading: string;
  /** "4.1", "II" or "A", where the heading has one. */
  number?: string;
  level: number;
  page: number;
  paragraphs: Paragraph[];
}

export interface Caption extends Paragraph {
  kind: "figure" | "table";
  number: string;
}

/** A table's cells. The first `headerRows` rows are its column headings. */
export interface Table {
  /** The number of its caption, if it has one. */
  number?: string;
  page: number;
  headerRows: number;
  rows: string[][];
  box?: Box;
}

/** A figure, a table or a displayed equation. */
export interface Exhibit {
  kind: "figure" | "table" | "equation";
  /** As printed, without its label or brackets. An equation may have none. */
  number?: string;
  page: number;
  /** The region to show, with its caption. */
  box: Box;
  /** The heading of its section. */
  section: string;
  /** Its caption, or an equation's own text. */
  text: string;
  /** The paragraphs that refer to it, as indexes into `sections` and their `paragraphs`. */
  mentions: { section: number; paragraph: number }[];
  /** From 0 to 1: how far the text layer can be trusted for a table's cells or an equation's layout. */
  confidence: number;
  /** An equation's TeX or a table's cells as arXiv's HTML has them. */
  exact?: { tex: string } | Pick<Table, "headerRows" | "rows">;
}

export interface Page {
  number: number;
  /** The printed page number, where there is one. */
  label?: string;
  /** Where its text came from. A "blank" page has nothing to read; an "unreadable" one has something, but no text. */
  source: "text" | "ocr" | "unreadable" | "blank";
  width: number;
  height: number;
}

export interface Document {
  parserVersion: number;
  /** Empty when none was found. */
  title: string;
  authors: string[];
  /** The abstract's text, which also stands in `sections`, with its pages. */
  abstract: string;
  /** An article of a volume has only its own, so the first need not be page 1. */
  pages: Page[];
  /** Flat, in reading order, without the reference list. */
  sections: Section[];
  captions: Caption[];
  tables: Table[];
  /** In reading order. Missing from an abstract, and from a parse of version 1. */
  exhibits?: Exhibit[];
  footnotes: Paragraph[];
  references: Paragraph[];
  /** What is kept out of the body: running heads, stamps, watermarks and the title block. Each distinct text once. */
  furniture: { text: string; page: number }[];
}

/** The page on which the character at `offset` stands. */
export function pageAt(text: Pick<Paragraph, "page" | "breaks">, offset: number): number {
  return text.breaks.findLast((pageBreak) => pageBreak.offset <= offset)?.page ?? text.page;
}

/** Consecutive pages of a file. */
export interface PageSpan {
  first: number;
  last: number;
}

export function spanOf({ pages }: Pick<Document, "pages">): PageSpan {
  return { first: pages[0]?.number ?? 1, last: pages.at(-1)?.number ?? 1 };
}

export function findPage({ pages }: Pick<Document, "pages">, number: number): Page | undefined {
  return pages.find((page) => page.number === number);
}
