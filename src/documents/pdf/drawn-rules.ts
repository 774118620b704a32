/** Reads the straight lines that a page draws, which mark out its tables. */
import { OPS, Util } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Rule } from "./runs.ts";

const THICKEST = 2.5;
const SHORTEST = 6;
/** More lines than this are a plot's. */
const MOST_RULES = 4000;
const STROKES = new Set<number>([OPS.stroke, OPS.closeStroke, OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke]);
/** Some typesetters draw a rule as a stretched picture of one dot. */
const DOTS = new Set<number>([OPS.paintSolidColorImageMask, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject]);
/** The steps of a path, as pdf.js numbers them. */
const [MOVE, LINE] = [0, 1];
const STEP_LENGTHS = [3, 3, 7, 5, 1];

export function readRules(operators: number[], operands: unknown[][], pageTransform: number[]): Rule[] {
  const rules: Rule[] = [];
  const saved: number[][] = [];
  let transform = pageTransform;
  function add(fromX = 0, fromY = 0, toX = 0, toY = 0): void {
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = transform;
    const [x1, y1] = [a * fromX + c * fromY + e, b * fromX + d * fromY + f];
    const [x2, y2] = [a * toX + c * toY + e, b * toX + d * toY + f];
    const sides = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
    if (Math.min(...sides) < THICKEST && Math.max(...sides) > SHORTEST) rules.push({ x1, y1, x2, y2 });
  }
  for (const [index, operator] of operators.entries()) {
    const values = operands[index] ?? [];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(transform);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) transform = saved.pop() ?? transform;
    else if (operator === OPS.transform) transform = Util.transform(transform, values);
    else if (operator === OPS.paintFormXObjectBegin && values[0]) transform = Util.transform(transform, values[0]);
    else if (DOTS.has(operator)) add(0, 0, 1, 1);
    else if (operator === OPS.constructPath && values[0] !== OPS.endPath) {
      const [paint, paths, bounds] = values;
      const path: unknown = Array.isArray(paths) ? paths[0] : undefined;
      if (STROKES.has(Number(paint)) && path instanceof Float32Array) eachSegment(path, add);
      else if (bounds instanceof Float32Array) add(...bounds);
    }
    if (rules.length > MOST_RULES) return [];
  }
  return rules;
}

function eachSegment(path: Float32Array, add: (...ends: (number | undefined)[]) => void): void {
  let [start, pen] = [0, 0];
  for (let at = 0; at < path.length; ) {
    const step = path[at] ?? MOVE;
    const length = STEP_LENGTHS[step] ?? 1;
    const end = length === 1 ? start : at + length - 2;
    if (step === MOVE) start = end;
    else if (step === LINE || length === 1) add(path[pen], path[pen + 1], path[end], path[end + 1]);
    pen = end;
    at += length;
  }
}
