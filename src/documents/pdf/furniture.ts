/** Takes running heads, page numbers and level watermarks off the pages, and reads the printed page labels. */
import { lettersOf } from "./characters.ts";
import type { Line } from "./lines.ts";
import type { BodyStyle } from "./measure.ts";
import type { RawPage } from "./runs.ts";
import type { Sheet } from "./sheets.ts";
import { greatest, least } from "./tally.ts";
import { CAPTION_LABEL } from "./vocabulary.ts";

const NEIGHBOURS = [-2, -1, 1, 2];

export interface Furniture {
  lines: Set<Line>;
  labels: Map<number, string>;
}

const MARGIN_SHARE = 0.14;
const PAGE_NUMBER = /^(?:page |[-–—·] ?|第 ?)?(\d{1,5}|[ivxl]{1,6})(?: ?[-–—·页]| ?(?:of|\/) ?\d+)?$/i;
const NOTICE =
  /^(confidential|draft|preprint|under review|for (peer )?review|do not (distribute|cite)|arxiv:\d|机密|内部资料)/i;

export function findFurniture(sheets: Sheet[], pages: RawPage[], body: BodyStyle): Furniture {
  // Where pages hold a line or two each, those lines are the text.
  const hasTextArea = sheets.some((sheet) => sheet.pieces.length > 4);
  const margins = sheets.map((sheet) => (hasTextArea ? marginLines(sheet, body) : []));
  const lines = new Set<Line>();
  const labels = new Map<number, string>();
  // Headings that open pages have their numbers at one height, as page numbers do.
  const numbersHeading = (line: Line): boolean =>
    /^[\d.]+$/.test(line.text) &&
    line.font.bold &&
    line.size > 0.98 * body.size &&
    (margins[line.page - 1] ?? []).some(
      (other) =>
        other.font === line.font &&
        other.y === line.y &&
        other.left > line.right &&
        other.left - line.right < 1.5 * line.size,
    );

  for (const group of Map.groupBy(margins.flat(), (line) => lettersOf(line.text)).values()) {
    const byHeight = Map.groupBy(group, (line) => Math.round(line.y / 3));
    for (const [height, level] of byHeight) {
      const near = [-1, 0, 1].flatMap((step) => byHeight.get(height + step) ?? []);
      const repeats = new Set(near.map((line) => line.page)).size;
      for (const line of level) {
        // Chapters open with the same word at the same height, but in large type.
        const needed = line.size > 1.15 * body.size || !lettersOf(line.text) ? Math.max(2, sheets.length / 3) : 2;
        if (repeats >= needed && !CAPTION_LABEL.test(line.text) && !numbersHeading(line)) lines.add(line);
      }
    }
  }

  // A running head that appears only once still stands where the others do.
  const slotOf = (line: Line): string => `${Math.round(line.y)} ${line.size.toFixed(1)}`;
  const slots = new Set([...lines].filter((line) => line.size < 0.96 * body.size && line.text.length > 10).map(slotOf));
  for (const line of margins.flat()) if (slots.has(slotOf(line)) && !CAPTION_LABEL.test(line.text)) lines.add(line);

  const numbers = margins.map((margin) => margin.flatMap((line) => numbersIn(line).map((label) => ({ line, label }))));
  for (const [index, candidates] of numbers.entries()) {
    const agrees = ({ label }: { label: string }): boolean =>
      label === pages[index]?.declaredLabel ||
      NEIGHBOURS.some((step) => numbers[index + step]?.some((other) => Number(other.label) === Number(label) + step));
    // A heading's number at the top of a page can equal the page's.
    const opensHeading = (line: Line): boolean =>
      (margins[index] ?? []).some(
        (other) =>
          Math.abs(other.y - line.y) < 1 &&
          other.left > line.right &&
          other.left - line.right < 2 * line.size &&
          !lines.has(other),
      );
    const alone = candidates.filter(
      ({ line }) =>
        PAGE_NUMBER.test(line.text) && (lines.has(line) || (line.size < 1.15 * body.size && !opensHeading(line))),
    );
    const printed =
      alone.find(agrees) ??
      candidates.find((candidate) => lines.has(candidate.line) && agrees(candidate)) ??
      alone.find(({ label, line }) => /^[ivx]{2,}$/.test(label) || Number(label) === line.page);
    if (!printed) continue;
    labels.set(printed.line.page, printed.label);
    // A running head that changes with the section is known by the page number beside it.
    for (const line of margins[index] ?? []) if (Math.abs(line.y - printed.line.y) < 3) lines.add(line);
  }

  for (const line of margins.flat())
    if (NOTICE.test(line.text) && !/^[b-z]/.test(line.text) && line.size <= 1.15 * body.size) lines.add(line);
  for (const line of watermarks(sheets, body)) lines.add(line);
  return { lines, labels: inSequence(labels, pages) };
}

