/** Finds the line numbers of a manuscript. */
import { rightOf } from "./lines.ts";
import type { Run } from "./runs.ts";
import { commonest, quantile, sum } from "./tally.ts";

const LEAST_NUMBERS = 5;
const LEAST_HEIGHT = 200;
const TINY = 6.5;
/** Fewer numbered pages than this share are code listings or tables. */
const LEAST_SHARE_OF_PAGES = 0.3;

export function findLineNumbers(pages: Run[][]): Set<Run> {
  const stacks = pages.map((runs) => marginStacks(runs));
  const place = (stack: Run[]): number => quantile(stack.map(rightOf), 0.5) ?? 0;
  const sure = stacks.flat().filter(countsLines);
  // A page with few lines shows too little counting, but numbers them where the other pages do.
  const places =
    sure.length >= LEAST_SHARE_OF_PAGES * pages.length
      ? [...new Set(sure.map((stack) => Math.round(place(stack))))]
      : [];
  const inPlace = stacks.flat().filter((stack) => places.some((x) => Math.abs(x - place(stack)) < 6));
  return new Set([...sure, ...inPlace].flat());
}

/** Numbers one above another, top first, where no other text stands above or below them. */
function marginStacks(runs: Run[]): Run[][] {
  const numbers = runs.filter((run, index) => /^\d{1,4}$/.test(run.text) && !isMarkOn(run, runs[index + 1]));
  const texts = runs.filter((run) => run.text.length > 4);
  const stacks: Run[][] = [];
  const seen = new Set<Run>();
  for (const sample of numbers) {
    if (seen.has(sample)) continue;
    const stack = numbers.filter(
      (run) =>
        !seen.has(run) &&
        (run === sample || (run.size === sample.size && run.x < rightOf(sample) + 1 && rightOf(run) > sample.x - 1)),
    );
    for (const run of stack) seen.add(run);
    const middle = (sample.x + rightOf(sample)) / 2;
    // Numbers in a gutter may have a title or a wide figure above them.
    const inGutter =
      texts.some((run) => rightOf(run) < middle) && texts.some((run) => run.x > middle) && sample.size < TINY;
    const isLevel = (run: Run): boolean => stack.some((number) => Math.abs(number.y - run.y) < run.size);
    const crossing = texts.filter((run) => run.x < middle && rightOf(run) > middle && (!inGutter || isLevel(run)));
    if (crossing.length <= 0.15 * stack.length) stacks.push(stack.sort((a, b) => a.y - b.y));
  }
  return stacks;
}

/** The raised number of a reference or a footnote touches its text. */
function isMarkOn(number: Run, next: Run | undefined): boolean {
  return (
    next !== undefined &&
    Math.abs(next.y - number.y) < next.size &&
    Math.abs(next.x - rightOf(number)) < 0.3 * next.size
  );
}

function countsLines(stack: Run[]): boolean {
  if (stack.length < LEAST_NUMBERS) return false;
  const steps = stack.slice(1).map((run, at) => {
    const above = stack[at] ?? run;
    return { count: Number(run.text) - Number(above.text), drop: run.y - above.y };
  });
  const count = commonest(steps, (step) => step.count) ?? 0;
  const drop =
    quantile(
      steps.map((step) => step.drop),
      0.5,
    ) ?? 0;
  const counting = steps.filter((step) => step.count === count).length >= 0.8 * steps.length;
  const even = steps.filter((step) => Math.abs(step.drop - drop) < 0.1 * drop).length >= 0.6 * steps.length;
  // Headings and formulas spread every fifth number unevenly, but little else counts in fives down a page.
  return (
    counting && (count === 5 || (even && [1, 2, 10].includes(count))) && sum(steps, (step) => step.drop) >= LEAST_HEIGHT
  );
}
