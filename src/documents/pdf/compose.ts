/** Writes lines out as running text, with hyphens mended and page breaks and boxes recorded. */
import type { PageBreak, Paragraph } from "../document.ts";
import { areaOf } from "./areas.ts";
import { WIDE_CHARACTER } from "./characters.ts";
import type { Line } from "./lines.ts";
import { type Sheet, shownBox } from "./sheets.ts";

export type Compose = (lines: Line[]) => Paragraph;

const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const SUFFIX =
  /^(ing|ed|er|ers|ly|able|ment|ments|ness|less|ful|al|ion|ions|ity|out|over|work|works|set|sets|line|lines|ever|fore)$/;

export function createComposer(sheets: Sheet[]): Compose {
  // The paper's own spelling elsewhere tells a compound's hyphen from the typesetter's.
  const words = new Set<string>();
  for (const sheet of sheets) {
    let afterHyphen = false;
    for (const { text } of sheet.pieces) {
      const found = text.toLowerCase().match(WORD) ?? [];
      const broken = text.endsWith("-");
      for (const word of found.slice(Number(afterHyphen), broken ? -1 : undefined)) words.add(word);
      afterHyphen = broken;
    }
  }

  function isTypesettersHyphen(before: string, after: string): boolean {
    const head = /[\p{L}-]*\p{L}(?=[-‐]$)/u.exec(before.slice(-60))?.[0];
    const tail = /^\p{L}+/u.exec(after)?.[0];
    if (!head || !tail) return false;
    const [start, end] = [head.toLowerCase(), tail.toLowerCase()];
    if (words.has(start + end)) return true;
    if (words.has(`${start}-${end}`) || /^(and|or)$/.test(end) || /^\p{Lu}/u.test(tail) !== /\p{Lu}$/u.test(head))
      return false;
    const stem = start.split("-").at(-1) ?? start;
    return !(stem.length > 2 && words.has(stem) && end.length > 2 && words.has(end) && !SUFFIX.test(end));
  }

  return (lines) => {
    const parts: string[] = [];
    const breaks: PageBreak[] = [];
    const stacks: Line[][] = [];
    let offset = 0;
    for (const [index, line] of lines.entries()) {
      const [above, next] = [lines[index - 1], lines[index + 1]];
      if (above && above.page !== line.page) breaks.push({ offset, page: line.page });
      const stacked = above?.page === line.page && line.y > above.y - line.size && line.y - above.y < 4 * line.size;
      if (!stacked) stacks.push([]);
      stacks.at(-1)?.push(line);
      let part = line.text;
      if (next && isTypesettersHyphen(part, next.text)) part = part.slice(0, -1);
      else if (next && needsSpace(part, next.text)) part += " ";
      parts.push(part);
      offset += part.length;
    }
    const boxes = stacks.flatMap((stack) => {
      const sheet = sheets[(stack[0]?.page ?? 0) - 1];
      return sheet ? [shownBox(areaOf(stack), sheet)] : [];
    });
    return { text: parts.join(""), page: lines[0]?.page ?? 1, breaks, boxes };
  };
}

function needsSpace(before: string, after: string): boolean {
  if (/\S[-‐–—]$/.test(before.slice(-2))) return /^(and|or) /.test(after);
  if (/(https?:|www\.|doi\.org)\S*[/_=]$/.test(before)) return false;
  return !(WIDE_CHARACTER.test(before.slice(-1)) || WIDE_CHARACTER.test(after.charAt(0)));
}
