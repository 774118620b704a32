import type { Passage } from "./citation.ts";
import { sameText } from "./find-quote.ts";

type Cells = NonNullable<Passage["cells"]>;

export interface FoundCell {
  /** Indexes into the table's rows. */
  rowIndex: number;
  columnIndex: number;
  /** The table's own words. */
  row: string;
  column: string;
  text: string;
}

export const CELL_SEPARATOR = " | ";

/** The cell that reads `text`, if it stands where that row and that column meet. */
export function findCell(
  { headerRows, rows }: Cells,
  row: string,
  column: string,
  text: string,
): FoundCell | undefined {
  if (!row || !column || !text) return undefined;
  const headings = rows.slice(0, Math.max(1, headerRows));
  for (const [rowIndex, cells] of rows.entries()) {
    if (rowIndex < headings.length) continue;
    for (const [columnIndex, cell] of cells.entries()) {
      if (!sameText(cell, text)) continue;
      const rowName = heading(rowHeadings(cells.slice(0, columnIndex)), row);
      const columnName = heading(columnHeadings(headings, columnIndex), column);
      if (rowName && columnName) return { rowIndex, columnIndex, row: rowName, column: columnName, text: cell };
    }
  }
  return undefined;
}

/** A row is named by its first cell and any later words, never by another of its results. */
function rowHeadings(cells: string[]): string[] {
  return cells.filter((cell, at) => cell && (at === 0 || /\p{L}/u.test(cell)));
}

/** A heading over several columns stands in the first of them. */
function columnHeadings(headings: string[][], columnIndex: number): string[] {
  return headings.flatMap((cells, at) => {
    const spans = at < headings.length - 1;
    return (spans ? cells.slice(1, columnIndex + 1).findLast(Boolean) : cells[columnIndex]) || [];
  });
}

/** The whole heading, if `named` is all of it or one of its parts. */
function heading(parts: string[], named: string): string | undefined {
  const whole = parts.join(" ");
  const forms = [whole, parts.join(" / "), ...parts];
  return forms.some((form) => sameText(form, named)) ? whole : undefined;
}
