/** A page as grey pixels, which is what Tesseract reads. */
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { type Rectangle, render } from "../pictures/render.ts";

export interface Greyscale {
  pixels: Uint8Array;
  width: number;
  height: number;
  /** Pixels a point. */
  scale: number;
}

const DOTS_PER_INCH = 300;
const MOST_PIXELS = 9_000_000;
const LONGEST_SIDE_PIXELS = 8000;
const INK = 150;

export async function drawInGrey(page: PDFPageProxy, region?: Rectangle): Promise<Greyscale> {
  const whole = page.getViewport({ scale: 1 });
  const paper = region ?? { x: 0, y: 0, width: whole.width, height: whole.height };
  const scale = Math.min(
    DOTS_PER_INCH / 72,
    Math.sqrt(MOST_PIXELS / (paper.width * paper.height)),
    LONGEST_SIDE_PIXELS / Math.max(paper.width, paper.height),
  );
  const canvas = await render(page, paper, scale);
  const { width, height } = canvas;
  const colours = canvas.data();
  const pixels = new Uint8Array(width * height);
  // Green is nearest to brightness, and stands second whatever the platform's order of colours.
  for (let at = 0; at < pixels.length; at++) pixels[at] = colours[4 * at + 1] ?? 255;
  canvas.width = 1;
  return { pixels, width, height, scale };
}

export function turnClockwise({ pixels, width, height, scale }: Greyscale): Greyscale {
  const turned = new Uint8Array(pixels.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) turned[x * height + height - 1 - y] = pixels[y * width + x] ?? 255;
  }
  return { pixels: turned, width: height, height: width, scale };
}

/** The band of the page, `share` of its height, that changes most often between ink and paper, as text does. */
export function busiestBand(image: Greyscale, share: number): Greyscale | undefined {
  const height = Math.ceil(image.height * share);
  let best = { top: 0, edges: 0 };
  for (let top = 0; top + height <= image.height; top += Math.ceil(height / 2)) {
    const { edges } = measureInk(image, { x0: 0, y0: top, x1: image.width, y1: top + height });
    if (edges > best.edges) best = { top, edges };
  }
  if (best.edges === 0) return undefined;
  return { ...image, height, pixels: image.pixels.subarray(best.top * image.width, (best.top + height) * image.width) };
}

/** The dark pixels in a box, and the strokes that they form across its rows. */
export function measureInk(
  { pixels, width }: Greyscale,
  box: { x0: number; y0: number; x1: number; y1: number },
): { ink: number; edges: number } {
  let [ink, edges] = [0, 0];
  for (let y = box.y0; y < box.y1; y++) {
    let wasDark = false;
    for (let at = y * width + box.x0; at < y * width + box.x1; at++) {
      const dark = (pixels[at] ?? 255) < INK;
      if (dark) ink++;
      if (dark && !wasDark) edges++;
      wasDark = dark;
    }
  }
  return { ink, edges };
}

/** The simplest format that Tesseract opens, which costs nothing to encode. */
export function asPgm({ pixels, width, height }: Greyscale): Buffer {
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels]);
}
