/** Rectangles on a page that has been turned so that its text is upright. */
import type { Line } from "./lines.ts";
import { greatest, least } from "./tally.ts";

export interface Span {
  left: number;
  right: number;
}

export interface Area extends Span {
  top: number;
  bottom: number;
}

export const overlap = (a: Span, b: Span): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const widthOf = (span: Span): number => span.right - span.left;
export const middleOf = (span: Span): number => (span.left + span.right) / 2;

export function spanOf(spans: Span[]): Span {
  return { left: least(spans, (span) => span.left), right: greatest(spans, (span) => span.right) };
}

export function union(areas: Area[]): Area {
  return { ...spanOf(areas), top: least(areas, (area) => area.top), bottom: greatest(areas, (area) => area.bottom) };
}

export function areaOf(lines: Line[]): Area {
  return {
    ...spanOf(lines),
    top: least(lines, (line) => line.y - 0.85 * line.size),
    bottom: greatest(lines, (line) => line.y + 0.25 * line.size),
  };
}

export function holds(area: Area, line: Line): boolean {
  return line.y > area.top && line.y <= area.bottom && middleOf(line) > area.left && middleOf(line) < area.right;
}
