/** Reads a table's rows and columns, and says how far they can be trusted. */
import type { Table } from "../document.ts";
import { type Area, overlap, type Span, spanOf, widthOf } from "./areas.ts";
import { wordCount } from "./characters.ts";
import type { Compose } from "./compose.ts";
import type { Line } from "./lines.ts";
import type { FoundTable } from "./table-areas.ts";
import { columnsUnder, findTableColumns, isNumeric } from "./table-cells.ts";
import { countHeadingLines, readHeadings } from "./table-headings.ts";
import { greatest, quantile, sum } from "./tally.ts";
import { partTightCells, partTightHeadings } from "./tight-cells.ts";

export interface Grid extends Pick<Table, "headerRows" | "rows"> {
  confidence: number;
}

/** For each column, the pieces of text in it. */
type Row = Line[][];

/** A grid that is trusted less than this is given as plain lines. */
const LEAST_CONFIDENCE = 0.5;
const MOST_CELLS = 3000;
const TWO_NUMBERS = /(^| )[−–-]?\d*\.\d+%? [−–-]?\d*\.\d+%?( |$)|^[\d,.]+( [\d,.]+){2,}$/;

const yOf = (cells: Line[] | undefined): number => cells?.[0]?.y ?? 0;
const hasNumber = (cell: Line[] | undefined): boolean => cell?.some((part) => isNumeric(part.text)) ?? false;

export function readGrid({ lines: found, rules, isFrame }: FoundTable, uprights: Area[], compose: Compose): Grid {
  const all = found.map((cells) => partTightCells(cells, uprights));
  const plain = (confidence: number): Grid => ({
    headerRows: 0,
    rows: all.map((cells) => [cells.map((cell) => cell.text).join(" ")]),
    confidence,
  });
  if (all.flat().length > MOST_CELLS) return plain(0.2);
  if (isFrame) return plain(0.4);
  const whole = spanOf(all.flat());
  const across = rules.filter((rule) => overlap(rule, whole) > 0.9 * widthOf(whole));
  const isRuledAbove = (index: number, some: Area[] = across): boolean =>
    index > 0 && some.some((rule) => rule.top > yOf(all[index - 1]) && rule.top < yOf(all[index]));
  const headingLines = countHeadingLines(all, isRuledAbove);
  const [head, lines] = [all.slice(0, headingLines), all.slice(headingLines)];
  const columns = withEmptyColumns(findTableColumns(lines), head.at(-1) ?? []);
  if (columns.length < 2) return plain(0.3);

  const placed = lines.map((cells) => place(cells, columns));
  const rows = joinLines(placed, columns, (index) => isRuledAbove(index + headingLines, rules));
  const parted = head.map((cells) => (cells === head.at(-1) ? partTightHeadings(cells, columns) : cells));
  const headings = readHeadings(parted, columns, rules).map((parts) => compose(parts).text);
  const cells = rows.map((row) => row.map((parts) => compose(parts).text));
  const confidence = confidenceIn(lines, placed, columns, headings, across.length > 0);
  if (confidence < LEAST_CONFIDENCE) return plain(confidence);
  return { headerRows: Math.min(headingLines, 1), rows: headingLines > 0 ? [headings, ...cells] : cells, confidence };
}

/** A heading with nothing under it still has its column, when every other column has a heading of its own. */
function withEmptyColumns(columns: Span[], headings: Line[]): Span[] {
  const empty = headings.filter((heading) => columns.every((column) => overlap(heading, column) <= 0));
  const headed = columns.slice(1).every((column) => headings.some((heading) => overlap(heading, column) > 0));
  return headed && headings.length > columns.length ? [...columns, ...empty].sort((a, b) => a.left - b.left) : columns;
}

function place(cells: Line[], columns: Span[]): Row {
  const row: Row = columns.map(() => []);
  for (const cell of cells) {
    const under = columnsUnder(cell, columns);
    // A label across the table names the rows below it.
    const isLabel = cells.length === 1 && under.length > 1;
    row[isLabel ? 0 : (under[0] ?? 0)]?.push(cell);
  }
  return row;
}

