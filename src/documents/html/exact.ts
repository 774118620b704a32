import type { Document, Exhibit, Table } from "../document.ts";
import { likeness, symbolsOf } from "./likeness.ts";

/** An equation or a table as arXiv's HTML has it. `text` is its symbols or its caption, to check it by. */
export interface ExactExhibit extends Pick<Exhibit, "text"> {
  kind: "equation" | "table";
  number: string;
  exact: NonNullable<Exhibit["exact"]>;
}

/** The two conversions can number differently, so a number alone proves nothing. */
const LEAST_LIKENESS = 0.7;
/** Words in cells are hyphenated and wrapped in print. Figures get no such allowance. */
const LEAST_WORD_SHARE = 0.8;

const normal = (text: string): string => text.normalize("NFKC").toLowerCase();
const wordsOf = (text: string): string[] => normal(text).match(/\p{L}+/gu) ?? [];
const figuresOf = (text: string): string[] => normal(text).match(/\d+(?:\.\d+)?/g) ?? [];

function agreement(printed: Exhibit, { kind, text }: ExactExhibit): number {
  if (kind === "table") return likeness(wordsOf(printed.text), wordsOf(text));
  return likeness(symbolsOf(printed.text.replace(`(${printed.number})`, "")), symbolsOf(text));
}

function counterpart(printed: Exhibit, found: ExactExhibit[]): ExactExhibit | undefined {
  const [best] = found
    .filter(({ kind }) => kind === printed.kind)
    .map((candidate) => ({ candidate, score: agreement(printed, candidate) }))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score);
  return best?.candidate;
}

function textOnPage({ sections, captions, tables, footnotes, furniture }: Document, page: number): string {
  const runs = [...sections.flatMap(({ paragraphs }) => paragraphs), ...captions, ...footnotes];
  return [
    ...runs.filter((run) => run.page === page || run.breaks.some((turn) => turn.page === page)).map(({ text }) => text),
    ...furniture.filter((piece) => piece.page === page).map(({ text }) => text),
    ...tables.filter((table) => table.page === page).flatMap(({ rows }) => rows.flat()),
  ].join(" ");
}

/** Cells can be cited, and a citation names a page of the PDF, so that page must hold them. */
function standsOnPage(rows: string[][], pageText: string): boolean {
  const text = rows.flat().join(" ");
  const printedFigures = new Set(figuresOf(pageText));
  const letters = wordsOf(pageText).join("");
  const words = wordsOf(text);
  return (
    figuresOf(text).every((figure) => printedFigures.has(figure)) &&
    words.filter((word) => letters.includes(word)).length >= words.length * LEAST_WORD_SHARE
  );
}

/** The document with exact TeX and cells wherever they agree with what is printed. Pages stay the PDF's. */
export function withExact(document: Document, found: ExactExhibit[]): Document {
  const byNumber = Map.groupBy(found, ({ number }) => number);
  let tables: Table[] = document.tables;
  const exhibits = document.exhibits?.map((printed): Exhibit => {
    const { number, page, box } = printed;
    const exact = counterpart(printed, byNumber.get(number ?? "") ?? [])?.exact;
    if (!exact) return printed;
    if ("rows" in exact) {
      if (!standsOnPage(exact.rows, textOnPage(document, page))) return printed;
      const parsed = tables.find((table) => table.number === number && table.page === page);
      const table = { number, page, box, ...parsed, ...exact };
      tables = parsed ? tables.map((other) => (other === parsed ? table : other)) : [...tables, table];
    }
    return { ...printed, exact };
  });
  return { ...document, tables, exhibits };
}
