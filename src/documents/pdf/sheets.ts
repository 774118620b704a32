/** Turns each page upright and takes off what is not part of its text: stamps, watermarks and line numbers. */
import type { Box } from "../document.ts";
import { findPieces, type Line, rightOf } from "./lines.ts";
import type { RawPage, Run } from "./runs.ts";
import { commonest, greatest, least, quantile, sum } from "./tally.ts";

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
const LEAST_LINE_NUMBERS = 5;

export function sheetOf(page: RawPage): Sheet {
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
  const numbers = lineNumbers(runs);
  const pieces = findPieces(
    runs.filter((run) => !numbers.has(run)),
    page.number,
  );
  return {
    number: page.number,
    width,
    height,
    angle,
    pieces,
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

/** Numbers that count up the margin at even steps, where no other text stands above or below them. */
function lineNumbers(runs: Run[]): Set<Run> {
  const found = new Set<Run>();
  const numbers = runs.filter((run) => /^\d{1,4}$/.test(run.text));
  for (const band of Map.groupBy(numbers, (run) => Math.round(rightOf(run) / 3)).values()) {
    const [sample] = band;
    if (!sample || band.length < 3 || found.has(sample)) continue;
    const stack = numbers.filter((run) => run.x < rightOf(sample) && rightOf(run) > sample.x).sort((a, b) => a.y - b.y);
    if (stack.length < LEAST_LINE_NUMBERS) continue;
    const steps = stack.slice(1).map((run, at) => {
      const above = stack[at] ?? run;
      return { count: Number(run.text) - Number(above.text), drop: run.y - above.y };
    });
    const count = commonest(steps, (step) => step.count) ?? 0;
    const drop =
      quantile(
        steps.map((step) => step.drop),
        0.5,
      ) ?? 0;
    const counting = steps.filter((step) => step.count === count).length >= 0.8 * steps.length;
    const even = steps.filter((step) => Math.abs(step.drop - drop) < 0.1 * drop).length >= 0.6 * steps.length;
    if (![1, 2, 5, 10].includes(count) || !counting || !even || sum(steps, (step) => step.drop) < 200) continue;
    const middle = (sample.x + rightOf(sample)) / 2;
    const crossing = runs.filter((run) => run.text.length > 4 && run.x < middle && rightOf(run) > middle);
    if (crossing.length <= 0.15 * stack.length) for (const run of stack) found.add(run);
  }
  return found;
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
