/** Finds the reference list and cuts it into entries: by their numbers, else their indents, else their spacing. */
import type { Block } from "./blocks.ts";
import { endsSentence } from "./characters.ts";
import type { Line } from "./lines.ts";
import { type BodyStyle, sameSize } from "./measure.ts";
import { readNumber } from "./numbering.ts";
import { commonest, least, quantile } from "./tally.ts";
import { namesReferences } from "./vocabulary.ts";

const ENTRY_NUMBER =
  /^(?:[[［(] ?(\d{1,4}) ?[\]］)]|\^\{(\d{1,4})\.?\}|(\d{1,3})(?:[.．](?!\d)| (?=\p{L})|(?=\p{Lu})))/u;
const ENTRY_KEY = /^\[(?:[^\]]{2,60}(\]|$)|\w\])/;
const YEAR = /(?<!\d)(1[89]|20)\d\d(?!\d)/;

function numberOf(line: Line): number | undefined {
  const match = ENTRY_NUMBER.exec(line.text);
  return match ? Number(match[1] ?? match[2] ?? match[3]) : undefined;
}

export function markReferences(blocks: Block[], body: BodyStyle): Line[][] {
  const headed = blocks.flatMap((block, index) => {
    if (block.role !== "heading" || !namesReferences(readNumber(block.text)?.title ?? block.text)) return [];
    const entries = claimList(blocks, index + 1, body);
    if (entries.length > 0) block.role = "reference";
    return entries;
  });
  if (headed.length > 0) return headed;
  const start = numberedListStart(blocks) ?? datedListStart(blocks, body);
  return start === undefined ? [] : claimList(blocks, start, body);
}

function claimList(blocks: Block[], start: number, body: BodyStyle): Line[][] {
  const end = blocks.findIndex((block, index) => index >= start && (block.role === "heading" || isLabel(block)));
  const following = blocks.slice(start, end < 0 ? undefined : end).filter((block) => block.role === "body");
  const size =
    commonest(
      following.slice(0, 6),
      (block) => block.size,
      (block) => block.text.length,
    ) ?? body.size;
  const list = untilDatesEnd(
    following.filter(
      (block) => sameSize(block.size, size, body) || numberOf(block.first) || ENTRY_KEY.test(block.text),
    ),
  );
  const entries = splitEntries(list);
  // A section may be about references without listing any.
  const cited = entries.filter((entry) => entry.some((line) => YEAR.test(line.text) || numberOf(line) !== undefined));
  if (cited.length < 0.4 * entries.length) return [];
  const used = new Set(entries.flat());
  for (const block of list) if (used.has(block.first) || used.has(block.last)) block.role = "reference";
  return entries;
}

/** Such as "Affiliation:" or "Correspondence:", which opens what follows the list. */
function isLabel(block: Block): boolean {
  return block.font.bold && /^\p{L}[\p{L} ]{5,30}:$/u.test(block.text);
}

/** Physics journals print no heading: the list is the last run of dated entries that counts from 1. */
function numberedListStart(blocks: Block[]): number | undefined {
  const start = blocks.findLastIndex((block, index) => {
    if (block.role !== "body" || numberOf(block.first) !== 1 || index < blocks.length / 3) return false;
    const lines = blocks
      .slice(index, index + 12)
      .flatMap((next) => next.lines)
      .slice(0, 25);
    return (
      [2, 3].every((number) => lines.some((line) => numberOf(line) === number)) &&
      lines.filter((line) => YEAR.test(line.text)).length >= 3
    );
  });
  return start < 0 ? undefined : start;
}

/** Without heading or numbers, the list is the small type that closes the paper, thick with years. */
function datedListStart(blocks: Block[], body: BodyStyle): number | undefined {
  const isText = (block: Block): boolean =>
    block.role === "heading" || (block.role === "body" && block.size > 0.95 * body.size);
  const start = blocks.findLastIndex(isText) + 1;
  const lines = blocks.slice(start).flatMap((block) => (block.role === "body" ? block.lines : []));
  return lines.filter((line) => YEAR.test(line.text)).length >= Math.max(5, lines.length / 4) ? start : undefined;
}

const MOST_UNDATED_LINES = 20;

