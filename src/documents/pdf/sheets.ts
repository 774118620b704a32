/** Turns each page upright and takes off what is not part of its text: stamps, watermarks and line numbers. */
import type { Box } from "../document.ts";
import { findLineNumbers } from "./line-numbers.ts";
import { findPieces, type Line } from "./lines.ts";
import type { RawPage, Run } from "./runs.ts";
import { commonest, greatest, least } from "./tally.ts";

export interface Sheet {
  number: number;
  width: number;
  height: number;
  /** How far the page's text is turned anticlockwise, as on a sideways table. */
  angle: number;
  pieces: Line[];
  /** Text that runs in another direction: stamps, watermarks and the labels of axes. */
  turned: string[];
}

const STRAIGHT_DEGREES = 4;

export function findSheets(pages: RawPage[]): Sheet[] {
  const upright = pages.map(turnUpright);
  const lineNumbers = findLineNumbers(upright.map((page) => page.runs));
  return upright.map(({ runs, ...sheet }) => ({
    ...sheet,
    pieces: findPieces(
      runs.filter((run) => !lineNumbers.has(run)),
      sheet.number,
    ),
  }));
}

function turnUpright(page: RawPage): Omit<Sheet, "pieces"> & { runs: Run[] } {
  const angle =
    commonest(
      page.runs,
      (run) => (Math.round(run.angle / 90) * 90 + 360) % 360,
      (run) => run.text.length,
    ) ?? 0;
  const isUpright = (run: Run): boolean => Math.abs(((run.angle - angle + 900) % 360) - 180) <= STRAIGHT_DEGREES;
  const [width, height] = angle % 180 ? [page.height, page.width] : [page.width, page.height];
  const shown = page.runs.filter(
    (run) => run.x + run.width >= 0 && run.x <= page.width && run.y >= 0 && run.y <= page.height + run.size,
  );
  const runs = shown.filter(isUpright).map((run) => {
    if (angle === 0) return run;
    const [x, y] = turn(run.x, run.y, angle, page);
    return { ...run, x, y };
  });

  return {
    number: page.number,
    width,
    height,
    angle,
    runs,
    turned: turnedTexts(
      shown.filter((run) => !isUpright(run)),
      page,
    ),
  };
}

function turn(
  x: number,
  y: number,
  angle: number,
  { width, height }: Pick<Sheet, "width" | "height">,
): [number, number] {
  if (angle === 90) return [height - y, x];
  if (angle === 270) return [y, width - x];
  return angle === 180 ? [width - x, height - y] : [x, y];
}

function turnedTexts(runs: Run[], page: RawPage): string[] {
  const levelled = runs.map((run) => {
    const [sin, cos] = [Math.sin((run.angle * Math.PI) / 180), Math.cos((run.angle * Math.PI) / 180)];
    return { ...run, x: run.x * cos - run.y * sin, y: run.x * sin + run.y * cos };
  });
  return findPieces(levelled, page.number).map((piece) => piece.text);
}

/** The rectangle round some lines, on the page as it is shown. */
export function boxOf(lines: Line[], sheet: Sheet): Box {
  const back = (360 - sheet.angle) % 360;
  const [x1, y1] = turn(
    least(lines, (line) => line.left),
    least(lines, (line) => line.y - 0.85 * line.size),
    back,
    sheet,
  );
  const [x2, y2] = turn(
    greatest(lines, (line) => line.right),
    greatest(lines, (line) => line.y + 0.25 * line.size),
    back,
    sheet,
  );
  const round = (value: number): number => Math.round(value * 10) / 10;
  return {
    page: sheet.number,
    x: round(Math.min(x1, x2)),
    y: round(Math.min(y1, y2)),
    width: round(Math.abs(x2 - x1)),
    height: round(Math.abs(y2 - y1)),
  };
}
