/** Many journals set the abstract beside a narrow panel of keywords and dates, with a gutter that only they have. */
import { type Column, findColumns } from "./columns.ts";
import type { Line } from "./lines.ts";
import { greatest, least } from "./tally.ts";
import { ABSTRACT_LABEL, KEYWORDS_LABEL } from "./vocabulary.ts";

/** In ems. */
const NARROWEST_PANEL = 6;
const HIGHEST_LABEL = 4;

/** The first page's columns: those above the panel, the panel, the abstract, and those below. */
export function findFrontColumns(pieces: Line[], gutters: number[]): Column[] {
  const margin = least(pieces, (line) => line.left);
  const long = pieces.filter((line) => line.right - line.left > 20 * line.size);
  for (const first of long.toSorted((a, b) => a.y - b.y)) {
    const x = first.left - 3;
    if (x - margin < NARROWEST_PANEL * first.size || gutters.some((other) => Math.abs(other - x) < 20)) continue;
    const crossing = pieces.filter((line) => line.left < x && line.right > x);
    const above = greatest(crossing, (line) => (line.y < first.y ? line.y : -Infinity));
    const top = Math.max(above, first.y - HIGHEST_LABEL * first.size);
    const below = least(crossing, (line) => (line.y < first.y ? Infinity : line.y));
    const flush = long.filter((line) => Math.abs(line.left - first.left) < 1 && line.y > top && line.y < below);
    // A heading under the panel is short, so it need not cross the gutter.
    const end = greatest(flush, (line) => line.y);
    const isSmall = (line: Line): boolean => line.right <= x && line.size < 1.05 * first.size && !line.font.bold;
    const inBand = (line: Line): boolean =>
      line.y > top + 1 && line.y < below - 1 && (line.y < end + 1.6 * first.size || isSmall(line));
    const band = pieces.filter(inBand);
    const panel = band.filter((line) => line.right <= x);
    const isLabelled = band.some((line) => ABSTRACT_LABEL.test(line.text) || KEYWORDS_LABEL.test(line.text));
    const isBeside = panel.filter((line) => line.y > first.y - 1 && line.y < end + 1).length > 1;
    if (flush.length < 2 || !isBeside || !isLabelled) continue;
    const parts = Map.groupBy(pieces, (line) => (inBand(line) ? 0 : Math.sign(line.y - first.y)));
    return [-1, 0, 1].flatMap((part) => findColumns(parts.get(part) ?? [], part === 0 ? [x] : gutters));
  }
  return findColumns(pieces, gutters);
}
