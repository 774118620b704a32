import type { Element } from "domhandler";
import type { Table } from "../document.ts";
import { hasClass, outermost, textOf } from "./markup.ts";

const WIDEST_SPAN = 60;
const MOST_HEADER_ROWS = 4;

const span = (cell: Element, name: "colspan" | "rowspan"): number => {
  // A table inside a scaled box is made of <span>s, which carry their spans in a class.
  const stated = cell.attribs[name] ?? new RegExp(`ltx_${name}_(\\d+)`).exec(cell.attribs.class ?? "")?.[1];
  return Math.min(WIDEST_SPAN, Math.max(1, Math.floor(Number(stated)) || 1));
};

const cellsOf = (row: Element): Element[] => outermost(row, (cell) => hasClass(cell, "ltx_td"));

/** LaTeXML marks headings only where it can guess them; otherwise the first row's spans say how deep they go. */
function countHeaderRows(rows: Element[]): number {
  const isHeading = (row: Element): boolean => cellsOf(row).some((cell) => hasClass(cell, "ltx_th_column"));
  const marked = rows.findIndex((row) => !isHeading(row));
  const first = rows[0] ? cellsOf(rows[0]) : [];
  const depths = first.map((cell) => Math.max(span(cell, "rowspan"), span(cell, "colspan") > 1 ? 2 : 1));
  return Math.min(MOST_HEADER_ROWS, rows.length - 1, Math.max(1, marked, ...depths));
}

/** A cell over several columns stands in the first of them, and one beside several body rows in each. */
export function readCells(tabular: Element): Pick<Table, "headerRows" | "rows"> | undefined {
  const lines = outermost(tabular, (row) => hasClass(row, "ltx_tr"));
  if (lines.length < 2) return undefined;
  const headerRows = countHeaderRows(lines);
  const grid = lines.map((): (string | undefined)[] => []);
  for (const [top, line] of lines.entries()) {
    let left = 0;
    for (const cell of cellsOf(line)) {
      while (grid[top]?.[left] !== undefined) left++;
      const [text, width] = [textOf(cell), span(cell, "colspan")];
      for (const [down, row] of grid.slice(top, top + span(cell, "rowspan")).entries()) {
        for (let across = 0; across < width; across++) {
          row[left + across] = across === 0 && (down === 0 || top >= headerRows) ? text : "";
        }
      }
      left += width;
    }
  }
  const columns = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const rows = grid
    .filter((row, at) => at < headerRows || row.some(Boolean))
    .map((row) => Array.from({ length: columns }, (_, column) => row[column] ?? ""));
  return rows.length > headerRows ? { headerRows, rows } : undefined;
}
