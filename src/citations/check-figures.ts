import type { Passage, Source } from "./citation.ts";
import { type Amount, type Figures, type Name, readFigures } from "./figures.ts";
import { paperPassages } from "./paper-passages.ts";

/** Up to here a number in words is as often the writer's own count ("two ideas") as the paper's figure. */
const LARGEST_OWN_COUNT = 10;
const NOT_A_UNIT = /^(|of|and|or|to|in|the|i|a|for|with|that|are|order|的|是)$/;
const REFERENCE_MARK = /(?<!(?:\b(?:range|interval|of|from|are|is)|[=∈:])\s*)\[[1-9]\d*(?:\s*[-–,]\s*\d+)*\]/g;
const HEADING_SCALES: [RegExp, number][] = [
  [/\(K\)|thousands/i, 1e3],
  [/\(M\)|millions/, 1e6],
  [/\(B\)|billions/, 1e9],
];

/** The first figure of a claim that neither its passages nor the calculator gave, as the claim writes it. */
export function missingFigure(claim: string, cited: Passage[], computed: readonly number[]): string | undefined {
  const claimed = readFigures(claim);
  const read = cited.map(figuresOf);
  const amounts = read.flatMap((figures) => figures.amounts);
  const names = read.flatMap((figures) => [...figures.names, ...spacedNames(figures.amounts)]);
  const parts = read.flatMap((figures) => figures.parts);
  const hasAmount = (amount: Amount): boolean =>
    amounts.some((stated) => agree(amount, stated)) ||
    computed.some((result) => roundsTo(result, amount)) ||
    spacedNames([amount]).some((name) => includes(names, name)) ||
    (amount.inWords && isOwnCount(amount, amounts));
  // A passage that says "our model" leaves its name to the rest of the paper; one that names a sibling does not.
  const hasName = (name: Name): boolean =>
    includes(names, name) ||
    (!read.some((figures) => figures.names.some(({ stem }) => stem === name.stem)) &&
      cited.some(({ source }) => includes(namesIn(source), name)));
  return (
    claimed.amounts.find((amount) => !hasAmount(amount)) ??
    claimed.names.find((name) => !hasName(name)) ??
    claimed.parts.find((part) => !parts.some(({ key }) => key === part.key))
  )?.written;
}

function figuresOf({ source, text, kind, label, section }: Passage): Figures {
  const caption =
    kind === "table"
      ? source.document.captions.find((it) => it.kind === "table" && label === `Table ${it.number}`)
      : undefined;
  const whole = `${label ?? ""} ¶ ${caption?.text ?? ""} ¶ ${text.replace(REFERENCE_MARK, " ")}`;
  const figures = readFigures(whole);
  const number = section.match(/^(?:[A-Z]\.)?\d+(?:\.\d+)*/)?.[0];
  if (number) figures.parts.push(...readFigures(`Section ${number} ¶ Section ${number.split(".")[0]}`).parts);
  if (kind !== "table") return figures;
  // A table gives its units once, in a heading or the caption.
  const scales = HEADING_SCALES.filter(([pattern]) => pattern.test(whole)).map(([, scale]) => scale);
  const withUnits = figures.amounts.flatMap((amount) => [
    ...scales.map((scale) => ({ ...amount, values: amount.values.map((value) => value * scale) })),
    ...(whole.includes("%") ? [{ ...amount, percent: true }] : []),
  ]);
  return { ...figures, amounts: [...figures.amounts, ...withUnits] };
}

function equal(one: number, other: number): boolean {
  return Math.abs(one - other) <= Math.abs(one) * 1e-14;
}

function agree(claimed: Amount, stated: Amount): boolean {
  // A version such as 3.1.4 has no value.
  if (claimed.values.some(Number.isNaN)) return claimed.written === stated.written;
  return claimed.values.some((value) =>
    stated.values.some((other) => {
      if (claimed.percent === stated.percent) return equal(value, other);
      if (stated.percent) return equal(value, other) || (Math.abs(value) < 1 && equal(value * 100, other));
      // "An accuracy of 84.6" is a percentage; "5 layers" is not.
      return (Math.abs(other) < 1 && equal(value, other * 100)) || (!Number.isInteger(other) && equal(value, other));
    }),
  );
}

/** A calculator's result may be shown to fewer places. */
function roundsTo(result: number, { written, values, percent }: Amount): boolean {
  const digits =
    written
      .match(/\d[\d,.]*/)?.[0]
      .replace(/\D/g, "")
      .replace(/^0+/, "").length || 1;
  const results = percent ? [result, result * 100] : [result];
  return results.some((exact) => values.some((value) => equal(value, Number(exact.toPrecision(Math.min(digits, 21))))));
}

/** "Six layers" is no longer the writer's own count once the passage says how many layers there are. */
function isOwnCount({ written, values: [value = 0], percent, next }: Amount, stated: Amount[]): boolean {
  if (percent) return false;
  if (/^(one|single|once|first|second|third|一+|[〇零一二两三四五六七八九]{2})$/i.test(written)) return true;
  if (Math.abs(value) > LARGEST_OWN_COUNT) return false;
  return NOT_A_UNIT.test(next) || !stated.some((amount) => amount.next === next && amount.values[0] !== 1);
}

/** "Llama 2" and "top 5" are also written "Llama-2" and "top-5". */
function spacedNames(amounts: Amount[]): Name[] {
  return amounts
    .filter(({ previous }) => previous)
    .map(({ written, previous }) => ({ written, stem: previous, key: previous + written.toLowerCase() }));
}

/** "Llama-2" names "Llama-2-7B" too, but "GPT-3" does not name "GPT-3.5". */
function includes(names: Name[], { key }: Name): boolean {
  return names.some(
    (name) => name.key === key || name.key === `${key}s` || `${name.key}s` === key || name.key.startsWith(`${key}-`),
  );
}

const paperNames = new WeakMap<Source, Name[]>();

function namesIn(source: Source): Name[] {
  const known = paperNames.get(source);
  if (known) return known;
  const body = paperPassages(source).filter(({ kind }) => kind !== "reference");
  const texts = [source.title, ...body.map(({ section, text }) => `${section} ¶ ${text}`)];
  const names = texts.map(readFigures).flatMap((figures) => [...figures.names, ...spacedNames(figures.amounts)]);
  paperNames.set(source, names);
  return names;
}