/** An issue's number in a running head can agree with a stray digit nearby, but not with its neighbours' labels. */
export function inSequence(labels: Map<number, string>, pages: Pick<RawPage, "declaredLabel">[]): Map<number, string> {
  const isSound = ([page, label]: [number, string]): boolean =>
    !/^\d+$/.test(label) ||
    [String(page), pages[page - 1]?.declaredLabel].includes(label) ||
    NEIGHBOURS.some((step) => Number(labels.get(page + step)) === Number(label) + step);
  return new Map([...labels].filter(isSound));
}

function numbersIn({ text }: Line): string[] {
  const alone = PAGE_NUMBER.exec(text)?.[1];
  if (alone) return [alone];
  return [/^\d{1,5}\b/.exec(text)?.[0], /\b(\d{1,5})(?: ?(?:of|\/) ?\d+)?$/.exec(text)?.[1]].flatMap(
    (found) => found ?? [],
  );
}

/** The outermost rows of the page, as far in as the last clear space that parts them from the text. */
function marginLines(sheet: Sheet, body: BodyStyle): Line[] {
  const outer = (depthOf: (line: Line) => number, reach: number): Line[] => {
    const sorted = sheet.pieces.toSorted((a, b) => depthOf(a) - depthOf(b));
    const start = least(sorted, depthOf);
    const end = sorted.findLastIndex((line, at) => {
      const next = sorted[at + 1];
      const clear =
        !next || depthOf(next) - depthOf(line) > Math.min(1.2 * body.leading, 1.6) * Math.min(body.size, line.size);
      return clear && depthOf(line) < reach * sheet.height && depthOf(line) - start < 5 * body.size;
    });
    return sorted.slice(0, end + 1);
  };
  const foot = outer((line) => sheet.height - line.y, MARGIN_SHARE);
  // A page number may stand well above the edge when the type area was made for smaller paper.
  const bottom = greatest(sheet.pieces, (line) => line.y);
  const lowest = sheet.pieces.filter((line) => line.y > bottom - 3 && bottom > 0.7 * sheet.height);
  const isFolio = foot.length === 0 && lowest.length === 1 && lowest.every((line) => PAGE_NUMBER.test(line.text));
  const textEdge = greatest(sheet.pieces, (line) => (line.text.length > 8 ? line.right : 0));
  const inCorner = sheet.pieces.filter(
    (line) => line.left > textEdge + line.size && line.y < MARGIN_SHARE * sheet.height && PAGE_NUMBER.test(line.text),
  );
  return [...outer((line) => line.y, MARGIN_SHARE + 0.03), ...(isFolio ? lowest : foot), ...inCorner];
}

/** Short text in large type at the same place on most pages, and notices in the margin beside the text. */
function watermarks(sheets: Sheet[], body: BodyStyle): Line[] {
  const short = sheets.flatMap((sheet) => sheet.pieces.filter((line) => line.text.length < 60));
  const groups = Map.groupBy(short, (line) => `${line.text} ${Math.round(line.left / 4)} ${Math.round(line.y / 4)}`);
  return [...groups.values()].flatMap((group) =>
    group.filter((line) => {
      const large = line.size > 1.7 * body.size;
      if (NOTICE.test(line.text)) return group.length > 1 || (large && line.text.split(" ").length <= 3);
      return large
        ? group.length >= Math.max(2, 0.6 * sheets.length)
        : group.length >= Math.max(6, 0.8 * sheets.length);
    }),
  );
}
