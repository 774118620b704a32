import { NUMBER_WORDS, SCALES, valueOfWords } from "./number-words.ts";

export interface Amount {
  written: string;
  /** More than one where the text is open: the 7 of "7 to 70 billion", or "300 K". */
  values: number[];
  percent: boolean;
  inWords: boolean;
  /** The words on either side, in lower case. */
  previous: string;
  next: string;
}

/** A name with digits in it, such as GPT-3 or x_{1}; or a numbered part of the paper, such as Table 2. */
export interface Name {
  written: string;
  stem: string;
  /** Equal for "ResNet-50" and "resnet50". */
  key: string;
}

export interface Figures {
  amounts: Amount[];
  names: Name[];
  parts: Name[];
}

const PART_KINDS: Record<string, string> = { 表: "tab", 图: "fig", 式: "eq", 公式: "eq", 算法: "alg", 定理: "the" };
const PART_NUMBER = String.raw`\(?(?:[A-Z]\.?)?\d+(?:\.\d+)*\)?`;
const PART = new RegExp(
  String.raw`(?:\b(tables?|figures?|figs?\.?|sections?|sec\.|equations?|eqn?s?\.?|algorithms?|theorems?|lemmas?|appendix|chapters?)|(§|(?<![代发列])表|(?<![试意视])图|公式|算法|定理))\s*(${PART_NUMBER}(?:(?:\s*,\s*|\s+and\s+|[-–])${PART_NUMBER}(?=[,.;:)]|\s+(?:and|show|give|list|report)|$))*)(?!\d|\.\d|%)|第\s*(\d+(?:\.\d+)*)\s*[节章]`,
  "gi",
);
const NAME =
  /(?<![\dA-Za-z]|\d[.%])([A-Za-z]+)(?:[-@]|_\{?)?(\d+(?:\.\d+)*(?:[A-Za-z]+\d*)*(?:-\d+(?:\.\d+)?[BMKbk]?(?![\dA-Za-z]))*)\}?/g;
const NUMBER =
  /(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\p{L}\d.)\]}%])\.\d+)(?:[eE]([-+]?\d+)|\s*(?:[×x*·⋅]|\\times|\\cdot)\s*10\^\{([-+]?\d+)\}|\^\{([-+]?\d+(?:\.\d+)?)\})?/gu;
const SCALE =
  /^(?:[\s-]?(hundred|thousand|million|billion|trillion)s?\b|\s?([十百千]?[万亿]+|千(?![克米瓦]))|(\s?)(bn|[kKMBT])(?![A-Za-z]))/;
