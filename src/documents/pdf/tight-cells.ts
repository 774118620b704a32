/** Parts cells that stand hardly more than a space apart, which pdf.js hands over as one run. */
import type { Area, Span } from "./areas.ts";
import { type Line, lineOf, rightOf } from "./lines.ts";
import type { Run } from "./runs.ts";
import { columnsUnder } from "./table-cells.ts";
import { sum } from "./tally.ts";

const DECIMAL = /^[−–-]?\d*\.\d+%?$/;

const emsOf = (text: string): number => sum([...text], (character) => (/[ .,:/()ijlt-]/.test(character) ? 0.3 : 0.52));

/** Where a word stands within its run is an estimate. */
function wordsOf(cell: Line): Line[] {
  const words: Run[][] = [];
  let right = -Infinity;
  for (const run of cell.runs) {
    const scale = run.width / emsOf(run.text);
    for (const { 0: text, index } of run.text.matchAll(/\S+/g)) {
      const x = run.x + scale * emsOf(run.text.slice(0, index));
      if (index > 0 || x - right > 0.2 * cell.size) words.push([]);
      words.at(-1)?.push({ ...run, text, x, width: scale * emsOf(text), spaceBefore: index > 0 || run.spaceBefore });
    }
    right = Math.max(right, rightOf(run));
  }
  return words.flatMap((runs) => lineOf(runs, cell.page) ?? []);
}

/** A cell ends at an upright rule, and between two decimal numbers. */
export function partTightCells(cells: Line[], uprights: Area[]): Line[] {
  return cells.flatMap((cell) => {
    const words = wordsOf(cell);
    const offset = (at: number, x: number): number =>
      Math.max((words[at - 1]?.right ?? -Infinity) - x, x - (words[at]?.left ?? 0), at ? 0 : Infinity);
    const middle = cell.y - 0.3 * cell.size;
    const ruled = uprights
      .filter(({ left, top, bottom }) => top < middle && bottom > middle && left > cell.left && left < cell.right)
      .flatMap(({ left }) =>
        [...words.keys()]
          .filter((at) => offset(at, left) < 0.6 * cell.size)
          .sort((a, b) => offset(a, left) - offset(b, left))
          .slice(0, 1),
      );
    const isDecimal = (at: number): boolean => DECIMAL.test(words[at]?.text ?? "");
    const cuts = [...words.keys()].filter((at) => ruled.includes(at) || (isDecimal(at - 1) && isDecimal(at)));
    if (cuts.length === 0) return cell;
    return [0, ...cuts].flatMap((start, at) => {
      const runs = words.slice(start, cuts[at]).flatMap((word) => word.runs);
      return lineOf(runs, cell.page) ?? [];
    });
  });
}

/** A lowest heading that has exactly one word over each of its columns is one heading for each. */
export function partTightHeadings(cells: Line[], columns: Span[]): Line[] {
  return cells.flatMap((cell) => {
    const [words, under] = [wordsOf(cell), columnsUnder(cell, columns)];
    const oneEach = words.map((word) => columnsUnder(word, columns)).join(" ") === under.join(" ");
    return oneEach ? words : cell;
  });
}
