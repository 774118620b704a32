import type { Block, Span } from "./cards.ts";

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>|]/g, "\\$&").replace(/\s*\n\s*/g, " ");

function inline(span: Span): string {
  if (typeof span === "string") return escaped(span);
  switch (span.kind) {
    case "bold":
      return `**${escaped(span.text)}**`;
    case "italic":
      return `*${escaped(span.text)}*`;
    case "code":
      return `\`${span.text.replaceAll("`", "'")}\``;
    case "link": {
      const url = span.url.replace(/[\s<>]/g, encodeURIComponent);
      return /^https?:\/\//i.test(url) ? `[${escaped(span.text)}](<${url}>)` : escaped(span.text);
    }
    case "mention":
      return escaped(span.text);
  }
}

/** A line that starts like a heading or a list item would become one. */
const line = (spans: Span[]): string =>
  spans
    .map(inline)
    .join("")
    .replace(/^(\s*)([#+-])/, "$1\\$2");

const tableRow = (cells: string[]): string => `| ${cells.map(escaped).join(" | ")} |`;

function section(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `## ${escaped(block.text)}`;
    case "paragraph":
    case "context":
      return line(block.spans);
    case "quote":
      return `> ${line(block.spans)}`;
    case "list":
      return block.items.map((item) => `- ${line(item)}`).join("\n");
    case "table":
      return [block.header, block.header.map(() => "---"), ...block.rows].map(tableRow).join("\n");
    case "formula":
      return `$$\n${block.tex.replaceAll("$$", "")}\n$$`;
    case "image":
    case "file":
      return `(${escaped(block.name)})`;
  }
}

/** A card's blocks as CommonMark, for programs and files. */
export function toMarkdown(blocks: Block[]): string {
  return blocks.map(section).join("\n\n");
}
