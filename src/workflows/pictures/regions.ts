import type { Citation } from "../../citations/citation.ts";
import { type Location, locateCitation } from "../../citations/locate.ts";
import { type Box, type Document, findPage, type Table } from "../../documents/document.ts";

/** One picture: a part of a page, and the words to mark in it. */
export interface Region {
  box: Box;
  quote?: string;
}

/** A marked row is shown with about this many lines above it. */
const ROWS_IN_VIEW = 2;

export function wholePage(document: Document, page: number): Box {
  const { width = 0, height = 0 } = findPage(document, page) ?? {};
  return { page, x: 0, y: 0, width, height };
}

function around(document: Document, boxes: Box[], page: number): Box {
  const own = boxes.filter((box) => box.page === page);
  if (own.length === 0) return wholePage(document, page);
  const [x, y] = [Math.min(...own.map((box) => box.x)), Math.min(...own.map((box) => box.y))];
  const right = Math.max(...own.map((box) => box.x + box.width));
  const bottom = Math.max(...own.map((box) => box.y + box.height));
  return { page, x, y, width: right - x, height: bottom - y };
}

/** A value may stand in many cells, so its row is marked from the heading up to it. */
function cellRegions(document: Document, { paragraph, end, page }: Location, table: Table): Region[] {
  const box = around(document, paragraph.boxes, page);
  const lines = paragraph.text.slice(0, end).split("\n");
  const marked = { box, quote: lines.at(-1) };
  return lines.length - 1 > ROWS_IN_VIEW && table.box ? [{ box }, marked] : [marked];
}

/** Where a citation stands in the present parse: a region for each page that it touches, or nothing if it is lost. */
export function regionsOf(citation: Citation, document: Document): Region[] | undefined {
  const location = locateCitation(citation, document);
  if (!location) return undefined;
  const { paragraph, start, end, page, table } = location;
  if (table && citation.cell) return cellRegions(document, location, table);
  const turns = paragraph.breaks.filter(({ offset }) => offset > start && offset < end);
  if (turns.length === 0) return [{ box: around(document, paragraph.boxes, page), quote: citation.quote }];
  return [{ offset: start, page }, ...turns].map((part, at) => ({
    box: around(document, paragraph.boxes, part.page),
    quote: paragraph.text.slice(part.offset, turns[at]?.offset ?? end),
  }));
}
