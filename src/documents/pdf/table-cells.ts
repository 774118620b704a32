/** Cuts a table's text into cells, and finds the columns in which they stand. */
import { middleOf, overlap, type Span, spanOf, widthOf } from "./areas.ts";
import { withoutScripts } from "./characters.ts";
import { type Line, lineOf, rightOf } from "./lines.ts";
import type { Run } from "./runs.ts";

/** In ems: wider than a space. */
const CELL_GAP = 0.62;
const NUMBER = /^[<>≤≥~∼≈±+−–$€£([-]* ?\.?\d[\d.,]*(?! ?\p{L}{3})/u;

export const isNumeric = (text: string): boolean => NUMBER.test(text) && !/\p{L}{4}/u.test(withoutScripts(text));

/** The cells of each line, from the top left. */
export function cellsByLine(pieces: Line[]): Line[][] {
  const lines: Line[][] = [];
  for (const piece of pieces.toSorted((a, b) => a.y - b.y)) {
    const first = lines.at(-1)?.[0];
    if (first && piece.y - first.y < 0.42 * Math.max(piece.size, first.size)) lines.at(-1)?.push(piece);
    else lines.push([piece]);
  }
  return lines.map((line) => cut(line.sort((a, b) => a.left - b.left)));
}

function cut(pieces: Line[]): Line[] {
  const cells: Run[][] = [];
  let right = -Infinity;
  for (const piece of pieces) {
    for (const run of piece.runs) {
      const gap = (run.x - right) / piece.size;
      const tied = gap < 1.5 && (/^[±%]/.test(run.text) || /(±|\d [=/])$/.test(cells.at(-1)?.at(-1)?.text ?? ""));
      if (gap > CELL_GAP && !tied) cells.push([]);
      cells.at(-1)?.push(run);
      right = Math.max(right, rightOf(run));
    }
  }
  return cells.flatMap((runs) => lineOf(runs, pieces[0]?.page ?? 0) ?? []);
}

/** The strips that the cells fill, leaving out cells that lie across a gap which most lines keep. */
export function findTableColumns(lines: Line[][]): Span[] {
  const gaps = lines.flatMap((cells) =>
    cells.slice(1).map((cell, at) => ({ left: cells[at]?.right ?? 0, right: cell.left })),
  );
  const several = lines.filter((cells) => cells.length > 1).flat();
  const spans = (cell: Line): boolean => {
    const bridged = gaps.filter((gap) => gap.left > cell.left && gap.right < cell.right);
    return bridged.some((gap) => {
      const parted = bridged.filter((other) => overlap(other, gap) > 0).length;
      const x = middleOf(gap);
      return parted >= several.filter((other) => other.left < x && other.right > x).length;
    });
  };
  const columns: Span[] = [];
  for (const cell of several.filter((some) => !spans(some)).sort((a, b) => a.left - b.left)) {
    const last = columns.at(-1);
    if (last && cell.left < last.right) last.right = Math.max(last.right, cell.right);
    else columns.push({ left: cell.left, right: cell.right });
  }
  return columns;
}

/** The columns that a cell lies in, or else the nearest. */
export function columnsUnder(cell: Span, columns: Span[]): number[] {
  const all = [...columns.entries()];
  const under = all.filter(([, column]) => overlap(cell, column) > 0.1 * Math.min(widthOf(cell), widthOf(column)));
  const nearest = all.sort(([, a], [, b]) => overlap(cell, b) - overlap(cell, a)).slice(0, 1);
  return (under.length > 0 ? under : nearest).map(([index]) => index);
}

/** The widest run of free columns that is centred under a heading. */
export function columnsCentredOn(cell: Span, columns: Span[], isFree: (column: number) => boolean): number[] {
  const under = columnsUnder(cell, columns);
  let best = under;
  for (let from = under[0] ?? 0; from >= 0 && isFree(from); from--) {
    for (let to = under.at(-1) ?? 0; to < columns.length && isFree(to); to++) {
      const span = spanOf(columns.slice(from, to + 1));
      const centred = Math.abs(middleOf(span) - middleOf(cell)) < (0.22 * widthOf(span)) / (to - from + 1);
      if (centred && to - from + 1 > best.length) best = Array.from({ length: to - from + 1 }, (_, at) => from + at);
    }
  }
  return best;
}
