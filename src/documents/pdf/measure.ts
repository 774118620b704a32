/** Measures the document's running text, against which later stages judge everything else. */
import { IDEOGRAPH } from "./characters.ts";
import type { Line } from "./lines.ts";
import type { Font } from "./runs.ts";
import type { Sheet } from "./sheets.ts";
import { commonest, quantile, sum } from "./tally.ts";

export interface BodyStyle {
  size: number;
  font: Font;
  /** From one baseline to the next, in ems. */
  leading: number;
  /** The width of a full line. */
  width: number;
  /** The share by which two sizes may differ and be the same type. A scan's text layer guesses each line's size. */
  sizeTolerance: number;
}

/** The body is measured on the opening pages, before small-type references and appendices can outweigh it. */
const OPENING_SHARE = 0.6;

export function measureBody(sheets: Sheet[], scanned: boolean): BodyStyle {
  const opening = sheets.slice(0, Math.max(3, Math.ceil(sheets.length * OPENING_SHARE)));
  const pieces = opening.flatMap((sheet) => sheet.pieces);
  const long = pieces.filter((piece) => piece.right - piece.left > 12 * piece.size);
  const prose = long.length >= 5 ? long : pieces;
  const weight = (line: Line): number => line.text.length * (IDEOGRAPH.test(line.text) ? 3 : 1);
  const size = commonest(prose, (line) => Math.round(line.size * 10) / 10, weight) || 10;
  const body = prose.filter((line) => Math.abs(line.size - size) < 0.06 * size);
  const pairs = prose.slice(1).flatMap((line, at) => {
    const above = prose[at] ?? line;
    const drop = (line.y - above.y) / size;
    const change = Math.abs(line.size - above.size) / size;
    const isBody = Math.abs(line.size - size) < 0.06 * size;
    return isBody && drop > 0.9 && drop < 3 ? [{ drop, resized: drop < 1.4 && change > 0.02 && change < 0.1 }] : [];
  });
  return {
    size,
    font: commonest(body, (line) => line.font, weight) ?? { name: "", bold: false, italic: false },
    leading:
      quantile(
        pairs.map((pair) => pair.drop),
        0.5,
      ) ?? 1.2,
    width:
      quantile(
        body.map((line) => line.right - line.left),
        0.7,
      ) ?? 400,
    sizeTolerance: scanned || sum(pairs, (pair) => Number(pair.resized)) > 0.08 * pairs.length ? 0.14 : 0.045,
  };
}

export function sameSize(a: number, b: number, body: BodyStyle): boolean {
  return Math.abs(a - b) <= body.sizeTolerance * Math.max(a, b);
}