/** Joins the lines of cells that run over several. */
function joinLines(lines: Row[], columns: Span[], isRuledAbove: (index: number) => boolean): Row[] {
  const drops = lines.map((line, at) => yOf(line.flat()) - yOf(lines[at - 1]?.flat()));
  const ruled = sum([...lines.keys()].slice(1), (index) => Number(isRuledAbove(index)));
  const numeric = lines.filter((line) => line.slice(1).some(hasNumber)).length;
  const named = lines.filter(([first]) => first?.some((cell) => !/^[\p{Ll}(]/u.test(cell.text))).length;
  const everyRowRuled = ruled > 1 && ruled + 1 >= 0.75 * Math.max(numeric, named);
  const usualDrop = quantile(drops.slice(1), 0.75) ?? 0;
  const rows: Row[] = [];
  for (const [index, line] of lines.entries()) {
    const row = rows.at(-1);
    const drop = drops[index] ?? 0;
    const em = greatest(line.flat(), (cell) => cell.size);
    const clashes = line.some(
      (cell, at) => hasNumber(cell) && hasNumber(row?.[at]) && !/^[([±]/.test(cell[0]?.text ?? ""),
    );
    const joins =
      row &&
      !clashes &&
      !isRuledAbove(index) &&
      (everyRowRuled || drop < 0.8 * em || (drop < 1.5 * em && runsOn(line, row, columns, drop < 0.85 * usualDrop)));
    if (joins) for (const [at, cell] of line.entries()) row[at]?.push(...cell);
    else rows.push(line.map((cell) => [...cell]));
  }
  return rows;
}

function runsOn(line: Row, row: Row, columns: Span[], isTight: boolean): boolean {
  const continues = (at: number): boolean => {
    const [cell, above, column] = [line[at]?.[0], row[at]?.at(-1), columns[at]];
    if (!cell || !above || !column) return false;
    if (/^[([±]/.test(cell.text) && (at > 0 || !/^\(\w{1,3}\)/.test(cell.text))) return true;
    const nextWord = (cell.text.split(" ", 1)[0]?.length ?? 0) * 0.55 * cell.size;
    const isFull = wordCount(above.text) > 0 && widthOf(above) + nextWord + cell.size > widthOf(column);
    const isWordy = wordCount(above.text) > 2;
    return isFull && (isTight || /\p{L}-$|,$/u.test(above.text) || (at > 0 ? isWordy : /^\p{Ll}/u.test(cell.text)));
  };
  const filled = [...line.keys()].filter((at) => line[at]?.length);
  // The values may stand level with the last line of their row's name.
  if (row.slice(1).every((cell) => cell.length === 0))
    return continues(0) && !/^\p{Lu}/u.test(line[0]?.[0]?.text ?? "");
  const startsAfresh = filled.length === columns.length && !isTight && !/^[\p{Ll}(]/u.test(line[0]?.[0]?.text ?? "");
  const namesItself = filled.length > 1 && filled[0] === 0 && !isTight && /^\p{Ll}/u.test(row[0]?.[0]?.text ?? "");
  return !startsAfresh && !namesItself && filled.every(continues);
}

function confidenceIn(lines: Line[][], placed: Row[], columns: Span[], headings: string[], ruled: boolean): number {
  const cells = placed.flat().filter((cell) => cell.length > 0);
  const crowded = cells.some(
    (cell) =>
      cell.filter((part) => isNumeric(part.text) && !/^[([]/.test(part.text)).length > 1 ||
      cell.some((part) => TWO_NUMBERS.test(part.text)),
  );
  const straddling = lines
    .filter((line) => line.length > 1)
    .flat()
    .filter((cell) => columnsUnder(cell, columns).length > 1);
  const filled = cells.length / (placed.length * columns.length);
  const named = headings.slice(1).filter(Boolean);
  const doubts: [boolean, number][] = [
    [crowded, 0.4],
    [straddling.some((cell) => isNumeric(cell.text)), 0.5],
    [straddling.length > 0.1 * cells.length, 0.5],
    [straddling.length > 0, 0.85],
    [filled < 0.3, 0.5],
    [named.length < columns.length - 2, 0.6],
    [new Set(named).size < named.length, 0.75],
    [!ruled, 0.85],
  ];
  return Math.round(100 * doubts.reduce((left, [applies, share]) => (applies ? left * share : left), 0.95)) / 100;
}
