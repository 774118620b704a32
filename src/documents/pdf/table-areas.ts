/** Finds the table that belongs to each caption: between its rules where it has them, else as far as its rows go. */
import { type Area, areaOf, holds, middleOf, overlap, type Span, spanOf, union, widthOf } from "./areas.ts";
import { type Block, isEmphasised, isProse } from "./blocks.ts";
import type { FoundCaption } from "./captions.ts";
import { wordCount } from "./characters.ts";
import type { Line } from "./lines.ts";
import type { BodyStyle } from "./measure.ts";
import { readNumber } from "./numbering.ts";
import type { Sheet } from "./sheets.ts";
import { cellsByLine } from "./table-cells.ts";
import { commonest, sum } from "./tally.ts";

export interface FoundTable {
  caption: FoundCaption;
  /** Without the caption. */
  area: Area;
  /** Each line's cells, from the top. */
  lines: Line[][];
  rules: Area[];
  /** Whether it is text between rules, rather than rows. */
  isFrame?: boolean;
}

interface Candidate extends FoundTable {
  direction: Direction;
  /** From the caption, in points. */
  distance: number;
}

/** Down the page, or up. */
type Direction = 1 | -1;

interface Setting {
  caption: FoundCaption;
  label: Area;
  column: Span;
  sheet: Sheet;
  /** The page's other captions. */
  others: Area[];
  /** The page's paragraphs and likely headings. */
  text: Block[];
  em: number;
}

/** In ems. */
const FURTHEST_FROM_CAPTION = 4;
const WIDEST_ROW_GAP = 2.9;
const MOST_OPEN_HEADINGS = 3;

export function markTables(blocks: Block[], captions: FoundCaption[], sheets: Sheet[], body: BodyStyle): FoundTable[] {
  const pages = Map.groupBy(blocks, (block) => block.page);
  const choices = captions.flatMap((caption) => {
    const [first] = caption.blocks;
    const sheet = sheets[(first?.page ?? 0) - 1];
    if (caption.kind !== "table" || !first || !sheet) return [];
    const page = pages.get(first.page) ?? [];
    const setting: Setting = {
      caption,
      label: areaOf(caption.blocks.flatMap((block) => block.lines)),
      column: spanOf([first, first.column]),
      sheet,
      others: page.flatMap((block) =>
        block.role === "caption" && !caption.blocks.includes(block) ? areaOf(block.lines) : [],
      ),
      text: page.filter((block) => block.role === "body" && isText(block, body)),
      em: body.size,
    };
    const sides = ([1, -1] as const).flatMap((way) => ruledTable(setting, way) ?? openTable(setting, way) ?? []);
    if (sides.length === 0) sides.push(...([1, -1] as const).flatMap((way) => framedText(setting, way) ?? []));
    return [sides.sort((a, b) => a.distance - b.distance)];
  });
  // A caption between two tables belongs to the one on the side that the paper's other captions show.
  const usual = commonest(
    choices.filter((sides) => sides.length === 1),
    ([only]) => only?.direction,
  );
  const tables: FoundTable[] = [];
  const taken = new Set<string>();
  const keyOf = ({ lines }: FoundTable): string => lines[0]?.map(({ page, left, y }) => [page, left, y]).join() ?? "";
  for (const sides of choices) {
    const free = sides.filter((side) => !taken.has(keyOf(side)));
    const table = free.find((side) => side.direction === usual) ?? free[0];
    if (!table) continue;
    taken.add(keyOf(table));
    tables.push(table);
    for (const block of pages.get(table.caption.blocks[0]?.page ?? 0) ?? []) {
      const inside = block.lines.filter((line) => holds(table.area, line)).length;
      if (block.role === "body" && inside >= 0.8 * block.lines.length) block.role = "float";
    }
  }
  return tables;
}

function isText(block: Block, body: BodyStyle): boolean {
  if (isProse(block, body)) return block.lines.every((line) => line.wideGaps < 2);
  const atMargin = Math.abs(block.left - block.column.left) < block.size;
  const isHeading = block.size > 0.97 * body.size && isEmphasised(block.first, body) && block.first.wideGaps < 2;
  return atMargin && isHeading && readNumber(block.text) !== undefined;
}

