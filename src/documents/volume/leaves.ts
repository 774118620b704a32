/** The little that is read of every page of a file, to tell whether it is a volume. */
import { IDEOGRAPH, wordCount } from "../pdf/characters.ts";
import type { Line } from "../pdf/lines.ts";
import { sourceOf } from "../pdf/readability.ts";
import type { RawPage } from "../pdf/runs.ts";
import { findSheets } from "../pdf/sheets.ts";
import { commonest, sum } from "../pdf/tally.ts";

export interface Leaf {
  number: number;
  raw: RawPage;
  /** From top to bottom. */
  lines: Line[];
  /** The first lines, among which are the running head and any title. */
  head: Line[];
  words: number;
  /** The size of most of its text. */
  size: number;
}

const HEAD_LINES = 14;

export function leafOf(raw: RawPage): Leaf {
  const pieces = sourceOf(raw) === "text" ? (findSheets([raw])[0]?.pieces ?? []) : [];
  const lines = pieces.toSorted((a, b) => Math.round(a.y / 2) - Math.round(b.y / 2) || a.left - b.left);
  const weight = ({ text }: Line): number => text.length * (IDEOGRAPH.test(text) ? 3 : 1);
  return {
    number: raw.number,
    raw,
    lines,
    head: lines.filter(({ text }) => wordCount(text) > 0).slice(0, HEAD_LINES),
    words: sum(lines, ({ text }) => wordCount(text)),
    size: commonest(lines, ({ size }) => Math.round(size * 2) / 2, weight) ?? 0,
  };
}
