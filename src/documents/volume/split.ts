/** Lays a file out as one paper, or as the articles of a volume. */
import type { Document } from "../document.ts";
import type { PageReader } from "../pdf/extract.ts";
import { layOut } from "../pdf/pipeline.ts";
import { OPENING_PAGES, type RawPage } from "../pdf/runs.ts";
import { findSheets } from "../pdf/sheets.ts";
import { findArticles } from "./articles.ts";
import { layOutSpan } from "./span.ts";

export interface Contents {
  /** Each article of a volume, or else the whole file. */
  documents: Document[];
  /** The lines of each of a volume's opening pages, where they belong to no article. */
  front?: string[][] | undefined;
}

const FRONT_PAGES = 6;

export async function splitPages(reader: PageReader, pages: RawPage[]): Promise<Contents> {
  const spans = findArticles(pages, await reader.bookmarks());
  if (!spans[0]) return { documents: [layOut(pages)] };
  const documents: Document[] = [];
  for (const { first, last } of spans) {
    const own = pages.slice(first - 1, last);
    // A page whose art is known has been read closely already.
    for (const [at, page] of own.slice(0, OPENING_PAGES).entries())
      if (!page.art) own[at] = await reader.read(page.number, true);
    documents.push(layOutSpan(own));
  }
  const front = pages.slice(0, Math.min(FRONT_PAGES, spans[0].first - 1));
  return {
    documents,
    front: findSheets(front).map(({ pieces, turned }) => [...pieces.map(({ text }) => text), ...turned]),
  };
}
