/** Turns each page upright and takes off what is not part of its text: stamps, watermarks and line numbers. */
import type { Box } from "../document.ts";
import type { Area } from "./areas.ts";
import { findLineNumbers } from "./line-numbers.ts";
import { findPieces, type Line } from "./lines.ts";
import type { RawPage, Run } from "./runs.ts";
import { commonest } from "./tally.ts";

export interface Sheet {
  number: number;
  width: number;
  height: number;
  /** How far the page's text is turned anticlockwise, as on a sideways table. */
  angle: number;
  pieces: Line[];
  /** Level lines, drawn or typed as a row of dots. */
  rules: Area[];
  uprights: Area[];
  /** Whether its text was read from a picture. */
  scanned: boolean;
  /** Text that runs in another direction: stamps, watermarks and the labels of axes. */
  turned: string[];
}

const STRAIGHT_DEGREES = 4;
const TYPED_RULE = /^[._—–-][._—– -]{40,}$/;

export function findSheets(pages: RawPage[]): Sheet[] {
  const upright = pages.map(turnUpright);
  const lineNumbers = findLineNumbers(upright.map((page) => page.runs));
  return upright.map(({ runs, ...sheet }) => {
    const pieces = findPieces(
      runs.filter((run) => !lineNumbers.has(run)),
      sheet.number,
    );
    const isRule = (piece: Line): boolean => TYPED_RULE.test(piece.text);
    const typed = pieces.filter(isRule).map(({ left, right, y }) => ({ left, right, top: y, bottom: y }));
    return { ...sheet, rules: [...sheet.rules, ...typed], pieces: pieces.filter((piece) => !isRule(piece)) };
  });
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
    ...turnRules(page, angle),
    scanned: page.art === "full-page picture",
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

/** The rules of the upright page. Word processors draw one cell's at a time, so level ones that touch are joined. */
function turnRules(page: RawPage, angle: number): Pick<Sheet, "rules" | "uprights"> {
  const uprights: Area[] = [];
  const level = (page.rules ?? []).flatMap((rule) => {
    const [[x1, y1], [x2, y2]] = [turn(rule.x1, rule.y1, angle, page), turn(rule.x2, rule.y2, angle, page)];
    const y = Math.round(y1 + y2) / 2;
    const isLevel = Math.abs(x2 - x1) > Math.abs(y2 - y1);
    if (!isLevel) uprights.push({ left: x1, right: x1, top: Math.min(y1, y2), bottom: Math.max(y1, y2) });
    return isLevel ? [{ left: Math.min(x1, x2), right: Math.max(x1, x2), top: y, bottom: y }] : [];
  });
  const rules: Area[] = [];
  for (const rule of level.sort((a, b) => a.left - b.left)) {
    const before = rules.findLast((other) => Math.abs(other.top - rule.top) <= 1 && rule.left < other.right + 2);
    if (before) before.right = Math.max(before.right, rule.right);
    else rules.push(rule);
  }
  return { rules, uprights };
}

/** An area of the upright page, on the page as it is shown. */
export function shownBox({ left, right, top, bottom }: Area, sheet: Sheet): Box {
  const back = (360 - sheet.angle) % 360;
  const [x1, y1] = turn(Math.max(left, 0), Math.max(top, 0), back, sheet);
  const [x2, y2] = turn(Math.min(right, sheet.width), Math.min(bottom, sheet.height), back, sheet);
  const round = (value: number): number => Math.round(value * 10) / 10;
  return {
    page: sheet.number,
    x: round(Math.min(x1, x2)),
    y: round(Math.min(y1, y2)),
    width: round(Math.abs(x2 - x1)),
    height: round(Math.abs(y2 - y1)),
  };
}
