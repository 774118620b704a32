/** A paper's text in Markdown, where nothing in it may become a link, a picture, a heading or HTML. */
import type { Table } from "./document.ts";

export function escaped(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .split(/([\^_]\{[^{}]*\})/)
    .map((part, index) => {
      if (index % 2 === 0) return literal(part);
      const tag = part.startsWith("^") ? "sup" : "sub";
      return `<${tag}>${literal(part.slice(2, -1))}</${tag}>`;
    })
    .join("");
}

const literal = (text: string): string => text.replace(/[\\`*_[\]<>|$~#]|&(?=#?\w+;)/g, "\\$&");

/** For the start of a line, where a dash or a number would open a list. */
export const asParagraph = (markdown: string): string => markdown.trim().replace(/^[-+=]|(?<=^\d+)[.)](?= |$)/, "\\$&");

export function tableOf({ headerRows, rows }: Pick<Table, "headerRows" | "rows">): string {
  const columns = Array.from({ length: Math.max(1, ...rows.map((row) => row.length)) }, (_, column) => column);
  // Markdown has one row of headings, so stacked ones are joined.
  const headings = columns.map((column) => [...new Set(rows.slice(0, headerRows).map((row) => row[column]))].join(" "));
  const line = (cells: string[]): string => `| ${columns.map((at) => escaped(cells[at] ?? "").trim()).join(" | ")} |`;
  return [line(headings), line(columns.map(() => "---")), ...rows.slice(headerRows).map(line)].join("\n");
}

/** The same formula to TeX, but harmless in a viewer that knows no formulas. */
export function formulaOf(tex: string, number: string | undefined): string {
  const tag = number && !tex.includes("\\tag") ? ` \\tag{${number.replace(/[^\w.′'-]/g, "")}}` : "";
  const body = tex
    .replace(/(?<!\\)%.*/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replaceAll("<", "\\lt ")
    .replace(/\](?=[(:])|\$(?=\$)/g, "$& ")
    .replace(/^ ?(?=[`~#>])/, "{}");
  return `$$\n${body.trim()}${tag}\n$$`;
}
