/** Turns what Tesseract read into the runs that the layout stages take, without the noise. */
import type Tesseract from "tesseract.js";
import type { Font, Run } from "../pdf/runs.ts";
import { type Greyscale, measureInk } from "./greyscale.ts";

/** Tesseract's confidences, out of 100. */
const SURE = 70;
const LEAST_FOR_LINE = 45;
const LEAST_FOR_MARK = 30;
/** Tesseract measures a line from its ascenders to its descenders, which span this much of an em. */
const ROW_EMS = 0.92;
/** Sizes are guessed line by line, so those this close to the page's usual size are taken to be it. */
const SAME_SIZE = 0.13;
const BOLD_STROKE = 1.25;
/** The share of a line that has ink below its baseline, which descenders alone never reach. */
const UNDERLINED = 0.55;
const IDEOGRAPHS = /[\u3400-\u9fff]/g;

const REGULAR: Font = { name: "OCR", bold: false, italic: false };
const BOLD: Font = { name: "OCR-Bold", bold: true, italic: false };

/** How much a word tells that there is text: specks are read as single letters, and ideographs take thrice the room. */
function substance({ text }: Tesseract.Word): number {
  const ideographs = text.match(IDEOGRAPHS)?.length ?? 0;
  const letters = text.match(/[\p{L}\d]/gu)?.length ?? 0;
  return ideographs > 0 || letters > 1 ? letters + 2 * ideographs : 0;
}

const total = (words: Tesseract.Word[], value: (word: Tesseract.Word) => number): number =>
  words.reduce((sum, word) => sum + value(word), 0);

/** The letters that were read with confidence, and their share of all. */
export function legibility(lines: Tesseract.Line[]): { letters: number; share: number } {
  const words = lines.flatMap((line) => line.words);
  const letters = total(words, (word) => (word.confidence >= SURE ? substance(word) : 0));
  return { letters, share: letters / (total(words, (word) => Math.max(substance(word), word.text.length)) || 1) };
}

function isText({ words }: Tesseract.Line): boolean {
  const length = total(words, (word) => word.text.length);
  const confidence = total(words, (word) => word.confidence * word.text.length) / length;
  return confidence >= (total(words, substance) >= 4 ? LEAST_FOR_LINE : SURE) && /[\p{L}\d]/u.test(textOf(words));
}

const textOf = (words: Tesseract.Word[]): string => words.map((word) => word.text).join("");
const isSpeck = (word: Tesseract.Word): boolean => word.confidence < LEAST_FOR_MARK && !/[\p{L}\d]/u.test(word.text);

/** The middle value among lines, each counted by its length. */
function usual(lines: Tesseract.Line[], value: (line: Tesseract.Line) => number): number {
  const values = lines.flatMap((line) => Array<number>(line.text.length).fill(value(line))).filter(Number.isFinite);
  return values.sort((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** Positions are in points on the image, straightened about its centre if the sheet lay askew in the scanner. */
export function runsOf(read: Tesseract.Line[], image: Greyscale): Run[] {
  const lines = read.filter(isText);
  const slope = usual(lines, ({ baseline }) => (baseline.y1 - baseline.y0) / (baseline.x1 - baseline.x0));
  const stroke = (line: Tesseract.Line): number => {
    const { ink, edges } = measureInk(image, line.bbox);
    return ink / edges;
  };
  const usualStroke = usual(lines, stroke);
  const usualHeight = usual(lines, (line) => line.rowAttributes.rowHeight);
  const widthOf = (line: Tesseract.Line): number => line.bbox.x1 - line.bbox.x0;
  const fullWidth = 0.9 * usual(lines, widthOf);
  // A full line that looks heavy was only inked unevenly. A typewriter underlines what a printer sets in bold.
  const isBold = (line: Tesseract.Line): boolean =>
    (widthOf(line) < fullWidth || line.rowAttributes.rowHeight > (1 + SAME_SIZE) * usualHeight) &&
    (stroke(line) > BOLD_STROKE * usualStroke || inkBelow(line, image, usualHeight) > UNDERLINED);

  return lines.flatMap((line) => {
    const { x0, y0, x1, y1 } = line.baseline;
    const y = (y0 + y1) / 2 - slope * ((x0 + x1) / 2 - image.width / 2);
    const { rowHeight } = line.rowAttributes;
    const height = rowHeight > 0 && Math.abs(rowHeight / usualHeight - 1) > SAME_SIZE ? rowHeight : usualHeight;
    const style = {
      y: y / image.scale,
      size: Math.round((2 * height) / ROW_EMS / image.scale) / 2 || 1,
      font: isBold(line) ? BOLD : REGULAR,
      angle: 0,
      spaceBefore: true,
    };
    return phrasesOf(line, height).map(({ text, left, right }) => ({
      ...style,
      text,
      x: (left + slope * (y - image.height / 2)) / image.scale,
      width: (right - left) / image.scale,
    }));
  });
}

function inkBelow({ baseline, bbox }: Tesseract.Line, image: Greyscale, height: number): number {
  const slope = (baseline.y1 - baseline.y0) / (baseline.x1 - baseline.x0 || 1);
  let inked = 0;
  for (let x = bbox.x0; x < bbox.x1; x++) {
    const y = baseline.y0 + slope * (x - baseline.x0);
    const column = { x0: x, x1: x + 1, y0: Math.round(y + 0.12 * height), y1: Math.round(y + 0.4 * height) };
    if (measureInk(image, column).ink > 0) inked++;
  }
  return inked / (bbox.x1 - bbox.x0);
}

/** Words stay together unless a gap could part a table's cells: a typewriter's spaces would otherwise cut up lines. */
function phrasesOf(line: Tesseract.Line, height: number): { text: string; left: number; right: number }[] {
  const phrases: { text: string; left: number; right: number }[] = [];
  for (const { text, bbox } of line.words.filter((word) => word.text && !isSpeck(word))) {
    const phrase = phrases.at(-1);
    if (phrase && bbox.x0 - phrase.right < 2 * height) {
      phrase.text += ` ${text}`;
      phrase.right = Math.max(phrase.right, bbox.x1);
    } else phrases.push({ text, left: bbox.x0, right: bbox.x1 });
  }
  return phrases;
}
