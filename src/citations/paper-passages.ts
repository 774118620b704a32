import type { Document, Paragraph, Table } from "../documents/document.ts";
import { CELL_SEPARATOR } from "./cells.ts";
import type { Passage, Source } from "./citation.ts";

export function tableText({ rows }: Pick<Table, "rows">): string {
  return rows.map((cells) => cells.join(CELL_SEPARATOR)).join("\n");
}

const known = new WeakMap<Source, Passage[]>();

/** All that can be quoted from a source, a paragraph at a time. Running heads and stamps are no part of it. */
export function paperPassages(source: Source): Passage[] {
  const passages = known.get(source) ?? split(source, source.document);
  known.set(source, passages);
  return passages;
}

function split(source: Source, { sections, captions, tables, footnotes, references }: Document): Passage[] {
  const passage = (kind: Passage["kind"], { text, page, breaks }: Omit<Paragraph, "boxes">, section = ""): Passage => ({
    source,
    kind,
    section,
    text,
    page,
    breaks,
  });
  return [
    ...sections.flatMap(({ heading, paragraphs }) => paragraphs.map((text) => passage("text", text, heading))),
    ...captions.map((caption) => ({
      ...passage("caption", caption),
      label: `${caption.kind === "table" ? "Table" : "Figure"} ${caption.number}`,
    })),
    ...tables.map((table) => ({
      ...passage("table", { text: tableText(table), page: table.page, breaks: [] }),
      label: table.number && `Table ${table.number}`,
      cells: table,
    })),
    ...footnotes.map((text) => passage("footnote", text)),
    ...references.map((text) => passage("reference", text)),
  ];
}