function distance(from: Area, to: Area, direction: Direction): number {
  return direction > 0 ? to.top - from.bottom : from.top - to.bottom;
}

const isTabular = (cells: Line[]): boolean => cells.length > 1;

/** The rules on one side of the caption, nearest first. */
function rulesFrom({ label, sheet, em }: Setting, direction: Direction): Area[] {
  return sheet.rules
    .filter((rule) => overlap(rule, label) > 0 && widthOf(rule) > 5 * em && distance(label, rule, direction) > -3)
    .sort((a, b) => direction * (a.top - b.top));
}

/** Examples and prompts are captioned as tables, and set as small paragraphs between rules of one length. */
function framedText(setting: Setting, direction: Direction): Candidate | undefined {
  const { caption, label, sheet, others, text, em } = setting;
  const [first, ...rest] = rulesFrom(setting, direction);
  if (!first || distance(label, first, direction) > FURTHEST_FROM_CAPTION * em) return undefined;
  const stops = [...others, ...text.flatMap((block) => (block.size > 0.96 * em ? areaOf(block.lines) : []))];
  const area = rest
    .filter((rule) => Math.abs(rule.left - first.left) + Math.abs(rule.right - first.right) < 2)
    .map((rule) => union([first, rule]))
    .findLast(
      (some) => !stops.some((stop) => overlap(stop, some) > 0 && stop.top < some.bottom && stop.bottom > some.top),
    );
  const lines = area ? cellsByLine(sheet.pieces.filter((piece) => holds(area, piece))) : [];
  if (!area || lines.length === 0) return undefined;
  return { caption, area, lines, rules: [], isFrame: true, direction, distance: distance(label, area, direction) };
}

/** A table over its caption may have no rule above its headings. */
function withOpenHeadings(ruled: Area, { sheet, others, text }: Setting): Area {
  const stops = [...others, ...text.map((block) => areaOf(block.lines))];
  const over = sheet.pieces.filter((piece) => piece.y <= ruled.top && overlap(piece, ruled) > 0);
  let area = ruled;
  for (const cells of cellsByLine(over).reverse().slice(0, MOST_OPEN_HEADINGS)) {
    const line = areaOf(cells);
    const isHeading =
      (area !== ruled || isTabular(cells)) &&
      area.top - line.bottom < 0.5 * (line.bottom - line.top) &&
      widthOf(spanOf([line, ruled])) < widthOf(ruled) + 2;
    if (!isHeading || stops.some((stop) => cells.some((cell) => holds(stop, cell)))) break;
    area = union([area, line]);
  }
  return area;
}

function ruledTable(setting: Setting, direction: Direction): Candidate | undefined {
  const { caption, label, sheet, others, text, em } = setting;
  const rules = rulesFrom(setting, direction);
  const near = rules.filter((rule) => distance(label, rule, direction) < FURTHEST_FROM_CAPTION * em);
  const widest = near.find((rule) => near.every((other) => widthOf(other) < widthOf(rule) + em));
  if (!widest) return undefined;
  const span = { left: widest.left - 2, right: widest.right + 2 };
  // Headings may stand between the caption and the first rule.
  const edge = direction > 0 ? label.bottom : label.top;
  let area: Area = { ...span, top: edge, bottom: edge };
  for (const rule of rules.filter((other) => overlap(other, widest) > 0.8 * widthOf(widest))) {
    const next = union([area, { ...rule, ...span }]);
    const isIn = (other: Area): boolean =>
      overlap(other, span) > 0 && other.top + 3 > next.top && other.top + 3 < next.bottom;
    const crosses = (block: Block): boolean =>
      isIn(areaOf(block.lines)) &&
      (block.left < span.left - em ||
        block.right > span.right + em ||
        (block.lines.length > 2 && widthOf(block) > 0.93 * widthOf(span)));
    if (widthOf(rule) > widthOf(widest) + 2 * em || others.some(isIn) || text.some(crosses)) break;
    const added = cellsByLine(sheet.pieces.filter((piece) => holds(next, piece) && !holds(area, piece)));
    const height = next.bottom - next.top - (area.bottom - area.top);
    // What lies between a table and a footnote's or a page's rule is mostly space or running text.
    const isRows = added.some(isTabular) || added.length < 4;
    if (!isRows || height > (2.2 * added.length + FURTHEST_FROM_CAPTION) * em) break;
    area = next;
  }
  if (direction < 0 && area.top < edge) area = withOpenHeadings(area, setting);
  const pieces = sheet.pieces.filter((piece) => holds(area, piece));
  const lines = cellsByLine(pieces);
  if (lines.filter(isTabular).length < 2) return undefined;
  const own = sheet.rules.filter(
    (rule) => overlap(rule, span) > 0 && rule.top >= area.top - 1 && rule.top <= area.bottom + 1,
  );
  return { caption, area, lines, rules: own, direction, distance: distance(label, areaOf(pieces), direction) };
}

