/** Finds displayed equations: lines of mathematics that stand apart from the text, with their numbers. */
import { type Area, areaOf, union } from "./areas.ts";
import type { Block } from "./blocks.ts";
import type { Column } from "./columns.ts";
import type { Line } from "./lines.ts";
import { greatest, least } from "./tally.ts";

export interface FoundEquation {
  number: string | undefined;
  lines: Line[];
  block: Block;
  area: Area;
  confidence: number;
}

const NUMBER = "[(（] ?((?:[A-Z][.-]?)?\\d{1,3}(?:[.-]\\d{1,3}){0,2}[a-z]?)['′]? ?[)）]";
const NUMBER_AFTER = new RegExp(`${NUMBER}$`);
const NUMBER_BEFORE = new RegExp(`^${NUMBER}`);
const RELATION = /[=＝<>≤≥≠≈≃≅∼≡∝∈⊂⊆→←↦⇒⇔≪≫⩽⩾]/;
const OPERATOR = /[+−×·∑∏∫√∂∇|/^_\p{Script=Greek}\u{1d400}-\u{1d7ff}]/u;
const FUNCTION = /^(log|exp|sin|cos|tan|sinh|cosh|tanh|max|min|arg|argmax|argmin|lim|sup|inf|det|otherwise)$/;
/** Fonts of tall brackets and sums, whose codes read as other characters. */
const TALL_SIGNS = /cmex|extension|txex|pxex|mtex|euex/i;
const TYPEWRITER = /mono|courier|typewriter|consol|nimbusmon|^(cm|sf|ec|tx)tt/i;

/** Words that are neither part of a name with arguments nor in a script. */
function plainWords(line: Line): number {
  const words = line.text
    .replace(/[\^_]\{[^}]*\}/g, "_")
    .match(/(?<![^ ])[A-Za-z][a-z]{2,}(?=[ ,.:]|$)|[\u3400-\u9fff]{2}/g);
  return words?.filter((word) => !FUNCTION.test(word)).length ?? 0;
}

function numberOn(line: Line, column: Column): string | undefined {
  const gapAt = (at: number): number => {
    const [before, run] = [line.runs[at - 1], line.runs[at]];
    return before && run ? run.x - before.x - before.width : Infinity;
  };
  const after = NUMBER_AFTER.exec(line.text)?.[1];
  const opening = after ? line.runs.findLastIndex((run) => /^[(（]/.test(run.text)) : -1;
  const apart = opening >= 0 && gapAt(opening) > 0.45 * line.size && line.runs.length - opening < 7;
  if (apart && (line.right > column.right - 2 * line.size || gapAt(opening) > 2 * line.size)) return after;
  const before = NUMBER_BEFORE.exec(line.text)?.[1];
  if (!before || line.left > column.left + line.size) return undefined;
  const gap = gapAt(line.runs.findIndex((run) => /[)）]/.test(run.text)) + 1);
  const isCrowded = plainWords(line) === 0 && (gap > 0.4 * line.size || RELATION.test(line.text));
  return gap > 1.2 * line.size || isCrowded ? before : undefined;
}

function isDisplayed(line: Line, column: Column): boolean {
  const indent = (line.left - column.left) / line.size;
  if (numberOn(line, column)) return plainWords(line) < (RELATION.test(line.text) ? 7 : 3);
  if (/^[•◦▪]|^<\/?\w+[ >]/.test(line.text) || TYPEWRITER.test(line.font.name)) return false;
  const words = plainWords(line);
  return indent > 1.8 ? words < (indent > 4 && RELATION.test(line.text) ? 4 : 2) : false;
}

