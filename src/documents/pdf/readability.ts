import type { Page } from "../document.ts";
import type { RawPage } from "./runs.ts";

/** A scan often carries a download stamp or a page number as text, but no more than this. */
const STAMP_CHARACTERS = 200;
const ENOUGH_TO_JUDGE = 150;

export function sourceOf(page: RawPage): Page["source"] {
  // Plots draw their points with thousands of symbols.
  const text = page.runs
    .filter((run) => !/dingbat|wingding/i.test(run.font.name))
    .map((run) => (run.spaceBefore ? ` ${run.text}` : run.text))
    .join("");
  if (!/\S/.test(text)) return page.art || page.runs.length > 0 ? "unreadable" : "blank";
  if (page.art === "full-page picture" && text.length < STAMP_CHARACTERS) return "unreadable";
  return isGarbled(text) ? "unreadable" : "text";
}

/** Fonts without a character map give control codes, private characters, symbols, or letters that form no words. */
function isGarbled(text: string): boolean {
  const length = text.replaceAll(" ", "").length;
  const share = (pattern: RegExp): number => (text.length - text.replace(pattern, "").length) / length;
  if (share(/[\p{Cc}\p{Co}\ufffd]+/gu) > 0.3) return true;
  if (length < ENOUGH_TO_JUDGE) return false;
  if (share(/[\p{L}\p{M}\d.,_()|·–−-]+/gu) < 0.5 || share(/[¡-ÿ]+/g) > 0.5) return true;
  // Abbreviations in capitals lack vowels too, so only long words of small letters are judged.
  const words = text.match(/[a-z]{5,}/g) ?? [];
  return words.length > 30 && words.filter((word) => !/[aeiouy]/.test(word)).length > 0.25 * words.length;
}
