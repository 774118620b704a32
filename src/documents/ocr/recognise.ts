/** Reads the pages that have no usable text. */
import type { PDFDocumentProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { sourceOf } from "../pdf/readability.ts";
import type { RawPage, Run } from "../pdf/runs.ts";
import { OcrEngine, type OcrLanguage } from "./engine.ts";
import { busiestBand, drawInGrey, type Greyscale, turnClockwise } from "./greyscale.ts";
import { legibility, runsOf } from "./words.ts";

/** How to read a page: its language, and the quarter turns clockwise that set it upright. */
interface Approach {
  language: OcrLanguage;
  turns: number;
}

/** A few lines are enough to tell the language, at a small part of a page's cost. */
const SAMPLE_SHARE = 0.08;
/** Shares of a page's letters that were read with confidence. */
const CLEAR = 0.6;
const LEGIBLE = 0.35;
const FEWEST_LETTERS = 20;
/** Among pages of text, a picture with fewer letters than this is a figure with labels. */
const FEWEST_LETTERS_AMONG_TEXT = 200;

export async function recognise(
  pdf: PDFDocumentProxy,
  rawPages: RawPage[],
  numbers: number[],
  onProgress: (done: number) => void,
): Promise<RawPage[]> {
  const engine = new OcrEngine();
  const fewest = numbers.length > rawPages.length / 2 ? FEWEST_LETTERS : FEWEST_LETTERS_AMONG_TEXT;
  const read = new Map<number, Run[]>();
  let approach: Approach | undefined;
  try {
    for (const [done, number] of numbers.entries()) {
      onProgress(done);
      const page = await pdf.getPage(number);
      // A page that cannot be drawn stays unreadable.
      const image = await drawInGrey(page).catch(() => undefined);
      page.cleanup();
      const reading = image && (await readPage(engine, image, approach));
      if (!reading || reading.share < LEGIBLE || reading.letters < fewest) continue;
      read.set(number, reading.runs);
      approach = reading.approach;
    }
  } finally {
    await engine.close();
  }
  onProgress(numbers.length);
  return rawPages.map((page) => withRuns(page, read.get(page.number)));
}

function withRuns(page: RawPage, runs: Run[] | undefined): RawPage {
  if (!runs) return page;
  // The layout stages forgive a scan its uneven sizes, but take a few words on one for a stamp.
  const scan: RawPage = { ...page, runs, art: "full-page picture", recognised: true };
  return sourceOf(scan) === "text" ? scan : { ...scan, art: "drawing" };
}

interface Reading {
  approach: Approach;
  runs: Run[];
  letters: number;
  share: number;
}

/** The approach that suited the last page is kept for as long as it reads clearly. */
async function readPage(engine: OcrEngine, image: Greyscale, last: Approach | undefined): Promise<Reading | undefined> {
  const read = async (approach: Approach): Promise<Reading> => {
    const upright = turned(image, approach.turns);
    const lines = await engine.read(upright, approach.language);
    return { approach, runs: turnedBack(runsOf(lines, upright), upright, approach.turns), ...legibility(lines) };
  };
  const first = last && (await read(last));
  if (first && first.share >= CLEAR) return first;
  const approach = await chooseApproach(engine, image);
  if (!approach || (approach.language === last?.language && approach.turns === last.turns)) return first;
  const second = await read(approach);
  return first && first.letters > second.letters ? first : second;
}

/** Nothing for a page without ink. */
async function chooseApproach(engine: OcrEngine, image: Greyscale): Promise<Approach | undefined> {
  let best: Approach & { letters: number } = { language: "eng", turns: 0, letters: FEWEST_LETTERS };
  for (const turns of [0, 1, 3, 2]) {
    const sample = busiestBand(turned(image, turns), SAMPLE_SHARE);
    if (!sample) return undefined;
    for (const language of ["eng", "chi_sim"] as const) {
      const { letters, share } = legibility(await engine.read(sample, language));
      if (share >= CLEAR && letters >= FEWEST_LETTERS / 2) return { language, turns };
      // The Chinese reader knows English too, so it has to do clearly better.
      if (share >= LEGIBLE && letters > 1.2 * best.letters) best = { language, turns, letters };
    }
    if (best.letters > FEWEST_LETTERS) break;
  }
  return best;
}

const turned = (image: Greyscale, turns: number): Greyscale =>
  turns === 0 ? image : turned(turnClockwise(image), turns - 1);

/** Back to the page as it is shown, where the text runs at an angle. */
function turnedBack(runs: Run[], upright: Greyscale, turns: number): Run[] {
  const [width, height] = [upright.width / upright.scale, upright.height / upright.scale];
  return runs.map((run) => {
    if (turns === 1) return { ...run, x: run.y, y: width - run.x, angle: 90 };
    if (turns === 2) return { ...run, x: width - run.x, y: height - run.y, angle: 180 };
    return turns === 3 ? { ...run, x: height - run.y, y: run.x, angle: -90 } : run;
  });
}
