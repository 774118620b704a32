/** Gathers runs into lines, in the order in which the file paints them. */
import { closeUp, combiningAccent, mendCharacters, unusedEms } from "./characters.ts";
import type { Font, Run } from "./runs.ts";
import { commonest, greatest, least, sum } from "./tally.ts";

/** Text on one baseline. Positions are those of the page turned so that its text is upright. */
export interface Line {
  page: number;
  text: string;
  left: number;
  right: number;
  y: number;
  /** The size and font of most of its letters. */
  size: number;
  font: Font;
  runs: Run[];
  /** Gaps too wide for a space, as between a table's cells. */
  wideGaps: number;
}

/** In ems: narrower than any gutter, so that no piece lies in two columns. */
const PIECE_GAP = 0.9;
const WIDE_GAP = 1.4;
const SPACE = 0.17;
const SCRIPT_SIZE = 0.87;

export const rightOf = (run: Run): number => run.x + run.width - unusedEms(run.text.at(-1) ?? "")[1] * run.size;
export const letterCount = (run: Run): number => run.text.replace(/\P{L}+/gu, "").length;

/** Pieces of lines, cut at every gap that might be a gutter. */
export function findPieces(runs: Run[], page: number): Line[] {
  const pieces: Run[][] = [];
  let anchor: Run | undefined;
  let right = 0;
  for (const [index, painted] of runs.entries()) {
    if (isOverprint(painted, runs[index - 1])) continue;
    const run = withoutDropCap(painted, runs[index + 1]);
    if (anchor && continues(run, anchor, right)) {
      pieces.at(-1)?.push(run);
      right = Math.max(right, rightOf(run));
      const outranks = run.size > 1.1 * anchor.size || (run.size > 0.95 * anchor.size && anchor.text.length < 3);
      if (outranks && /[\p{L}\d]/u.test(run.text)) anchor = run;
    } else {
      pieces.push([run]);
      [anchor, right] = [run, rightOf(run)];
    }
  }
  return pieces.flatMap((piece) => lineOf(piece, page) ?? []);
}

/** Bold is sometimes faked by printing the same text again, a hair aside. */
function isOverprint(run: Run, previous: Run | undefined): boolean {
  return run.text === previous?.text && Math.hypot(run.x - previous.x, run.y - previous.y) < 0.08 * run.size;
}

function withoutDropCap(run: Run, next: Run | undefined): Run {
  if (!next || run.size < 1.9 * next.size || !/^\p{Lu}$/u.test(run.text)) return run;
  const beside = Math.abs(next.x - rightOf(run)) < next.size && run.y - next.y > 0.5 * next.size;
  if (!beside || run.y - next.y > run.size) return run;
  return { ...next, text: run.text, x: run.x, width: next.x - run.x, spaceBefore: false };
}

function continues(run: Run, anchor: Run, right: number): boolean {
  const em = Math.max(run.size, anchor.size);
  const gap = (run.x - right) / em;
  const rise = Math.abs(run.y - anchor.y) / em;
  if (gap > PIECE_GAP || run.x < anchor.x - em) return false;
  // Sums and roots hang from a higher baseline; stacked scripts step back.
  const isSymbol = (run.text.length < 3 || anchor.text.length < 2) && gap > -0.3;
  return isSymbol ? rise < 0.95 : rise < 0.55 && gap > -6;
}

export function lineOf(runs: Run[], page: number): Line | undefined {
  const [first] = runs;
  if (!first) return undefined;
  const main = runs.length === 1 ? first : mainRun(runs, first);
  const { text, wideGaps } = spell(runs, main);
  if (!text) return undefined;
  const [left, right] = [least(runs, (run) => run.x), greatest(runs, rightOf)];
  return { page, text, left, right, y: main.y, size: main.size, font: main.font, runs, wideGaps };
}

function mainRun(runs: Run[], first: Run): Run {
  // Small capitals and scripts can outnumber the full-size letters of their line.
  const usual =
    commonest(
      runs,
      (run) => Math.round(run.size * 10) / 10,
      (run) => run.text.length,
    ) ?? first.size;
  const larger = runs.filter((run) => run.size > 1.12 * usual && run.size < 1.6 * usual && /[\p{L}\d]/u.test(run.text));
  const length = (some: Run[]): number => sum(some, (run) => run.text.length);
  const inSmallCapitals = larger.length > 0 && !runs.some((run) => /\p{Ll}/u.test(run.text));
  const isShifted = (run: Run): boolean => run === first || Math.abs(run.y - first.y) > 0.09 * first.size;
  const isOneSymbol = larger[0] === first && runs.length < 4 && length(runs) < 12 && runs.every(isShifted);
  const useLarger = inSmallCapitals || isOneSymbol || length(larger) > 0.25 * length(runs);
  const full = useLarger ? larger : runs.filter((run) => Math.abs(run.size - usual) < 0.06);
  const font = commonest(
    full,
    (run) => run.font,
    (run) => letterCount(run) + 0.01,
  );
  const inFont = full.filter((run) => run.font === font);
  return inFont.reduce((longest, run) => (run.text.length > longest.text.length ? run : longest), inFont[0] ?? first);
}

function scriptOf(run: Run, main: Run): "^" | "_" | "" {
  if (run.size > SCRIPT_SIZE * main.size) return "";
  const rise = (main.y - run.y) / main.size;
  if (rise > 0.18) return "^";
  return rise < -0.09 ? "_" : "";
}

/** TeX strikes a relation through, as in ≠ and ∉, with a glyph that has no width and is read as a 6. */
const isStroke = (run: Run): boolean => run.text === "6" && run.width === 0;

function writtenAs(run: Run, previous: Run, next: Run | undefined): string {
  if (next && isStroke(run) && /^\p{Sm}/u.test(next.text)) return "";
  return isStroke(previous) ? run.text.replace(/^\p{Sm}/u, "$&\u0338") : closeUp(run.text);
}

function spell(runs: Run[], main: Run): { text: string; wideGaps: number } {
  let text = "";
  let open = "";
  let wideGaps = 0;
  let right: number | undefined;
  for (const [index, run] of runs.entries()) {
    const gap = right === undefined ? 0 : (run.x - right) / main.size + unusedEms(run.text.charAt(0))[0];
    const accent = gap < -0.25 && /\p{L}$/u.test(text.slice(-1)) ? combiningAccent(run.text.charAt(0)) : undefined;
    const script = scriptOf(run, main);
    // A numerator and its denominator must not run together into one number.
    const previous = runs[index - 1] ?? run;
    const stacked =
      (script === open || !script) && !accent && gap < -0.2 && Math.abs(run.y - previous.y) > 0.6 * run.size;
    if (open && (script !== open || gap > PIECE_GAP)) [text, open] = [`${text}}`, ""];
    if (gap > WIDE_GAP) wideGaps++;
    const opening = script && !open;
    if (stacked) text += " ";
    else if (opening ? gap > 0.24 : gap > SPACE || (run.spaceBefore && gap > 0.08)) text += " ";
    if (opening) text += `${script}{`;
    text += accent
      ? accent + run.text.slice(1).replace(/^ (?=\p{Ll})/u, "")
      : writtenAs(run, previous, runs[index + 1]);
    open = script;
    right = Math.max(stacked ? -Infinity : (right ?? -Infinity), rightOf(run));
  }
  if (open) text += "}";
  return { text: mendCharacters(text.replace(/(?<=\d)\^\{(st|nd|rd|th)\}|[\^_]\{\s*\}/g, "$1")), wideGaps };
}
