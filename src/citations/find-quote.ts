import { DASH, type Folded, fold, type Glyph } from "./fold.ts";
import { countNegations, negationAfter, negationBefore } from "./negation.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Match extends Span {
  /** The quote stands here, but cutting it out so changes what it says. */
  flaw?: { fault: "quote_cut" | "negation_dropped"; context: string };
}

const CONTEXT_LENGTH = 40;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const CHINESE_NUMERAL = /[〇零一二两三四五六七八九十百千万亿负]/;
const SIGN_BEFORE = /(?:[<>≤≥⩽⩾≠≈∼~±+−＜＞]=?\s*|负|百分之|\b(?:minus|negative)\s+|\d\s*×\s*)$/;
const NUMBER_GOES_ON =
  /^(?:[.,:/]\d|\s*[%％‰万亿]|[-–−~]\d|\s*[×x·]\s*10[\^⁰¹²³⁴-⁻]|\s*(?:thousand|[mb]illion|trillion)\b)/;

/** Every place where `quote` stands in `text`. A caller that searches a text often can pass it ready folded. */
export function findQuote(quote: string, text: string, folded: Folded = fold(text)): Match[] {
  const wanted = fold(quote);
  const matches: Match[] = [];
  if (!wanted.text) return matches;
  for (let at = folded.text.indexOf(wanted.text); at >= 0; at = folded.text.indexOf(wanted.text, at + 1)) {
    const found = folded.glyphs.slice(at, at + wanted.text.length);
    const [first, last] = [found[0], found.at(-1)];
    if (!first || !last || !sameMeaning(wanted.glyphs, found)) continue;
    const start = wanted.glyphs[0]?.dash ? dashBefore(text, first.start) : first.start;
    const end = last.end;
    // "notable" is not "not able".
    if (countNegations(quote) !== countNegations(text.slice(start, end))) continue;
    const cut =
      cutsStart(text, start, folded.glyphs[at - 1], first) || cutsEnd(text, last, folded.glyphs[at + found.length]);
    const negated = negationBefore(text, start) ?? negationAfter(text, end);
    const fault = negated ? "negation_dropped" : cut ? "quote_cut" : undefined;
    const context = text.slice(Math.max(0, start - CONTEXT_LENGTH), end + CONTEXT_LENGTH);
    matches.push({ start, end, ...(fault && { flaw: { fault, context } }) });
  }
  return matches;
}

/** Whether two short texts, such as table cells, say the same. */
export function sameText(one: string, other: string): boolean {
  const [a, b] = [fold(one), fold(other)];
  return a.text === b.text && sameMeaning(a.glyphs, b.glyphs) && sameMeaning(b.glyphs, a.glyphs);
}

const isDigit = (glyph: Glyph | undefined): boolean => /\d/.test(glyph?.char ?? "");
const isWordy = ({ char }: Glyph): boolean => /[\p{L}\p{N}\p{M}]/u.test(char) && !UNSPACED_SCRIPT.test(char);

/** The characters are equal already; this compares what folding set aside. */
function sameMeaning(wanted: Glyph[], found: Glyph[]): boolean {
  return wanted.every((glyph, at) => {
    const other = found[at];
    if (!other || (glyph.script === "raised") !== (other.script === "raised")) return false;
    if (at === 0) return !glyph.dash || other.dash !== undefined;
    if ((glyph.dash === "hard" && !other.dash) || (other.dash === "hard" && !glyph.dash)) return false;
    return continuesNumber(wanted, at) === continuesNumber(found, at);
  });
}

/** Tells 12 from "1 2", 2.5 from "2. 5" and 2,300 from "2, 300". */
function continuesNumber(glyphs: Glyph[], at: number): boolean {
  const [glyph, previous] = [glyphs[at], glyphs[at - 1]];
  if (!glyph || !previous || !isDigit(glyph) || glyph.spaced || glyph.dash) return false;
  if (glyph.script !== previous.script) return false;
  if (isDigit(previous)) return true;
  if (!isDigit(glyphs[at - 2]) || previous.spaced) return previous.char === "." && previous.spaced;
  return previous.char === "." || (previous.char === "," && isDigit(glyphs[at + 1]) && isDigit(glyphs[at + 2]));
}

function dashBefore(text: string, start: number): number {
  let at = start - 1;
  while (at > 0 && !DASH.test(text.charAt(at))) at--;
  return at;
}

function cutsStart(text: string, start: number, previous: Glyph | undefined, first: Glyph): boolean {
  const lead = text.slice(Math.max(0, start - 12), start);
  if (first.script !== "base" && previous && !first.spaced) return true;
  if (CHINESE_NUMERAL.test(first.char) && /[\d〇零一二两三四五六七八九十百千万亿负]$|分之$/.test(lead)) return true;
  if (start < first.start) return /[\p{L}\d]$/u.test(lead) && isDigit(first) && !UNSPACED_SCRIPT.test(lead.slice(-1));
  if (isDigit(first) && (SIGN_BEFORE.test(lead) || /(?:[-‐‑‒–－]|(?<!\p{L})\.|\d[,:/])$/u.test(lead))) return true;
  if (/[.,%]/.test(first.char) && /\d$/.test(lead)) return true;
  if (!previous || !isWordy(first) || !isWordy(previous)) return false;
  return first.dash === "soft" || (!first.spaced && !first.dash && previous.script !== "raised");
}

function cutsEnd(text: string, last: Glyph, next: Glyph | undefined): boolean {
  if (!next) return false;
  const rest = text.slice(last.end, last.end + 16);
  const lead = text.slice(Math.max(0, last.end - 4), last.end);
  if (next.char === "\u0338" || (isDigit(last) && NUMBER_GOES_ON.test(rest))) return true;
  if (/\d[.,]$/.test(lead) && /^\d/.test(rest)) return true;
  if (CHINESE_NUMERAL.test(last.char) && CHINESE_NUMERAL.test(next.char)) return true;
  // A raised mark after a word or a full stop is a footnote's; after a number or a symbol it is an exponent.
  if (next.script === "raised" && !next.spaced) return last.script === "raised" || !/(\p{L}{3}|[.,;])$/u.test(lead);
  if (!isWordy(last)) return false;
  if (/^['’]t\b/.test(rest) || /^[-‐‑]\d/.test(rest)) return true;
  return isWordy(next) && (next.dash === "soft" || (!next.spaced && !next.dash));
}
