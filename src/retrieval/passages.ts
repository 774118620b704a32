import type { Passage, Source } from "../citations/citation.ts";
import { tableText } from "../citations/paper-passages.ts";
import { type Paragraph, pageAt, type Table } from "../documents/document.ts";
import { estimateTokens } from "../models/tokens.ts";
import { sentencesOf, type TextSpan } from "./sentences.ts";

/** Small enough that several fit the smallest context, and that "the figure stands in its passage" means something. */
const MOST_TOKENS = 360;
/** A shorter paragraph, such as a displayed formula, makes no sense without its neighbour. */
const FEWEST_TOKENS = 60;

type Text = Pick<Paragraph, "text" | "page" | "breaks">;

function slice(whole: Text, { start, end }: TextSpan): Text {
  return {
    text: whole.text.slice(start, end),
    page: pageAt(whole, start),
    breaks: whole.breaks
      .filter(({ offset }) => offset > start && offset < end)
      .map(({ offset, page }) => ({ offset: offset - start, page })),
  };
}

function join(first: Text, second: Text): Text {
  const shift = first.text.length + 1;
  const turned = second.page === pageAt(first, shift) ? [] : [{ offset: shift, page: second.page }];
  const later = second.breaks.map(({ offset, page }) => ({ offset: offset + shift, page }));
  return { text: `${first.text}\n${second.text}`, page: first.page, breaks: [...first.breaks, ...turned, ...later] };
}

/** Cuts a sentence that is too long by itself, at spaces where it has them. */
function cutRun(text: string, { start, end }: TextSpan): TextSpan[] {
  const tokens = estimateTokens(text.slice(start, end));
  if (tokens <= MOST_TOKENS) return [{ start, end }];
  const most = Math.floor((MOST_TOKENS * [...text.slice(start, end)].length) / tokens / 2);
  const run = new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S.{0,${most}}`, "gsu");
  return [...text.slice(start, end).matchAll(run)].flatMap(({ index, 0: piece }) =>
    cutRun(text, { start: start + index, end: start + index + piece.length }),
  );
}

/** Cuts a long paragraph between sentences, into pieces of about one size. */
function split(paragraph: Text): Text[] {
  const total = estimateTokens(paragraph.text);
  const target = total / Math.ceil(total / MOST_TOKENS);
  const sentences = sentencesOf(paragraph.text);
  const [first, final] = [sentences[0], sentences.at(-1)];
  if (first && final && total <= MOST_TOKENS) return [slice(paragraph, { start: first.start, end: final.end })];
  const tokens = (start: number, end: number): number => estimateTokens(paragraph.text.slice(start, end));
  const pieces: TextSpan[] = [];
  for (const span of sentences.flatMap((sentence) => cutRun(paragraph.text, sentence))) {
    const last = pieces.at(-1);
    if (last && tokens(last.start, last.end) < target && tokens(last.start, span.end) <= MOST_TOKENS)
      last.end = span.end;
    else pieces.push({ ...span });
  }
  return pieces.map((piece) => slice(paragraph, piece));
}

function joinShort(texts: Text[]): Text[] {
  const joined: Text[] = [];
  for (const text of texts) {
    const last = joined.at(-1);
    const [before, own] = [estimateTokens(last?.text ?? ""), estimateTokens(text.text)];
    if (last && Math.min(before, own) < FEWEST_TOKENS && before + own <= MOST_TOKENS) {
      joined[joined.length - 1] = join(last, text);
    } else joined.push(text);
  }
  return joined;
}

/** A long table becomes several, each under the same headings. */
function tablePieces({ rows, headerRows, page }: Table): (Text & Pick<Passage, "cells">)[] {
  const headings = rows.slice(0, headerRows);
  const groups: string[][][] = [];
  for (const row of rows.slice(headerRows)) {
    const last = groups.at(-1);
    if (last && estimateTokens(tableText({ rows: [...last, row] })) <= MOST_TOKENS) last.push(row);
    else groups.push([...headings, row]);
  }
  return groups.map((group) => ({
    text: tableText({ rows: group }),
    page,
    breaks: [],
    cells: { headerRows, rows: group },
  }));
}

function withEquations(passage: Passage): Passage {
  const equations = (passage.source.document.exhibits ?? []).flatMap(({ kind, number, page, text }) => {
    if (kind !== "equation" || !number || !pagesOf(passage).includes(page)) return [];
    const isShown = passage.text.includes(text) || `${passage.text}\n`.includes(` (${number})\n`);
    return isShown ? [number] : [];
  });
  return equations.length > 0 ? { ...passage, equations } : passage;
}

function collect(source: Source): Passage[] {
  const { sections, captions, tables, footnotes } = source.document;
  const body = sections.flatMap(({ heading, paragraphs }) =>
    joinShort(paragraphs.flatMap(split)).map((text) =>
      withEquations({ ...text, source, kind: "text", section: heading }),
    ),
  );
  const aside = (kind: Passage["kind"], text: Text, label?: string): Passage => {
    const section = body.findLast(({ page }) => page <= text.page)?.section ?? "";
    return { ...text, source, kind, section, ...(label ? { label } : {}) };
  };
  const asides = [
    ...captions.flatMap((caption) => {
      const label = `${caption.kind === "table" ? "Table" : "Figure"} ${caption.number}`;
      return split(caption).map((text) => aside("caption", text, label));
    }),
    ...tables.flatMap((table) =>
      tablePieces(table).map((text) => aside("table", text, `Table ${table.number ?? ""}`.trim())),
    ),
    ...footnotes.flatMap(split).map((text) => aside("footnote", text)),
  ].sort((a, b) => a.page - b.page || (a.label ?? "").localeCompare(b.label ?? ""));
  // What floats goes after the text of its page, so that it is read near the text that speaks of it.
  const ordered: Passage[] = [];
  for (const passage of body) {
    const due = asides.findIndex(({ page }) => page >= passage.page);
    ordered.push(...asides.splice(0, due === -1 ? asides.length : due), passage);
  }
  return [...ordered, ...asides];
}

const known = new WeakMap<Source, Passage[]>();

/** A source's text, captions, tables and footnotes in reading order. No passage crosses a heading. */
export function passagesOf(source: Source): Passage[] {
  const passages = known.get(source) ?? collect(source);
  known.set(source, passages);
  return passages;
}

export function pagesOf(passage: Passage): number[] {
  return [passage.page, ...passage.breaks.map(({ page }) => page)];
}