const LETTER_SCALES: Record<string, number> = { k: 1e3, K: 1e3, M: 1e6, B: 1e9, bn: 1e9, T: 1e12 };
const PERCENT = /^\s*(?:\\?%|per\s?cent|个?百分点)/i;
const RANGE = /^\s*(?:-|~|to|and|or|到|至|±)\s*$/;
const MINUS = /(?:(?:^|[\s([{=:;,<>≤≥≈~|/\p{sc=Han}])-|\b(?:minus|negative of) |负)$/u;

export function readFigures(source: string): Figures {
  const names: Name[] = [];
  const parts: Name[] = [];
  const text = plain(source)
    .replace(PART, (written, word?: string, sign?: string, numbers?: string, section?: string) => {
      const stem = word?.toLowerCase().match(/^(eq|...)/)?.[0] ?? PART_KINDS[sign ?? ""] ?? "sec";
      for (const [number] of (numbers ?? section ?? "").matchAll(/(?:[A-Z]\.?)?\d+(?:\.\d+)*/g)) {
        parts.push({ written, stem, key: stem + number });
      }
      return " ¶ ";
    })
    .replace(NAME, (written, letters: string, rest: string) => {
      // The x of "x2 faster" and "3 x10" is a times sign.
      if (written.match(/^x\d/)) return `×${rest}`;
      const stem = letters.toLowerCase();
      names.push({ written, stem, key: stem + rest.toLowerCase() });
      return ` ¶ ${rest.match(/[\d.]+[BMKbk]$/)?.[0].toUpperCase() ?? ""} `;
    });
  return { amounts: [...inDigits(text), ...inWords(text)], names, parts };
}

/** One spelling for exponents, subscripts, dashes and full-width digits. */
function plain(text: string): string {
  return text
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, (raised) => `^{${raised}}`)
    .replace(/[₀-₉]+/g, (lowered) => `_{${lowered}}`)
    .replace(/[，；]/g, "$& ")
    .replace(/(?<=\d)[\u2009\u202f](?=\d{3}\b)/g, ",")
    .normalize("NFKC")
    .replace(/(?<=\p{L}{2}\s|[=(]\s?|\{)−\s(?=\d)/gu, "−")
    .replace(/(?<=\S)—/g, " — ")
    .replace(/[‐‑‒–−]/g, "-")
    .replaceAll("⁄", "/")
    .replace(/\^(?:\(([-+]?[\d.]+)\)|([-+]?\d+(?:\.\d+)?))/g, "^{$1$2}");
}

function inDigits(text: string): Amount[] {
  const amounts: Amount[] = [];
  let previous: { amount: Amount; end: number; bare: boolean } | undefined;
  for (const match of text.matchAll(NUMBER)) {
    const [written, digits = "", exponent, timesTen, power] = match;
    const lead = text.slice(Math.max(0, match.index - 24), match.index);
    const scaled = text.slice(match.index + written.length).match(SCALE);
    const end = match.index + written.length + (scaled?.[0].length ?? 0);
    const joined = previous && RANGE.test(text.slice(previous.end, match.index).replace(PERCENT, ""));
    const sign = MINUS.test(lead) && !(joined && /\d-$/.test(lead)) ? -1 : 1;
    const mantissa = Number(digits.replaceAll(",", ""));
    const base = power ? mantissa ** Number(power) : mantissa * 10 ** Number(exponent ?? timesTen ?? 0);
    const scale = scaled ? scaleOf(scaled) : 1;
    const values = [sign * base * scale, ...(scaled?.[3] ? [sign * base] : [])];
    const shown = (sign < 0 ? "-" : "") + text.slice(match.index, end);
    const amount = { ...surroundings(text, match.index, end), written: shown, values, inWords: false };
    if (previous?.bare && joined) {
      previous.amount.values.push(...previous.amount.values.map((value) => value * scale));
      previous.amount.percent ||= amount.percent;
    }
    amounts.push(amount);
    previous = { amount, end, bare: !scaled };
  }
  return amounts;
}

function scaleOf([, word, chinese, , letter]: RegExpMatchArray): number {
  if (chinese) return [...chinese].reduce((product, char) => product * (SCALES[char] ?? 1), 1);
  return SCALES[word ?? ""] ?? LETTER_SCALES[letter ?? ""] ?? 1;
}

function inWords(text: string): Amount[] {
  return [...text.matchAll(NUMBER_WORDS)].map(({ 0: written, index }) => ({
    ...surroundings(text, index, index + written.length),
    written,
    values: [valueOfWords(written) * (text[index - 1] === "负" ? -1 : 1)],
    inWords: true,
  }));
}

function surroundings(text: string, start: number, end: number): Pick<Amount, "percent" | "previous" | "next"> {
  const [lead, rest] = [text.slice(Math.max(0, start - 24), start), text.slice(end, end + 24)];
  return {
    percent: PERCENT.test(rest) || lead.endsWith("百分之"),
    previous: lead.match(/([A-Za-z]+) $/)?.[1]?.toLowerCase() ?? "",
    next: rest.match(/^[\s-]?([A-Za-z]+?(?=s?\b)|个?\p{sc=Han})/u)?.[1]?.toLowerCase() ?? "",
  };
}