/** What follows a list without a heading of its own gives itself away by having no years in it. */
function untilDatesEnd(blocks: Block[]): Block[] {
  let undated = 0;
  let end = 0;
  for (const [index, block] of blocks.entries()) {
    const dated = YEAR.test(block.text) || /^\[/.test(block.text);
    undated = dated ? 0 : undated + block.lines.length;
    if (dated) end = index + 1;
    const onLaterPage = end > 0 && !dated && block.page > (blocks[end - 1]?.page ?? 0) + 1;
    if (undated > MOST_UNDATED_LINES || onLaterPage) return blocks.slice(0, end);
  }
  return blocks;
}

function splitEntries(blocks: Block[]): Line[][] {
  const lines = blocks.flatMap((block) => block.lines);
  const numbered = numberedStarts(lines);
  const keyed = lines.filter((line) => ENTRY_KEY.test(line.text));
  const isLabelled = (starts: Line[]): boolean =>
    starts.length > lines.length / 14 && lines.slice(0, 4).some((line) => line === starts[0]);
  const labelled = [numbered, keyed].find(isLabelled);
  const starts = new Set(labelled ?? hangingStarts(blocks) ?? spacedStarts(blocks));
  const entries: Line[][] = [];
  const last = lines.findLast((line) => starts.has(line));
  for (const line of lines) {
    const entry = entries.at(-1);
    const above = entry?.at(-1);
    if (entry?.[0] === last && above && Math.abs(line.y - above.y) > 2.6 * line.size && endsSentence(above.text)) break;
    if (entry && !starts.has(line)) entry.push(line);
    else entries.push([line]);
  }
  return entries;
}

function numberedStarts(lines: Line[]): Line[] {
  const numbered = lines.filter((line) => numberOf(line) !== undefined);
  const form = (line: Line): string =>
    (ENTRY_NUMBER.exec(line.text)?.[0] ?? "").replace(/[\d ]/g, "").replace(/^[.．]$/, "");
  const usual = commonest(numbered, form);
  let count = 0;
  return numbered.filter((line) => {
    const step = (numberOf(line) ?? 0) - count;
    if (form(line) !== usual || (!usual?.startsWith("[") && (step < 1 || step > 3))) return false;
    count += step;
    return true;
  });
}

/** Entries whose first line stands out to the left, or (less often) is the only one indented. */
function hangingStarts(blocks: Block[]): Line[] | undefined {
  const columns = [...Map.groupBy(blocks, (block) => block.column).values()].map((group) =>
    group.flatMap((block) => block.lines),
  );
  const indented = new Set<Line>();
  for (const lines of columns) {
    const margin = least(lines, (line) => line.left);
    const inside = lines.filter((line) => line.left > margin + 0.45 * line.size);
    // A column may hold nothing but the end of the entry before.
    const isTail =
      inside.length === 0 && lines !== columns[0] && lines.length < 4 && !/^\p{Lu}.*\d{4}/u.test(lines[0]?.text ?? "");
    for (const line of isTail ? lines : inside) indented.add(line);
  }
  const lines = columns.flat();
  if (indented.size < 0.12 * lines.length) return undefined;
  const firstIsIndented = lines[0] !== undefined && indented.has(lines[0]);
  return lines.filter((line) => indented.has(line) === firstIsIndented);
}

function spacedStarts(blocks: Block[]): Line[] {
  const lines = blocks.flatMap((block) => block.lines.map((line) => ({ line, column: block.column })));
  const drops = lines.map(({ line, column }, at) =>
    lines[at - 1]?.column === column ? line.y - (lines[at - 1]?.line.y ?? 0) : 0,
  );
  const leading =
    quantile(
      drops.filter((drop) => drop > 0),
      0.2,
    ) ?? 0;
  const isSpaced = drops.filter((drop) => drop > 1.15 * leading).length > lines.length / 10;
  return lines.flatMap(({ line }, at) => {
    const above = lines[at - 1];
    if (!above) return [line];
    const drop = drops[at] ?? 0;
    const ended =
      above.line.right < above.column.right - 2 * line.size && (isSpaced || /[.\d)]$/.test(above.line.text));
    return (isSpaced && drop > 0 ? drop > 1.15 * leading : ended && /^\p{Lu}/u.test(line.text)) ? [line] : [];
  });
}
