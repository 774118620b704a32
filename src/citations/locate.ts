import { type Document, type Paragraph, pageAt, type Table } from "../documents/document.ts";
import { findCell } from "./cells.ts";
import type { Citation } from "./citation.ts";
import { findQuote } from "./find-quote.ts";
import { fold } from "./fold.ts";
import { tableText } from "./paper-passages.ts";

export interface Location {
  /** For a table, its text a row to a line. */
  paragraph: Paragraph;
  start: number;
  /** A quote that runs on into the next paragraph ends where this one does. */
  end: number;
  page: number;
  table?: Table;
}

/** Where a stored citation stands in a new parse or version. Its surroundings, then its page, choose among repeats. */
export function locateCitation(citation: Citation, document: Document): Location | undefined {
  const { sections, captions, footnotes, references, tables } = document;
  const inTables = tables.flatMap((table) => candidatesInTable(citation, table));
  const runs = [sections.flatMap(({ paragraphs }) => paragraphs), captions, footnotes, references];
  const inText = citation.cell ? [] : runs.flatMap((run) => candidates(citation, run));
  const distance = ({ location }: Candidate): number => Math.abs(location.page - citation.page);
  return [...inText, ...inTables].sort((a, b) => b.agreement - a.agreement || distance(a) - distance(b))[0]?.location;
}

interface Candidate {
  location: Location;
  /** How many of the surrounding characters are as they were. */
  agreement: number;
}

/** Paragraphs are searched as one text, because a new parse may split them elsewhere. */
function candidates({ quote, before, after }: Citation, run: Paragraph[]): Candidate[] {
  const text = run.map((paragraph) => paragraph.text).join("\n");
  const backwards = (part: string): string[] => [...fold(part).text].reverse();
  return findQuote(quote, text).flatMap(({ start, end, flaw }) => {
    const lead = shared(backwards(before), backwards(text.slice(Math.max(0, start - before.length * 2), start)));
    const tail = shared([...fold(after).text], [...fold(text.slice(end, end + after.length * 2)).text]);
    // A version that puts "not" or another digit beside the quote no longer says what was cited.
    const unchanged = lead === backwards(before).length && tail === [...fold(after).text].length;
    if (flaw && !(unchanged && before)) return [];
    let offset = start;
    for (const paragraph of run) {
      if (offset < paragraph.text.length) {
        const stop = Math.min(paragraph.text.length, offset + end - start);
        const location = { paragraph, start: offset, end: stop, page: pageAt(paragraph, offset) };
        return [{ location, agreement: lead + tail }];
      }
      offset -= paragraph.text.length + 1;
    }
    return [];
  });
}

function candidatesInTable(citation: Citation, table: Table): Candidate[] {
  const paragraph = { text: tableText(table), page: table.page, breaks: [], boxes: table.box ? [table.box] : [] };
  if (!citation.cell) {
    return candidates(citation, [paragraph]).map((found) => ({ ...found, location: { ...found.location, table } }));
  }
  const cell = findCell(table, citation.cell.row, citation.cell.column, citation.quote);
  if (!cell) return [];
  const location = { paragraph, ...cellSpan(table.rows, cell.rowIndex, cell.columnIndex), page: table.page, table };
  return [{ location, agreement: 0 }];
}

/** Where a cell stands in its table's text. */
export function cellSpan(rows: string[][], rowIndex: number, columnIndex: number): { start: number; end: number } {
  const cells = rows[rowIndex]?.slice(0, columnIndex + 1) ?? [];
  const end = tableText({ rows: [...rows.slice(0, rowIndex), cells] }).length;
  return { start: end - (cells.at(-1)?.length ?? 0), end };
}

function shared(one: string[], other: string[]): number {
  const differs = one.findIndex((char, at) => char !== other[at]);
  return differs < 0 ? one.length : differs;
}
