import type { Block } from "../../src/chat/cards.ts";
import { sendable } from "./spans.ts";

type Table = Extract<Block, { kind: "table" }>;

/** What a phone shows in a fixed-width font without wrapping. */
const MAX_COLUMNS = 40;
const MAX_ROWS = 25;
const GAP = "  ";

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u;

/** In columns, of which a Chinese character or an emoji takes two. */
export function widthOf(text: string): number {
  return [...text.replace(/\p{M}/gu, "")].reduce((sum, character) => sum + (WIDE.test(character) ? 2 : 1), 0);
}

/** The header, if there is one, and the rows, all of one length. */
function gridOf({ header, rows }: Table): string[][] {
  const lines = header.length > 0 ? [header, ...rows] : rows;
  const length = lines.reduce((most, line) => Math.max(most, line.length), 0);
  return lines.map((line) => Array.from({ length }, (_, column) => sendable(line[column] ?? "")));
}

/** Aligned text for a fixed-width font, or undefined when the table is too wide or long to read on a phone. */
export function tableAsText(table: Table): string | undefined {
  if (table.rows.length > MAX_ROWS) return undefined;
  const grid = gridOf(table).map((line) => line.map((cell) => cell.replace(/\s+/g, " ").trim()));
  const widths = (grid[0] ?? []).map((_, column) => Math.max(...grid.map((line) => widthOf(line[column] ?? ""))));
  const rule = widths.map((width) => "-".repeat(width));
  if (rule.join(GAP).length > MAX_COLUMNS) return undefined;
  const padded = (cell: string, column: number): string => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell));
  const lines = table.header.length > 0 ? grid.toSpliced(1, 0, rule) : grid;
  return lines.map((line) => line.map(padded).join(GAP).trimEnd()).join("\n");
}

const FORMULA_START = /^\s*[=+\-@＝＋－＠]|^[\t\n]/;
const SIGNED_NUMBER = /^[+-]\d+(\.\d+)?%?$/;

/** Every cell is quoted, because some spreadsheets also split on semicolons and tabs. */
function csvCell(cell: string): string {
  const guard = FORMULA_START.test(cell) && !SIGNED_NUMBER.test(cell) ? "'" : "";
  return `"${guard}${cell.replaceAll('"', '""')}"`;
}

/** A CSV file in which no cell runs as a formula. Its byte-order mark makes Excel read it as UTF-8. */
export function tableAsFile(table: Table): Extract<Block, { kind: "file" }> {
  const lines = gridOf(table).map((line) => `${line.map(csvCell).join(",")}\r\n`);
  const data = new TextEncoder().encode(`\ufeff${lines.join("")}`);
  return { kind: "file", name: "table.csv", mediaType: "text/csv", data };
}
