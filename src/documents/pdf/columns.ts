/** Finds a page's columns and puts its lines in reading order. */
import { gatherFormulas } from "./formulas.ts";
import { type Line, lineOf, rightOf } from "./lines.ts";
import type { BodyStyle } from "./measure.ts";
import { greatest, least, quantile, sum } from "./tally.ts";
import { CAPTION_LABEL, namesReferences } from "./vocabulary.ts";

/** A stretch of one column, or of text across all columns. */
export interface Column {
  lines: Line[];
  /** Where its full lines begin and end. */
  left: number;
  right: number;
}

const WIDEST_INDENT = 40;

const isLong = (line: Line): boolean => line.right - line.left > 9 * line.size;

/** The strips that part long lines on their left from long lines on their right. */
export function findGutters(pieces: Line[]): number[] {
  const long = pieces.filter(isLong);
  const starts = [...Map.groupBy(long, (line) => Math.round(line.left / 4)).values()].filter(
    (group) => group.length > 2,
  );
  const candidates = starts.flatMap((group) => {
    const x = clearestBefore(
      least(group, (line) => line.left),
      pieces,
    );
    const before = long.filter((line) => line.right <= x);
    const after = long.filter((line) => line.left >= x);
    const top = Math.max(...[before, after].map((side) => least(side, (line) => line.y)));
    const bottom = Math.min(...[before, after].map((side) => greatest(side, (line) => line.y)));
    const crossing = long.filter((line) => line.left < x && line.right > x);
    const between = crossing.filter((line) => line.y > top && line.y < bottom).length;
    const support = Math.min(before.length, after.length);
    return support >= 3 && bottom > top && between < 0.6 * support ? [{ x, crossing: crossing.length, support }] : [];
  });
  const gutters: number[] = [];
  for (const { x } of candidates.sort((a, b) => a.crossing - b.crossing || b.support - a.support)) {
    const holdsColumn = (other: number): boolean =>
      long.filter((line) => line.left >= Math.min(x, other) && line.right <= Math.max(x, other)).length >= 6;
    if (gutters.every(holdsColumn)) gutters.push(x);
  }
  return gutters.sort((a, b) => a - b);
}

/** The right side of the widest clear strip before `start`, which may be the indent of a numbered list. */
function clearestBefore(start: number, pieces: Line[]): number {
  const near = pieces.filter((line) => line.right > start - WIDEST_INDENT && line.left < start);
  const covers = Array.from({ length: WIDEST_INDENT }, (_, step) =>
    sum(near, (line) => Number(line.left < start - step - 1 && line.right > start - step - 1)),
  );
  const fewest = Math.min(...covers);
  const strips = covers
    .map((cover) => (cover <= fewest + 1 ? " " : "x"))
    .join("")
    .matchAll(/ +/g);
  const [widest] = [...strips].sort((a, b) => b[0].length - a[0].length);
  return start - (widest?.index ?? 0) - 3;
}

/** A page with too little text to show its gutters takes those of the document, if its lines keep clear of them. */
export function guttersFor(pieces: Line[], own: number[], usual: number[], body: BodyStyle): number[] {
  if (own.length > 0) return own;
  const prose = pieces.filter((line) => line.right - line.left > 0.8 * body.width);
  return usual.filter((x) => prose.filter((line) => line.left < x && line.right > x).length <= 0.5 * prose.length);
}

export function findColumns(pieces: Line[], gutters: number[]): Column[] {
  const laneOf = (line: Line): number => {
    const spans = gutters.some((x) => line.left < x - 2 * line.size && line.right > x + line.size);
    return spans ? -1 : gutters.filter((x) => (line.left + line.right) / 2 > x).length;
  };
  const lines = joinPieces(gatherFormulas(pieces, laneOf), laneOf);
  const lanes = Map.groupBy(lines, laneOf);
  const edges = new Map([...lanes].map(([lane, members]) => [lane, edgesOf(members)]));

  // Text across the columns parts the page into bands, each read column by column.
  const bands: { across: boolean; lines: Line[] }[] = [];
  let lastAcross: Line | undefined;
  // Of two level lines, the one further left comes first.
  const height = (line: Line): number => line.y + 2 * Math.max(laneOf(line), 0);
  for (const line of lines.toSorted((a, b) => height(a) - height(b))) {
    const across = laneOf(line) < 0 || (lastAcross !== undefined && endsWideParagraph(line, lastAcross, lines));
    lastAcross = laneOf(line) < 0 ? line : undefined;
    if (bands.at(-1)?.across !== across || (laneOf(line) === 0 && opensListAcross(line, lanes.get(1) ?? [])))
      bands.push({ across, lines: [] });
    bands.at(-1)?.lines.push(line);
  }
  return bands.flatMap((band) =>
    [...Map.groupBy(band.lines, (line) => (band.across ? -1 : laneOf(line)))]
      .sort(([a], [b]) => a - b)
      .map(([lane, members]) => ({
        lines: joinRows(members),
        ...((members.filter(isLong).length < 8 && edges.get(lane)) || edgesOf(members)),
      })),
  );
}

