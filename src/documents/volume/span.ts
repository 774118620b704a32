/** Lays out some of a file's pages as a paper of their own, which keeps the file's page numbers. */
import type { Document, Page } from "../document.ts";
import { layOut } from "../pdf/pipeline.ts";
import type { RawPage } from "../pdf/runs.ts";

/** The layout stages count on a paper starting at page 1. */
export const fromPageOne = (pages: RawPage[]): RawPage[] => pages.map((page, at) => ({ ...page, number: at + 1 }));

export function layOutSpan(rawPages: RawPage[]): Document {
  const before = (rawPages[0]?.number ?? 1) - 1;
  const shift = (key: string, value: unknown): unknown => (key === "page" ? Number(value) + before : value);
  const document: Document = JSON.parse(JSON.stringify(layOut(fromPageOne(rawPages)), shift));
  const pages = document.pages.map((page) => ({ ...page, number: page.number + before }));
  return { ...document, pages: pages.map((page, at) => (at === 0 ? withImpliedLabel(page, pages[1]) : page)) };
}

/** Journals count an article's first page without printing its number. */
function withImpliedLabel(page: Page, next: Page | undefined): Page {
  const label = Number(next?.label) - 1;
  return page.label || !(label > 0) ? page : { ...page, label: String(label) };
}
