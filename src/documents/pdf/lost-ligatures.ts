/** TeX's bitmap fonts keep ff, fi and fl at codes that text extraction takes for white space and drops. */
import type { Run } from "./runs.ts";

const LOST: Record<string, string> = { "\v": "ff", "\f": "fi", "\r": "fl" };
/** In ems: a wider hole holds a space as well as the ligature. */
const LIGATURE_HOLE = 0.75;
const LIGATURE_WIDTH = 0.56;

const inked = (text: string): string => text.replace(/\s/g, "");

/** Puts them back, given every character that the page paints, in order. */
export function restoreLigatures(runs: Run[], painted: string): Run[] {
  const lost = new Map<number, string>();
  let count = 0;
  for (const character of painted) {
    const ligature = LOST[character];
    if (ligature) lost.set(count, ligature);
    else count += inked(character).length;
  }
  if (lost.size === 0 || count !== inked(runs.map((run) => run.text).join("")).length) return runs;

  let offset = 0;
  return runs.flatMap((run, index) => {
    const ligature = lost.get(offset);
    offset += inked(run.text).length;
    if (!ligature) return run;
    const before = runs[index - 1] ?? run;
    const end = before.x + before.width;
    const hole = (run.x - end) / run.size;
    if (hole > 0 && hole < LIGATURE_HOLE)
      return [{ ...run, text: ligature + run.text, x: end, width: run.width + run.x - end, spaceBefore: false }];
    const width = LIGATURE_WIDTH * run.size;
    // Words end in ff, and begin with fi and fl.
    if (ligature === "ff") return [{ ...before, text: ligature, x: end, width, spaceBefore: false }, run];
    return { ...run, text: ligature + run.text, x: run.x - width, width: run.width + width };
  });
}
