/** A picture of part of a page, with a quote marked on it. */
import { type Canvas, createCanvas } from "@napi-rs/canvas";
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Highlight } from "../parser.ts";
import { findQuote } from "./find-quote.ts";
import { fitToInk } from "./fit.ts";
import { type Letter, lettersOn } from "./letters.ts";
import { bottomOf, grown, linesOf, overlap, union } from "./rectangles.ts";
import { type Rectangle, render } from "./render.ts";

const MARGIN_POINTS = 5;
/** About three lines, above and below a quote. */
const CONTEXT_POINTS = 36;
/** A little more than a phone's screen is wide. */
const TARGET_WIDTH_PIXELS = 1400;
const SCALES = { least: 2.5, most: 4 };
const MOST_PIXELS = 4_000_000;
const LONGEST_SIDE_PIXELS = 4000;
const MARKER = "#ffe866";
const EDGE = "#ffc400";

/** A PNG, or nothing when the box lies off the page. */
export async function crop(page: PDFPageProxy, box: Rectangle, highlight?: Highlight): Promise<Uint8Array | undefined> {
  const { width, height } = page.getViewport({ scale: 1 });
  const paper = { x: 0, y: 0, width, height };
  const asked = overlap(box, paper);
  if (!asked) return undefined;
  if (!highlight) {
    const fitted = overlap(grown(await fitToInk(page, asked, paper), 0.5), paper) ?? asked;
    const scale = scaleFor(grown(fitted, MARGIN_POINTS));
    return onWhite(await render(page, fitted, scale), Math.floor(MARGIN_POINTS * scale)).encode("png");
  }
  const found = await locate(page, highlight, asked, paper);
  const lines = overlap(found?.region ?? grown(asked, MARGIN_POINTS), paper) ?? asked;
  // The text layer of an old scan may be narrower than the print under it.
  const { x, width: inkWidth } = grown(await fitToInk(page, lines, paper), MARGIN_POINTS);
  const region = overlap(union(lines, { ...lines, x, width: inkWidth }), paper) ?? lines;
  const scale = scaleFor(region);
  const canvas = await render(page, region, scale);
  mark(canvas, region, scale, found?.marks ?? asked);
  return canvas.encode("png");
}

/** The margin is added, since the page's own would show parts of the lines around. */
function onWhite(picture: Canvas, margin: number): Canvas {
  const canvas = createCanvas(picture.width + 2 * margin, picture.height + 2 * margin);
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(picture, margin, margin);
  return canvas;
}

function scaleFor({ width, height }: Rectangle): number {
  return Math.min(
    Math.max(SCALES.least, TARGET_WIDTH_PIXELS / width),
    SCALES.most,
    Math.sqrt(MOST_PIXELS / (width * height)),
    LONGEST_SIDE_PIXELS / Math.max(width, height),
  );
}

async function locate(
  page: PDFPageProxy,
  { quote, ocr, isRow }: Highlight,
  box: Rectangle,
  paper: Rectangle,
): Promise<{ marks: Rectangle[]; region: Rectangle } | undefined> {
  const all = ocr
    ? await lettersByOcr(page, overlap(grown(box, MARGIN_POINTS), paper) ?? box, quote)
    : await lettersOn(page);
  const letters = all.filter((letter) => overlap(grown(letter, 1), paper));
  const inBox = (part: Rectangle): boolean => overlap(part, box) !== undefined;
  const marks = findQuote(quote, letters, inBox).flatMap(linesOf);
  const [first] = marks.some(inBox) ? marks.filter(inBox) : marks;
  if (!first) return undefined;

  // The part in another column would stretch the picture over the whole page, so only what is near is shown.
  const isNear = (core: Rectangle, part: Rectangle): boolean =>
    inBox(part) || overlap(grown(core, 0, CONTEXT_POINTS), part) !== undefined;
  const core = marks.reduce((sum, part) => (isNear(sum, part) ? union(sum, part) : sum), first);
  const wide = isRow && inBox(first) ? union(core, { ...core, x: box.x, width: box.width }) : core;
  const near = linesOf(letters).filter((line) => overlap(line, grown(wide, 0, CONTEXT_POINTS)));
  const lines = near.reduce(union, wide);
  return { marks, region: withMargin(lines, linesOf(letters)) };
}

/** None if OCR fails, since the framed paragraph still serves. */
async function lettersByOcr(page: PDFPageProxy, region: Rectangle, quote: string): Promise<Letter[]> {
  const { scannedLetters } = await import("../ocr/letters.ts");
  return scannedLetters(page, region, quote).catch(() => []);
}

/** The margin stops short of the next line, so that no line is shown cut in half. */
function withMargin(shown: Rectangle, lines: Rectangle[]): Rectangle {
  const full = grown(shown, MARGIN_POINTS);
  let [top, bottom] = [full.y, bottomOf(full)];
  for (const line of lines.filter((line) => overlap(line, full))) {
    if (line.y < full.y) top = Math.max(top, Math.min(shown.y, bottomOf(line)));
    if (bottomOf(line) > bottomOf(full)) bottom = Math.min(bottom, Math.max(bottomOf(shown), line.y));
  }
  return { ...full, y: top, height: bottom - top };
}

/** Marks each line of the quote, or, where its words could not be placed, the edge of the box that holds it. */
function mark(canvas: Canvas, region: Rectangle, scale: number, target: Rectangle[] | Rectangle): void {
  const context = canvas.getContext("2d");
  context.setTransform(scale, 0, 0, scale, -region.x * scale, -region.y * scale);
  context.globalCompositeOperation = "multiply";
  context.beginPath();
  if (Array.isArray(target)) {
    for (const { x, y, width, height } of target.map((line) => grown(line, 1, 0))) context.rect(x, y, width, height);
    context.fillStyle = MARKER;
    context.fill();
  } else {
    const { x, y, width, height } = grown(target, MARGIN_POINTS / 2);
    context.strokeStyle = EDGE;
    context.lineWidth = MARGIN_POINTS / 2;
    context.strokeRect(x, y, width, height);
  }
}