function openTable(setting: Setting, direction: Direction): Candidate | undefined {
  const { caption, label, column, sheet, others, text } = setting;
  const level = others.filter((other) => other.top < label.bottom && other.bottom > label.top);
  const span = {
    left: Math.max(column.left - 5, ...level.map((o) => (o.right < label.left ? (o.right + label.left) / 2 : 0))),
    right: Math.min(column.right + 5, ...level.map((o) => (o.left > label.right ? (o.left + label.right) / 2 : 1e9))),
  };
  const narrow = rowsFrom(setting, span, direction);
  if (narrow.filter(isTabular).length < 2 && widthOf(span) > 0.6 * sheet.width) return undefined;
  // A short caption keeps to one column even when its table runs across the page.
  const reach = union([label, areaOf(narrow.flat())]);
  const isBeside = (other: Area): boolean =>
    overlap(other, span) <= 0 && other.top < reach.bottom && other.bottom > reach.top;
  const alone = ![...others, ...text.map((block) => areaOf(block.lines))].some(isBeside);
  const beside = sheet.pieces.filter((piece) => isBeside(areaOf([piece])));
  const inRows = beside.filter((piece) => narrow.some(([cell]) => Math.abs((cell?.y ?? 0) - piece.y) < 1));
  const across = alone && inRows.length > 0.6 * beside.length;
  const lines = across ? rowsFrom(setting, { left: 0, right: sheet.width }, direction) : narrow;
  if (lines.filter(isTabular).length < 2) return undefined;
  const area = areaOf(lines.flat());
  const rules = sheet.rules.filter((rule) => overlap(rule, area) > 0 && rule.top > area.top && rule.top < area.bottom);
  return { caption, area, lines, rules, direction, distance: distance(label, area, direction) };
}

function rowsFrom({ label, sheet, others, text, em }: Setting, span: Span, direction: Direction): Line[][] {
  const stops = [...others, ...text.map((block) => areaOf(block.lines))].filter((stop) => overlap(stop, span) > em);
  const pieces = sheet.pieces.filter(
    (piece) =>
      middleOf(piece) > span.left &&
      middleOf(piece) < span.right &&
      (direction > 0 ? piece.y > label.bottom : piece.y < label.top),
  );
  const all = cellsByLine(pieces);
  const rows: Line[][] = [];
  for (const cells of direction > 0 ? all : all.reverse()) {
    const [first] = cells;
    const last = rows.at(-1)?.[0];
    if (!first) break;
    const gap = last ? Math.abs(first.y - last.y) : distance(label, areaOf(cells), direction);
    if (gap > (last ? WIDEST_ROW_GAP * Math.max(first.size, last.size) : FURTHEST_FROM_CAPTION * em)) break;
    if (stops.some((stop) => holds(stop, first)) && (cells.length < 3 || isSentence(cells))) break;
    rows.push(cells);
  }
  const kept = rows.slice(0, rows.findLastIndex(isTabular) + 1);
  return direction > 0 ? kept : kept.reverse();
}

/** A loosely justified line falls apart at its spaces. */
function isSentence(cells: Line[]): boolean {
  const close = cells.every((cell, at) => cell.left - (cells[at - 1]?.right ?? cell.left) < 1.4 * cell.size);
  return close && sum(cells, (cell) => wordCount(cell.text)) > 3;
}
