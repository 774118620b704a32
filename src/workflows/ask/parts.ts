/** The numbered parts of a paper: figures, tables, equations, sections and references. */
import type { Passage, Source } from "../../citations/citation.ts";
import type { Section } from "../../documents/document.ts";
import { passagesOf } from "../../retrieval/passages.ts";
import { type ExhibitName, exhibitsNamed, findExhibits, plainNumber, withoutExhibits } from "../pictures/named.ts";

export interface PartName {
  kind: ExhibitName["kind"] | "section" | "reference";
  number: string;
}

/** What one file has of a part: the part itself, and the passages that speak of it. */
export interface Part {
  name: PartName;
  own: Passage[];
  mentions: Passage[];
}

const MOST_PARTS = 8;
const MOST_MENTIONS = 3;
const AND = String.raw`\s*(?:,?\s*and\b|[,&、和与及])\s*`;
const SECTION_NUMBER = String.raw`(?:\d{1,2}|[IVX]{1,5}|[A-H])(?:\.\d{1,2})*(?![A-Za-z\d])`;
const HAN_NUMBER = String.raw`\d{1,2}(?:\.\d{1,2})*|[一二三四五六七八九十]{1,3}`;
const SECTION = new RegExp(
  String.raw`(?:\b(?:(?:[Ss]ub)?[Ss]ec(?:tion|t)?s?|SECTION|[Cc]hapters?|[Aa]ppendi(?:x|ces))\.?|§+|附录|章节)\s*(${SECTION_NUMBER}(?:${AND}${SECTION_NUMBER})*)|(?<=\b[Aa]ppendix )([a-h])\b|第\s*(${HAN_NUMBER})\s*(?:小?节|章|部分)|(\d{1,2}(?:\.\d{1,2})+)\s*小?节`,
  "g",
);
const REFERENCE = new RegExp(
  String.raw`(?:\b(?:ref(?:erence)?s?|citations?)\.?|(?:参考)?文献|引文)\s*(?:#|no\.?|number)?\s*(\[?\d{1,3}(?!\d)\]?(?:${AND}\[?\d{1,3}(?!\d)\]?)*)|(?<!\w)\[(\d{1,3})\]|第\s*(\d{1,3})\s*[篇条个]\s*(?:参考文献|引文)`,
  "gi",
);
const ENTRY_NUMBER = /^(?:[[［(] ?(\d{1,4}) ?[\]］)]|\^\{(\d{1,4})\.?\}|(\d{1,3})(?!\d))/;
const CITATION_MARK = /(?:\[|\^\{)(\d+(?:\s*[-–,]\s*\d+)*)[\]}]/g;

export const samePart = (one: PartName, other: PartName): boolean =>
  one.kind === other.kind && one.number === other.number;

export const distinctParts = (names: PartName[]): PartName[] =>
  names.filter((name, at) => names.findIndex((other) => samePart(name, other)) === at).slice(0, MOST_PARTS);

function numbered(kind: PartName["kind"], text: string, pattern: RegExp): PartName[] {
  return [...text.matchAll(pattern)].flatMap((match) =>
    (match.slice(1).find(Boolean) ?? "")
      .split(new RegExp(AND))
      .map((written) => ({ kind, number: plainNumber(written.replace(/[[\]]/g, "")) })),
  );
}

export function partsNamed(text: string): PartName[] {
  const plain = text.normalize("NFKC");
  return distinctParts([
    ...exhibitsNamed(plain),
    ...numbered("section", plain, SECTION),
    ...numbered("reference", plain, REFERENCE),
  ]);
}

export const withoutParts = (text: string): string =>
  withoutExhibits(text).replace(SECTION, " ").replace(REFERENCE, " ");

export const labelOf = ({ kind, number }: PartName): string =>
  `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${number}`;

const names = (text: string, name: PartName): boolean => exhibitsNamed(text).some((one) => samePart(one, name));

function floatPassages(passages: Passage[], name: PartName): Passage[] {
  const labelled = passages.filter(({ label }) => label && names(label, name));
  return labelled.toSorted((a, b) => Number(b.kind === "caption") - Number(a.kind === "caption"));
}

