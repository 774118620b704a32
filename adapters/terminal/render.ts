import { styleText } from "node:util";
import type { Block, Card, Span } from "../../src/chat/cards.ts";

type Style = Parameters<typeof styleText>[0];

/** A paper's text must not move the cursor, recolour the screen or reverse the line. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, " ");

/** Colours are left out by Node when the output is not a terminal. */
const styled = (style: Style, text: string): string => styleText(style, printable(text));

function inline(span: Span): string {
  if (typeof span === "string") return printable(span);
  switch (span.kind) {
    case "bold":
    case "italic":
      return styled(span.kind, span.text);
    case "code":
      return styled("cyan", span.text);
    case "link": {
      const url = printable(span.url);
      if (!/^https?:\/\/\S+$/i.test(url)) return printable(span.text);
      const text = styled("underline", span.text);
      return process.stdout.isTTY ? `\u001b]8;;${url}\u0007${text}\u001b]8;;\u0007` : `${text} <${url}>`;
    }
    case "mention":
      return printable(span.text);
  }
}

const line = (spans: Span[]): string => spans.map(inline).join("");

function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => printable(cell).padEnd(width(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** `pathOf` says where an image or a file was saved. */
function show(block: Block, pathOf: (name: string, data: Uint8Array) => string): string {
  switch (block.kind) {
    case "heading":
      return `\n${styled("bold", block.text)}`;
    case "paragraph":
      return line(block.spans);
    case "list":
      return block.items.map((item) => `• ${line(item).replaceAll("\n", "\n  ")}`).join("\n");
    case "quote":
      return `  │ ${line(block.spans).replaceAll("\n", "\n  │ ")}`;
    case "context":
      return styleText("dim", line(block.spans));
    case "table":
      return table([block.header, ...block.rows]);
    case "formula":
      return `    ${styled("cyan", block.tex)}`;
    case "image":
      return `${printable(block.description)}: ${pathOf(block.name, block.png)}`;
    case "file":
      return pathOf(block.name, block.data);
  }
}

export function renderText(card: Card, pathOf: (name: string, data: Uint8Array) => string): string {
  return card.blocks.map((block) => show(block, pathOf)).join("\n");
}
