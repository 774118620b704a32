/** Tells from a sample of a file's pages how many will need OCR. */
import { pagesForOcr } from "../ocr/choose-pages.ts";
import type { PageReader } from "../pdf/extract.ts";

export interface PdfSurvey {
  pages: number;
  /** An estimate: a short run of scans can lie between two samples. */
  ocrPages: number;
}

const SAMPLES = 8;

/** Where neighbouring samples differ, the page at which scans begin or end is found by halving. */
export async function surveyPages({ pageCount, read }: PageReader): Promise<PdfSurvey> {
  const isScan = async (number: number): Promise<boolean> => pagesForOcr([await read(number, false)], true).length > 0;
  async function scansUpTo(to: number, from: number, fromIsScan: boolean, toIsScan: boolean): Promise<number> {
    if (fromIsScan === toIsScan || to - from === 1) return toIsScan ? to - from : 0;
    const middle = (from + to) >> 1;
    const middleIsScan = await isScan(middle);
    const before = await scansUpTo(middle, from, fromIsScan, middleIsScan);
    return before + (await scansUpTo(to, middle, middleIsScan, toIsScan));
  }

  const step = Math.ceil(pageCount / SAMPLES);
  let wasScan = await isScan(1);
  let ocrPages = Number(wasScan);
  for (let from = 1; from < pageCount; from += step) {
    const to = Math.min(from + step, pageCount);
    const toIsScan = await isScan(to);
    ocrPages += await scansUpTo(to, from, wasScan, toIsScan);
    wasScan = toIsScan;
  }
  return { pages: pageCount, ocrPages };
}
