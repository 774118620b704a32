/** Reads the authors' names from the lines under the title. */
import { IDEOGRAPH } from "./characters.ts";
import { type Line, lineOf, rightOf } from "./lines.ts";
import type { Run } from "./runs.ts";

const NOT_A_NAME =
  /\b(univ\w*|institut\w*|depart\w*|dept|school|college|faculty|laborator\w*|labs?|cent(er|re)|research|sciences?|engineering|technolog\w*|comput\w*|inc|ltd|corp\w*|group|division|hospital|academy|society|foundation|systems|ieee|acm|member|fellow|usa|box|services|street|road|avenue|abstract|received|accepted|editor|article|report|thesis|version|the|of|for|in|on|with|january|february|july|september|october|november|december)\b|大学|学院|研究|中心|实验室|公司|摘要/i;
const INSTITUTION = /\b(univ|institut|depart|school|college|academy|laborator|inc\b)/i;
const PARTICLE = /^(van|von|de[nrl]?|della|d[aiou]s?|l[ae]|ten|ter|bin|al|el|y)$/;
const DEGREE = /^(ph\.?d|m\.?d|m\.?sc?|b\.?sc|mph|jr|sr)\.?$/i;
const BETWEEN_CHINESE_NAMES = /(?<=[\u3400-\u9fff]\s?[\u3400-\u9fff])\s+(?=[\u3400-\u9fff]{2})/g;
const SEPARATOR = /\^\{[^}]*\}|[,;，、·•|&*∗†‡§¶⋆✉\d]|\band\b|\bAND\b|^by\b/u;

/** The names are those set like the first of them; affiliations are in another type, or give themselves away. */
export function findAuthors(underTitle: Line[]): { names: string[]; lines: Line[] } {
  const names: string[] = [];
  const used: Line[] = [];
  const lines = underTitle.map(withoutAffiliation);
  let entries = 0;
  for (const [index, line] of lines.entries()) {
    const [first] = used;
    if (first && (Math.abs(line.size - first.size) > 0.04 * first.size || line.font.name !== first.font.name)) continue;
    const above = lines.findLast(
      (other, at) => at < index && other.y < line.y - 2 && other.left < line.right && other.right > line.left,
    );
    // The lines of an address follow each other closely, and a town can look like a name.
    const inAddress =
      first &&
      above &&
      !used.includes(above) &&
      line.y - above.y < 1.45 * line.size &&
      Math.abs(above.size - line.size) < 0.3;
    const all = partsOf(line);
    // Each author may have a line, with the address after the name.
    const isEntry = isName(all[0] ?? "") && INSTITUTION.test(all[1] ?? "") && (!first || entries > 0);
    entries += Number(isEntry);
    const parts = isEntry ? all.slice(0, 1) : all;
    const found = parts.filter(isName);
    const carried = above && used.includes(above) && !isEntry ? partsOf(above).at(-1) : undefined;
    const isSurname = carried !== undefined && !isName(carried) && parts.length === 1;
    if (inAddress || (found.length < Math.max(1, parts.length / 2) && !isSurname)) continue;
    if (first && IDEOGRAPH.test(first.text) !== IDEOGRAPH.test(line.text)) continue;
    if (NOT_A_NAME.test(parts[0] ?? "") && !isName(parts[0] ?? "")) continue;
    const [opening = ""] = parts;
    if (carried && !IDEOGRAPH.test(carried) && /[\p{L}.]$/u.test(above?.text ?? "") && isSplitName(carried, opening)) {
      if (isName(carried)) names.pop();
      if (isName(opening)) found.shift();
      names.push(`${carried} ${opening}`);
    }
    names.push(...found);
    used.push(line);
  }
  return {
    names: [...new Set(names)],
    lines: underTitle.filter((_, index) => used.some((line) => line === lines[index])),
  };
}

/** A name may be followed on its line by an affiliation in smaller type. */
function withoutAffiliation(line: Line): Line {
  const size = line.runs[0]?.size ?? 0;
  const end = line.runs.findIndex((run) => run.size < 0.92 * size && /\p{Ll}{3}/u.test(run.text) && run.text !== "and");
  return (end > 0 && lineOf(line.runs.slice(0, end), line.page)) || line;
}

function isSplitName(end: string, start: string): boolean {
  return (!isName(end) || !isName(start) || end.endsWith(".")) && isName(`${end} ${start}`);
}

function partsOf(line: Line): string[] {
  const cells: Run[][] = [];
  for (const [index, run] of line.runs.entries()) {
    const before = line.runs[index - 1];
    // An ornament between names comes from a symbol font, and may be read as any character.
    const isOrnament =
      run.text.length === 1 &&
      run.font !== line.font &&
      run.spaceBefore &&
      line.runs[index + 1]?.spaceBefore &&
      run.size > 0.9 * line.size &&
      !/[A-Z\u3400-\u9fff]/.test(run.text);
    if (!before || isOrnament || run.x - rightOf(before) > 0.7 * line.size) cells.push([]);
    if (!isOrnament) cells.at(-1)?.push({ ...run, text: run.text.replace(BETWEEN_CHINESE_NAMES, ",") });
  }
  const parts = cells
    .flatMap((cell) =>
      (lineOf(cell, line.page)?.text ?? "").replace(/[(（][^)）]*[)）]|\S*@\S*/g, ",").split(SEPARATOR),
    )
    .map((part) => part.replace(/^\P{L}+|[^\p{L}.]+$|(?<=\p{Ll}{3}) ?\.$/gu, ""))
    .filter((part) => part && !DEGREE.test(part) && !/\b(member|fellow|IEEE)\b/i.test(part));
  // A name of two ideographs is spaced out to the width of three.
  return parts
    .join("\n")
    .replace(/^([\u3400-\u9fff])\n([\u3400-\u9fff])$/gm, "$1$2")
    .split("\n")
    .filter(Boolean);
}

function isName(text: string): boolean {
  if (NOT_A_NAME.test(text)) return false;
  if (IDEOGRAPH.test(text)) return /^[\u3400-\u9fff]{2,4}$/.test(text);
  const words = text.split(/ |(?<=\.)(?=\p{Lu}\p{Ll})/u);
  const capitalised = (word: string): boolean => /^(d['’])?\p{Lu}[\p{L}\p{M}.'’‐-]*$/u.test(word);
  return words.length >= 2 && words.length <= 5 && words.every((word) => capitalised(word) || PARTICLE.test(word));
}