/** Some journals end the text in level columns and start the references afresh beneath them. */
function opensListAcross(line: Line, nextColumn: Line[]): boolean {
  if (!namesReferences(line.text) && !/^(\[1\]|\^\{1\}|1\.) ?\p{Lu}/u.test(line.text)) return false;
  const above = greatest(nextColumn, (other) => (other.y < line.y - line.size ? other.y : -Infinity));
  const below = least(nextColumn, (other) => (other.y < line.y - line.size ? Infinity : other.y));
  const resumes = nextColumn.find((other) => other.y === below);
  const ends = nextColumn.find((other) => other.y === above);
  if (!resumes || !ends || resumes.size >= ends.size) return false;
  return line.y - above > 2 * line.size && below - line.y < 3 * line.size;
}

function endsWideParagraph(line: Line, above: Line, lines: Line[]): boolean {
  const follows = line.y - above.y < 1.7 * line.size && Math.abs(line.size - above.size) < 0.3;
  return follows && !lines.some((other) => other.left > line.right && Math.abs(other.y - line.y) < 0.5 * line.size);
}

function edgesOf(lines: Line[]): { left: number; right: number } {
  const long = lines.filter(isLong);
  const full = long.length > 0 ? long : lines;
  return {
    left:
      quantile(
        full.map((line) => line.left),
        0.15,
      ) ?? 0,
    right:
      quantile(
        full.map((line) => line.right),
        0.85,
      ) ?? 0,
  };
}

const isLevel = (a: Line, b: Line): boolean => Math.abs(a.y - b.y) < 0.5 * Math.min(a.size, b.size);

function mergeWhere(lines: Line[], belongs: (last: Line, next: Line) => boolean): Line[] {
  const groups: Line[][] = [];
  for (const line of lines) {
    const last = groups.at(-1)?.at(-1);
    if (last && belongs(last, line)) groups.at(-1)?.push(line);
    else groups.push([line]);
  }
  return groups.flatMap((group) =>
    group.length === 1
      ? group
      : (lineOf(
          group.flatMap((line) => line.runs),
          group[0]?.page ?? 0,
        ) ?? []),
  );
}

/** Mends lines that were cut at a wide space rather than at a gutter. */
function joinPieces(pieces: Line[], laneOf: (line: Line) => number): Line[] {
  return mergeWhere(pieces, (last, next) => {
    const together = laneOf(last) === laneOf(next) || laneOf(last) < 0 || laneOf(next) < 0;
    return together && isLevel(last, next) && next.left > last.right - last.size && !isBeside(last, next);
  });
}

/** Level but separate: two captions side by side, or a note in the margin, far off and in another size. */
function isBeside(a: Line, b: Line): boolean {
  if (CAPTION_LABEL.test(a.text) && CAPTION_LABEL.test(b.text)) return true;
  return (
    Math.abs(a.size - b.size) > 0.1 * a.size &&
    b.left - a.right > 1.5 * a.size &&
    Math.min(a.text.length, b.text.length) > 8
  );
}

/** Joins parts of a line that the file paints at different times, such as a list's bullets. */
function joinRows(lines: Line[]): Line[] {
  const rows: Line[][] = [];
  for (const line of lines) {
    const first = rows.at(-1)?.[0];
    if (first && isLevel(first, line)) rows.at(-1)?.push(line);
    else rows.push([line]);
  }
  return rows.flatMap((row) =>
    mergeWhere(interleave(row.sort((a, b) => a.left - b.left)), (last, next) => {
      const reach = Math.min(last.text.length, next.text.length) <= 8 ? 3.5 : 0.8;
      return Math.abs(next.left - last.right) < reach * last.size && !isBeside(last, next);
    }),
  );
}

/** Some files paint a line's roman words first and then fill the holes with its italics and marks. */
function interleave(row: Line[]): Line[] {
  const merged: Line[] = [];
  for (const line of row) {
    const last = merged.at(-1);
    const overlaps = last !== undefined && line.left < last.right - last.size;
    const runs = overlaps ? [...last.runs, ...line.runs].sort((a, b) => a.x - b.x) : [];
    const fits = runs.every((run, at) => rightOf(run) < (runs[at + 1]?.x ?? Infinity) + 0.5 * run.size);
    const whole = overlaps && fits ? lineOf(runs, line.page) : undefined;
    if (whole) merged.pop();
    merged.push(whole ?? line);
  }
  return merged;
}
