/** Cuts each column into blocks: a heading, a caption, or as much of a paragraph as the column holds. */
import { endsSentence, IDEOGRAPH, wordCount } from "./characters.ts";
import type { Column } from "./columns.ts";
import { type Line, letterCount } from "./lines.ts";
import { type BodyStyle, sameSize } from "./measure.ts";
import { readNumber } from "./numbering.ts";
import type { Font } from "./runs.ts";
import { commonest, greatest, least, quantile, sum } from "./tally.ts";
import {
  ABSTRACT_LABEL,
  CAPTION_LABEL,
  CHAPTER_LABEL,
  KEYWORDS_LABEL,
  LIST_MARK,
  namesReferences,
} from "./vocabulary.ts";

export type Role = "body" | "heading" | "caption" | "float" | "footnote" | "reference" | "furniture";

export interface Block {
  /** Every block begins as body; each later stage claims its own. */
  role: Role;
  page: number;
  lines: Line[];
  first: Line;
  last: Line;
  column: Column;
  /** Its lines, with their hyphens still in. */
  text: string;
  size: number;
  font: Font;
  left: number;
  right: number;
}

function blockOf(lines: Line[], column: Column): Block[] {
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last) return [];
  return [
    {
      role: "body",
      page: first.page,
      lines,
      first,
      last,
      column,
      text: lines.map((line) => line.text).join(" "),
      size:
        quantile(
          lines.map((line) => line.size),
          0.5,
        ) ?? first.size,
      font:
        commonest(
          lines,
          (line) => line.font,
          (line) => line.text.length,
        ) ?? first.font,
      left: least(lines, (line) => line.left),
      right: greatest(lines, (line) => line.right),
    },
  ];
}

export function findBlocks(column: Column, body: BodyStyle): Block[] {
  const groups: Line[][] = [];
  for (const [index, line] of column.lines.entries()) {
    const group = groupAbove(line, groups);
    if (group && !startsBlock(line, group, column.lines[index + 1], column, body)) group.push(line);
    else groups.push([line]);
  }
  return groups.flatMap((lines) => blockOf(lines, column));
}

/** The latest group over the line, which is not the last one when two things stand side by side. */
function groupAbove(line: Line, groups: Line[][]): Line[] | undefined {
  return groups.slice(-4).findLast((group) => {
    const last = group.at(-1);
    return last !== undefined && line.left < last.right && line.right > last.left;
  });
}

/** Whether a line is set throughout in fonts other than the body's. */
export function isEmphasised(line: Line, body: BodyStyle): boolean {
  if (line.font.name === body.font.name) return false;
  const plain = line.runs.filter((run) => run.font.name === body.font.name);
  return sum(plain, letterCount) <= 0.12 * sum(line.runs, letterCount);
}

export const inCapitals = (text: string): boolean => !/\p{Ll}/u.test(text) && /\p{Lu}{3}/u.test(text);

/** Running text: lines of words that fill their column. */
export function isProse(block: Block, body: BodyStyle): boolean {
  const width = Math.min(body.width, block.column.right - block.column.left);
  const full = block.lines.filter(
    (line) =>
      line.wideGaps === 0 &&
      line.right - line.left > Math.max(0.55 * width, 12 * line.size) &&
      wordCount(line.text) >= 4,
  );
  if (block.lines.length > 1) return full.length >= block.lines.length / 2;
  return full.length === 1 && (endsSentence(block.text) || block.right - block.left > 0.9 * width);
}

function startsBlock(line: Line, group: Line[], below: Line | undefined, column: Column, body: BodyStyle): boolean {
  const [first = line, above = line] = [group[0], group.at(-1)];
  const em = Math.max(line.size, above.size);
  const drop = (line.y - above.y) / em;
  if (group.length === 1 && CHAPTER_LABEL.test(above.text) && line.size > 1.15 * body.size && drop < 5) return false;
  const carriesOn = /^\p{Ll}/u.test(line.text) && !endsSentence(above.text);
  if (!sameSize(line.size, above.size, body) && !(carriesOn && Math.abs(line.size - above.size) < 0.1 * em))
    return true;

  const before = group.at(-2);
  const usual = sameSize(line.size, body.size, body) ? body.leading : Math.max(body.leading, 1.25);
  const leading = before ? Math.max((above.y - before.y) / em, Math.min(usual, 1.15)) : usual;
  if (drop > leading + (carriesOn ? 0.6 : 0.27)) return true;

  const edge = Math.max(line.right, first.right, before?.right ?? 0);
  const nextWord = IDEOGRAPH.test(line.text) ? 1 : (line.text.split(" ", 1)[0]?.length ?? 0) * 0.55;
  const roomLeft = (right: number): boolean => right - above.right > (nextWord + 1) * em;
  const closed = endsSentence(above.text);
  if (ABSTRACT_LABEL.test(line.text) && !carriesOn) return true;
  if (KEYWORDS_LABEL.test(line.text) && (closed || roomLeft(edge))) return true;
  if (CAPTION_LABEL.test(line.text) && (roomLeft(column.right) || above.wideGaps > 0)) return true;
  if (namesReferences(line.text) && !carriesOn) return true;
  if (group.length === 1 && namesReferences(above.text)) return true;
  if (CAPTION_LABEL.test(first.text))
    return (
      line.wideGaps > 1 ||
      (line.wideGaps > 0 && roomLeft(column.right)) ||
      (closed && roomLeft(edge) && group.length > 1)
    );
  const justified =
    group.length === 1 && isEmphasised(line, body) && line.font === above.font && readNumber(above.text);
  if (
    !justified &&
    line.wideGaps > 1 !== above.wideGaps > 1 &&
    !carriesOn &&
    (closed || roomLeft(edge) || above.wideGaps > 1)
  )
    return true;
  if (carriesOn) return false;

  const standsOut = (some: Line): boolean => isEmphasised(some, body) || inCapitals(some.text);
  const numbered = readNumber(line.text) !== undefined;
  if (group.length <= 3 && group.every(standsOut)) {
    const opening = line.runs.find((run) => letterCount(run) > 0)?.font;
    if (standsOut(line) && line.font.name === above.font.name && inCapitals(line.text) === inCapitals(above.text)) {
      return numbered && (readNumber(first.text) !== undefined || roomLeft(column.right));
    }
    const runsIn = opening?.name === above.font.name && !inCapitals(above.text);
    if (roomLeft(column.right) || (!runsIn && (above.font.bold || readNumber(first.text)))) return true;
  }
  if (standsOut(line) && closed && (numbered || roomLeft(edge) || line.font.bold !== above.font.bold)) return true;
  if (group.length === 1 && readNumber(above.text) && column.right - above.right > 0.25 * (column.right - column.left))
    return true;
  if ((LIST_MARK.test(line.text) || numbered) && (closed || roomLeft(edge))) return true;
  if (closed && roomLeft(edge)) return true;

  const indent = (line.left - above.left) / em;
  const hangs = group.length === 1 && (LIST_MARK.test(above.text) || (!closed && !roomLeft(edge)));
  const returns = !below || below.left < line.left - 0.5 * em || below.y - line.y > (leading + 0.3) * em;
  return indent > 0.6 && !hangs && (roomLeft(edge) || (closed && returns));
}
