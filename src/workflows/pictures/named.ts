/** Figures, tables and equations as people name them, in English and Chinese. */
import type { Exhibit } from "../../documents/document.ts";

export type ExhibitName = Required<Pick<Exhibit, "kind" | "number">>;

const LONGEST_RANGE = 30;
const CHINESE_DIGITS = "一二三四五六七八九";
const ROMAN: Record<string, number> = { I: 1, V: 5, X: 10, L: 50 };

// 代表, 发表 and 试图 end in a label's character, as 方式 does.
const LABEL = String.raw`(?<![a-z])(?:(fig(?:ure)?s?)|(tab(?:le)?s?)|eq(?:uation|n)?s?|formula[es]?)\.?|(?<![试意企地])(图)|(?<![代发列])(表格?)|公式|方程式?|等式|(?<![方模形格正])式`;
const NUMBER = String.raw`(?:[a-z]\.?)?\d{1,3}(?:\.\d{1,3})*(?!\d|\.\d|\s*%)|(?<![a-z])[ivxl]{1,7}(?![a-z'’])|[${CHINESE_DIGITS}十]{1,3}(?![下些个般样共直定起致])`;
const PANEL = String.raw`[a-z](?![a-z])|\([a-z]\)`;
const ITEM = String.raw`\s*\(?(?:${NUMBER})(?:${PANEL})?\)?(?![a-z])`;
const THROUGH = String.raw`\s*(?:[-–—~至到]|to\b|through\b)`;
const ALSO = String.raw`\s*(?:,?\s*(?:and\b|or\b|&)|[,、和与及])`;
const MENTION = new RegExp(`(?:${LABEL})(${ITEM}(?:(?:${THROUGH}|${ALSO})${ITEM})*)`, "giu");
const STEP = new RegExp(`(${THROUGH})?(?:${ALSO})?\\s*\\(?(${NUMBER})(?:${PANEL})?\\)?`, "giu");

/** One spelling for "II", "2" and "二", and for "A.1" and "a1". */
export function plainNumber(written: string): string {
  const number = written.normalize("NFKC").toUpperCase();
  if (/^[IVXL]+$/.test(number)) {
    const values = [...number].map((letter) => ROMAN[letter] ?? 0);
    return String(values.reduce((sum, value, at) => sum + (value < (values[at + 1] ?? 0) ? -value : value), 0));
  }
  if (!/\p{Script=Han}/u.test(number)) return number.replace(/^([A-Z])\./, "$1").replace(/[-–]/g, ".");
  const digit = (text: string): number => (text ? CHINESE_DIGITS.indexOf(text) + 1 : 0);
  const [tens = "", ones] = number.split("十");
  return String(ones === undefined ? digit(tens) : (digit(tens) || 1) * 10 + digit(ones));
}

/** The numbers after `first` up to `last`, or nothing if they make no range. */
function numbersUpTo(first: string, last: string): string[] | undefined {
  const [, prefix = "", from] = /^(.*?)(\d+)$/.exec(first) ?? [];
  const [, lastPrefix, to] = /^(.*?)(\d+)$/.exec(last) ?? [];
  const length = Number(to) - Number(from);
  if ((lastPrefix && lastPrefix !== prefix) || !(length > 0)) return undefined;
  return Array.from({ length: Math.min(length, LONGEST_RANGE) }, (_, at) => `${prefix}${Number(from) + at + 1}`);
}

function numbersIn(list: string, isPlural: boolean): string[] {
  const numbers: string[] = [];
  for (const [, through, written = ""] of list.matchAll(STEP)) {
    const [number, previous] = [plainNumber(written), numbers.at(-1)];
    if (!through || previous === undefined) numbers.push(number);
    // Books number by chapter: "Figure 3-1" and "图3-2" are one figure each.
    else if (through === "-" && !isPlural && /^\d+$/.test(previous)) numbers.splice(-1, 1, `${previous}.${number}`);
    else numbers.push(...(numbersUpTo(previous, number) ?? [number]));
  }
  return numbers;
}

/** Each exhibit that a text names, once and in order, with lists and ranges spelled out. Numbers are plain. */
export function exhibitsNamed(text: string): ExhibitName[] {
  const names = [...text.normalize("NFKC").matchAll(MENTION)].flatMap(([whole, fig, tab, zhFig, zhTab, list = ""]) => {
    const kind = (fig ?? zhFig) ? "figure" : (tab ?? zhTab) ? "table" : "equation";
    return numbersIn(list, /^[a-z]+s\b|^formulae/i.test(whole)).map((number): ExhibitName => ({ kind, number }));
  });
  return [...new Map(names.map((name) => [`${name.kind} ${name.number}`, name])).values()];
}

/** What is left of a text without the exhibits that it names. */
export const withoutExhibits = (text: string): string => text.normalize("NFKC").replace(MENTION, " ");

/** The exhibits with this name. "Figure 1-3" is a range in a paper that does not number by chapter. */
export function findExhibits(exhibits: Exhibit[], { kind, number }: ExhibitName): Exhibit[] {
  const own = exhibits.filter((exhibit) => exhibit.kind === kind && exhibit.number !== undefined);
  const numbered = (wanted: string): Exhibit[] => own.filter((exhibit) => plainNumber(exhibit.number ?? "") === wanted);
  const [, from, to] = /^(\d+)\.(\d+)$/.exec(number) ?? [];
  const byChapter = own.some((exhibit) => /^\d+[.-]\d/.test(exhibit.number ?? ""));
  const range = from && to && !byChapter ? numbersUpTo(from, to) : undefined;
  if (from && range) return [from, ...range].flatMap(numbered);
  const found = numbered(number);
  // Equation 5 may be printed as 5a and 5b.
  return found.length > 0 ? found : own.filter((exhibit) => exhibit.number?.replace(/[a-z]$/, "") === number);
}