/** The passage that holds the equation, under its label so that a claim may name it, and the one that leads to it. */
function equationPassages({ document }: Source, passages: Passage[], name: PartName): Passage[] {
  const squeezed = (text: string): string => text.replace(/\s+/g, "");
  const [exhibit] = findExhibits(document.exhibits ?? [], { kind: "equation", number: name.number });
  const endsWithNumber = (line: string): boolean => /[=≤≥≈∝<>]/.test(line) && line.endsWith(`(${name.number})`);
  const body = passages.filter(({ kind }) => kind === "text");
  const holder =
    (exhibit && body.find(({ text }) => squeezed(text).includes(squeezed(exhibit.text)))) ??
    body.find(({ text }) => text.split("\n").map(squeezed).some(endsWithNumber));
  if (!holder) return [];
  const at = body.indexOf(holder);
  const beside = [body[at - 1], body[at + 1]].flatMap((one) => (one?.section === holder.section ? one : []));
  return [{ ...holder, label: labelOf(name) }, ...beside];
}

function sectionPassages({ document }: Source, passages: Passage[], { number }: PartName): Passage[] {
  const numberOf = (section: Section): string | undefined =>
    section.number ?? /^(?:Appendix )?((?:\d+|[A-Z])(?:\.\d+)*)[.:]? /.exec(section.heading)?.[1];
  const start = document.sections.findIndex((section) => plainNumber(numberOf(section) ?? "?") === number);
  const [first, ...later] = start < 0 ? [] : document.sections.slice(start);
  if (!first) return [];
  const end = later.findIndex(({ level }) => level <= first.level);
  const headings = new Set([first, ...later.slice(0, end < 0 ? undefined : end)].map(({ heading }) => heading));
  const lastPage = later[end]?.page ?? Number.POSITIVE_INFINITY;
  return passages.filter(({ section, page }) => headings.has(section) && page >= first.page && page <= lastPage);
}

/** Only by its printed number: in a list by author and year, "reference 12" means nothing. */
function referencePassages(source: Source, name: PartName): Passage[] {
  const entry = source.document.references.find(
    ({ text }) => ENTRY_NUMBER.exec(text)?.slice(1).find(Boolean) === name.number,
  );
  if (!entry) return [];
  const { text, page, breaks } = entry;
  return [{ source, kind: "reference", section: "References", label: labelOf(name), text, page, breaks }];
}

function cites(text: string, number: number): boolean {
  return [...text.matchAll(CITATION_MARK)]
    .filter(({ 0: mark, index }) => mark.startsWith("[") || /(?:\p{L}{4}|[.,])$/u.test(text.slice(index - 4, index)))
    .flatMap(([, list = ""]) => list.split(","))
    .map((range) => range.split(/[-–]/).map(Number))
    .some(([from = 0, to = from]) => from <= number && number <= to);
}

export function speaksOf(text: string, name: PartName): boolean {
  if (name.kind === "section") return false;
  return name.kind === "reference" ? cites(text, Number(name.number)) : names(text, name);
}

function partIn(source: Source, name: PartName): Part {
  const passages = passagesOf(source);
  const own = {
    figure: () => floatPassages(passages, name),
    table: () => floatPassages(passages, name),
    equation: () => equationPassages(source, passages, name),
    section: () => sectionPassages(source, passages, name),
    reference: () => referencePassages(source, name),
  }[name.kind]();
  const mentions = passages.filter(({ kind, text }) => kind === "text" && speaksOf(text, name));
  return { name, own, mentions: mentions.slice(0, MOST_MENTIONS) };
}

/** Each part in each paper that has it. A supplement's "Figure 1" counts only if the paper itself has none. */
export function findParts(sources: Source[], wanted: PartName[]): Part[] {
  const papers = [...Map.groupBy(sources, ({ paperId }) => paperId).values()];
  return wanted.flatMap((name) =>
    papers.flatMap((files) => {
      const found = files.map((source) => partIn(source, name));
      return found.find(({ own }) => own.length > 0) ?? found.find(({ mentions }) => mentions.length > 0) ?? [];
    }),
  );
}
