import { sourceOf } from "../pdf/readability.ts";
import type { RawPage } from "../pdf/runs.ts";

const CAPTION = /^(fig(ure)?\.?|plate|图) ?S?\d/i;

/** The pages that OCR might read. In a paper that has text, a picture with a caption is a figure, not a scan. */
export function pagesForOcr(pages: RawPage[], hasText = pages.some((page) => sourceOf(page) === "text")): number[] {
  const isFigure = ({ runs, art }: RawPage): boolean =>
    art !== undefined && runs.some((run, at) => CAPTION.test(`${run.text} ${runs[at + 1]?.text ?? ""}`));
  return pages
    .filter((page) => sourceOf(page) === "unreadable" && !(hasText && isFigure(page)))
    .map((page) => page.number);
}
