/** Tells a table's headings from its rows, and gives each column all the headings that stand over it. */
import { type Area, middleOf, overlap, type Span, spanOf, widthOf } from "./areas.ts";
import type { Line } from "./lines.ts";
import { columnsCentredOn, columnsUnder, isNumeric } from "./table-cells.ts";
import { greatest, least } from "./tally.ts";

const MOST_HEADING_LINES = 6;

const holdsValues = (cells: Line[]): boolean => cells.slice(1).some((cell) => isNumeric(cell.text));

export function countHeadingLines(lines: Line[][], isRuledAbove: (index: number) => boolean): number {
  const first = lines.findIndex((cells) => cells.length > 1);
  const rule = lines.findIndex((_, index) => index > first && isRuledAbove(index));
  const stubEnd = least(lines.flat(), (cell) => cell.right);
  const isNamed = (cells: Line[]): boolean => (cells[0]?.left ?? 0) < stubEnd;
  const isRow = (cells: Line[]): boolean => isNamed(cells) && (holdsValues(cells) || /^\d/.test(cells[1]?.text ?? ""));
  const ruledOff = rule > 0 && rule <= MOST_HEADING_LINES && lines.slice(0, rule).filter(isRow).length < 2;
  // Shaded headings have no rule under them, so the first rule closes the first row, which is full and set apart.
  const drops = lines.map((cells, index) => (cells[0]?.y ?? 0) - (lines[index - 1]?.[0]?.y ?? -Infinity));
  const [top = [], next = []] = lines.slice(first);
  const isShaded =
    [top, next].every((cells) => isNamed(cells) && cells.length === greatest(lines, (line) => line.length)) &&
    (drops[first + 1] ?? 0) > 1.15 * least(drops, (drop) => drop) &&
    lines.filter((_, index) => isRuledAbove(index)).length > 3;
  let count = ruledOff && !isShaded ? rule : first + 1;
  // Further lines of words over columns of numbers are headings too.
  const values = lines.findIndex(
    (cells, index) => index >= count && holdsValues(cells) && !/^\(/.test(cells[1]?.text ?? ""),
  );
  const mostlyNumbers = lines.filter(holdsValues).length > 0.5 * (lines.length - values);
  for (; mostlyNumbers && count < Math.min(values, MOST_HEADING_LINES); count++) {
    const cells = lines[count] ?? [];
    const subdivides = cells.length > (lines[count - 1]?.length ?? 0);
    if (isNamed(cells) ? cells.length === 1 || (ruledOff && !subdivides) : ruledOff && cells.length === 1) break;
  }
  return Math.min(count, lines.length - 1);
}

export function readHeadings(lines: Line[][], columns: Span[], rules: Area[]): Line[][] {
  const headings: Line[][] = columns.map(() => []);
  const width = widthOf(spanOf(columns));
  for (const [index, cells] of [...lines.entries()].reverse()) {
    const below = lines[index + 1];
    const lower = headings.map((parts) => parts.map((part) => part.text).join(" ")).filter(Boolean);
    const repeats = new Set(lower).size < lower.length;
    const oneEach = cells.length === columns.length && !below;
    const taken = cells.map((cell) => columnsUnder(cell, columns));
    for (const [at, cell] of cells.entries()) {
      const underline = rules.find(
        (rule) =>
          rule.top > cell.y &&
          rule.top < (below?.[0]?.y ?? 0) &&
          widthOf(rule) < 0.97 * width &&
          cells.every((other) => overlap(rule, other) > 0 === (other === cell)),
      );
      const isFree = (column: number): boolean =>
        taken.every((some, other) => other === at || !some.includes(column)) &&
        (column > 0 || (taken[at]?.includes(0) ?? false));
      const isBetween = columns.every(
        (column) => overlap(column, cell) < 0.5 * Math.min(widthOf(cell), widthOf(column)),
      );
      let own = taken[at] ?? [];
      if (underline) own = [...columns.keys()].filter((column) => isUnder(columns[column], underline));
      else if (oneEach) own = [at];
      else if (repeats || isBetween || own.length > 1) own = columnsCentredOn(cell, columns, isFree);
      taken[at] = own;
    }
    for (const [at, cell] of [...cells.entries()].reverse())
      for (const column of taken[at] ?? []) headings[column]?.unshift(cell);
  }
  return headings;
}

function isUnder(column: Span | undefined, rule: Span): boolean {
  return column !== undefined && middleOf(column) > rule.left && middleOf(column) < rule.right;
}
