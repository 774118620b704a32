import { flag, wholeNumber } from "./fields.ts";

export const documentSettings = {
  CARREL_OCR: flag("Whether scans and pages with a broken text layer are read by OCR.").default(true),
  CARREL_OCR_MS_PER_PAGE: wholeNumber("Time for OCR of one page.").default(60_000),
};
