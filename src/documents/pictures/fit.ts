/** Fits a box to the ink around it. Boxes come from the text alone, so they cut drawings and take in neighbours. */
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { bottomOf, grown, overlap, rightOf } from "./rectangles.ts";
import { type Rectangle, render } from "./render.ts";

/** From and to, in points. */
type Stretch = [number, number];

interface Rule {
  /** Ink with a smaller gap than this is one piece. */
  gap: number;
  /** How far a piece that the edge cuts is followed. */
  reach: number;
  /** A piece that lies wholly this near belongs too, as a sum's limits do. */
  near: number;
}

const DOWN: Rule = { gap: 0.5, reach: 24, near: 5 };
/** The gap is wider than a space and narrower than a gutter. */
const ACROSS: Rule = { gap: 7, reach: 110, near: 5 };
const PROBE_SCALE = 2;
const MOST_PROBE_PIXELS = 2_000_000;
const LONGEST_PROBE_PIXELS = 4000;
const INK = 230;

export async function fitToInk(page: PDFPageProxy, box: Rectangle, paper: Rectangle): Promise<Rectangle> {
  const area = overlap(grown(box, ACROSS.reach + 2 * ACROSS.gap, DOWN.reach + 2), paper) ?? box;
  const scale = Math.min(
    PROBE_SCALE,
    Math.sqrt(MOST_PROBE_PIXELS / (area.width * area.height)),
    LONGEST_PROBE_PIXELS / Math.max(area.width, area.height),
  );
  const canvas = await render(page, area, scale);
  const colours = canvas.data();
  const { width, height } = canvas;

  /** The pieces of ink along one direction, within a stretch of the other. */
  function pieces(isDown: boolean, [from, to]: Stretch, gap: number): Stretch[] {
    const [origin, otherOrigin] = isDown ? [area.y, area.x] : [area.x, area.y];
    const [length, breadth, step, otherStep] = isDown ? [height, width, width, 1] : [width, height, 1, width];
    const first = Math.max(0, Math.round((from - otherOrigin) * scale));
    const last = Math.min(breadth, Math.round((to - otherOrigin) * scale));
    const found: Stretch[] = [];
    for (let line = 0; line < length; line++) {
      let at = first;
      while (at < last && !isInk(colours, line * step + at * otherStep)) at++;
      if (at >= last) continue;
      const [start, end, previous] = [origin + line / scale, origin + (line + 1) / scale, found.at(-1)];
      if (previous && start - previous[1] < gap) previous[1] = end;
      else found.push([start, end]);
    }
    return found;
  }

  const across: Stretch = [box.x, rightOf(box)];
  const down: Stretch = [box.y, bottomOf(box)];
  const rows = fitted(down, pieces(true, across, DOWN.gap), DOWN);
  const [left, right] = fitted(across, pieces(false, rows, ACROSS.gap), ACROSS);
  return { x: left, y: rows[0], width: right - left, height: rows[1] - rows[0] };
}

const isInk = (colours: Uint8Array, pixel: number): boolean =>
  Math.min(colours[4 * pixel] ?? 255, colours[4 * pixel + 1] ?? 255, colours[4 * pixel + 2] ?? 255) < INK;

/** A piece belongs if most of it is inside. One that runs on beyond reach, such as a scan's grey, is cut as asked. */
function fitted([from, to]: Stretch, pieces: Stretch[], { reach, near }: Rule): Stretch {
  const own = pieces.filter(([start, end]) => {
    const inside = Math.min(end, to) - Math.max(start, from);
    return inside > Math.min(reach, Math.min(end - start, to - from) / 2) || (start >= from - near && end <= to + near);
  });
  const [start, end] = [own[0]?.[0], own.at(-1)?.[1]];
  if (start === undefined || end === undefined) return [from, to];
  return [start < from - reach ? from : start, end > to + reach ? to : end];
}