export function findEquations(blocks: Block[]): FoundEquation[] {
  return [...Map.groupBy(blocks, (block) => block.column)].flatMap(([column, members]) => {
    const owners = new Map(members.flatMap((block) => block.lines.map((line) => [line, block] as const)));
    const displays: Line[][] = [];
    let above: Line | undefined;
    const lines = column.lines.filter((line) => owners.has(line));
    for (const line of lines) {
      const shown = isDisplayed(line, column);
      if (shown && above && line.y - above.y < 3.6 * Math.max(line.size, above.size)) displays.at(-1)?.push(line);
      else if (shown) displays.push([line]);
      above = shown ? line : undefined;
    }
    return displays
      .flatMap((display) => partByNumbers(display, column))
      .flatMap((own) => {
        const [first] = own;
        const block = first && owners.get(first);
        const number = own.map((line) => numberOn(line, column)).find(Boolean);
        const text = own.map((line) => line.text).join(" ");
        const isMathematics = RELATION.test(text) || (number !== undefined && OPERATOR.test(text));
        if (!block || !isMathematics) return [];
        if (!number && (block.role !== "body" || text.length < 5 || isInListing(own, column))) return [];
        return [{ number, lines: own, block, area: areaRound(own, column), confidence: confidenceIn(own, column) }];
      });
  });
}

/** A line of a program has other indented lines hard above or below it; an equation has space, or the margin's text. */
function isInListing(own: Line[], column: Column): boolean {
  return column.lines.some(
    (other) =>
      other.left - column.left > 1.8 * other.size &&
      other.right < column.right - 2 * other.size &&
      !isDisplayed(other, column) &&
      own.some((line) => Math.abs(line.y - other.y) < 1.3 * line.size),
  );
}

/** Each number takes the rows up to the widest space, or the next left-hand side, before the number below it. */
function partByNumbers(display: Line[], column: Column): Line[][] {
  const numbered = [...display.keys()].filter((at) => display[at] && numberOn(display[at], column));
  const strength = (at: number): number => {
    const [above, line] = [display[at - 1], display[at]];
    if (!above || !line) return 0;
    return line.y - above.y + (/^[^=+−×]+=/.test(line.text) ? line.size : 0);
  };
  const cuts = numbered.slice(1).map((end, index) => {
    let best = (numbered[index] ?? 0) + 1;
    for (let at = best + 1; at <= end; at++) if (strength(at) > strength(best) + 1) best = at;
    return best;
  });
  return [0, ...cuts].map((start, at) => display.slice(start, cuts[at]));
}

/** Tall brackets hang from their baseline, so the area reaches towards the lines above and below. */
function areaRound(lines: Line[], column: Column): Area {
  const runs = lines.flatMap((line) => line.runs);
  const em = greatest(lines, (line) => line.size);
  const ink = union([
    areaOf(lines),
    {
      ...areaOf(lines),
      top: least(runs, (run) => run.y - (TALL_SIGNS.test(run.font.name) ? 0.1 : 0.85) * run.size),
      bottom: greatest(runs, (run) => run.y + 0.25 * run.size),
    },
  ]);
  const others = column.lines.filter((line) => !lines.includes(line)).map((line) => areaOf([line]));
  const over = greatest(others, (other) => (other.bottom < ink.top + 0.5 * em ? other.bottom : -Infinity));
  const under = least(others, (other) => (other.top > ink.bottom - 0.5 * em ? other.top : Infinity));
  return {
    left: ink.left - 0.5 * em,
    right: ink.right + 0.5 * em,
    top: Math.min(ink.top, Math.max(ink.top - 0.6 * em, over + 1)),
    bottom: Math.max(ink.bottom, Math.min(ink.bottom + 0.9 * em, under - 1)),
  };
}

/** One row with plain scripts reads as it is printed. Stacked parts and unnamed signs do not. */
function confidenceIn(lines: Line[], column: Column): number {
  const rows = lines.filter((line) => !numberOn(line, column) || line.text.length > 8);
  const runs = rows.flatMap((line) => line.runs);
  if (runs.some((run) => /[\p{Cc}\p{Co}\ufffd¼ðÞ]/u.test(run.text) || TALL_SIGNS.test(run.font.name))) return 0.25;
  const isStacked = rows.some((line) =>
    line.runs.some((run) => Math.abs(run.y - line.y) > (run.size > 0.87 * line.size ? 0.3 : 0.6) * line.size),
  );
  if (isStacked) return 0.4;
  const hasNestedScripts = rows.some((line) => line.runs.some((run) => run.size < 0.58 * line.size));
  return rows.length > 1 || hasNestedScripts ? 0.6 : 0.9;
}
