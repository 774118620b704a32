import type { Passage, Source } from "../citations/citation.ts";
import { tableText } from "../citations/paper-passages.ts";
import { type Paragraph, pageAt, type Table } from "../documents/document.ts";
import { estimateTokens } from "../models/tokens.ts";
import { sentencesOf, type TextSpan } from "./sentences.ts";

/** Small enough that several fit the smallest context, and that "the figure stands in its passage" means something. */
const MOST_TOKENS = 360;
/** A shorter paragraph, such as a displayed formula, makes no sense without its neighbour. */
const FEWEST_TOKENS = 60;
/** Text with no sentence ends is cut at this length, which fits MOST_TOKENS in Chinese too. */
const RUN_CHARACTERS = 300;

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

function cutRun(text: string, { start, end }: TextSpan): TextSpan[] {
  if (estimateTokens(text.slice(start, end)) <= MOST_TOKENS) return [{ start, end }];
  const run = new RegExp(`\\S.{0,${RUN_CHARACTERS}}(?=\\s|$)|\\S.{0,${RUN_CHARACTERS}}`, "gsu");
  return [...text.slice(start, end).matchAll(run)].map(({ index, 0: piece }) => ({
    start: start + index,
    end: start + index + piece.length,
  }));
}

/** Cuts a long paragraph between sentences, into pieces of about one size. */
function split(paragraph: Text): Text[] {
  const total = estimateTokens(paragraph.text);
  const target = total / Math.ceil(total / MOST_TOKENS);
  const pieces: (TextSpan & { tokens: number })[] = [];
  for (const span of sentencesOf(paragraph.text).flatMap((sentence) => cutRun(paragraph.text, sentence))) {
    const tokens = estimateTokens(paragraph.text.slice(span.start, span.end));
    const last = pieces.at(-1);
    if (last && (total <= MOST_TOKENS || (last.tokens < target && last.tokens + tokens <= MOST_TOKENS))) {
      last.end = span.end;
      last.tokens += tokens;
    } else pieces.push({ ...span, tokens });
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

function collect(source: Source): Passage[] {
  const { sections, captions, tables, footnotes } = source.document;
  const body = sections.flatMap(({ heading, paragraphs }) =>
    joinShort(paragraphs.flatMap(split)).map((text): Passage => ({ ...text, source, kind: "text", section: heading })),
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
