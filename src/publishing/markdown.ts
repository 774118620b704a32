import type { Block, Span } from "../chat/cards.ts";
import type { Run } from "../citations/reference-list.ts";
import { type Inline, type Layout, type Part, printable, runsOf } from "./layout.ts";

/** Dollars, carets and tildes are markup on GitHub and in Pandoc. */
const escapeMarkdown = (text: string): string => text.replace(/[\\`*_[\]<>|~$^#]|&(?=#?\w+;)/g, "\\$&");

/** Stars count as emphasis only where a space, a mark or a letter stands on the right side of them. */
function face({ text, italic, bold, raised }: Run, before: string, after: string): string {
  const [, lead = "", words = "", trail = ""] = /^(\s*)(.*?)(\s*)$/su.exec(text) ?? [];
  if (!words || !(italic || bold || raised)) return escapeMarkdown(text);
  const opens = /(?:^|\s)$/.test(before + lead);
  const closes = /^(?:[\s.,;:]|$)/.test(trail + after);
  const [stars, tag] = bold ? ["**", "b"] : ["*", "i"];
  const inner = escapeMarkdown(words);
  if (raised) return `${lead}<sup>${inner}</sup>${trail}`;
  return lead + (opens && closes ? stars + inner + stars : `<${tag}>${inner}</${tag}>`) + trail;
}

function line(inlines: (Inline & { url?: string })[]): string {
  const runs: (Run & { url?: string })[] = runsOf(inlines).filter(({ text }) => text);
  const pieces = runs.map((run, index) => {
    const words = face(run, runs[index - 1]?.text ?? "", runs[index + 1]?.text ?? "");
    const url = run.url?.replace(/[\s<>|\\]/g, encodeURIComponent) ?? "";
    return /^https?:\/\//i.test(url) ? `[${words}](<${url}>)` : words;
  });
  // It must not start a list, a rule or a table of its own.
  return pieces
    .join("")
    .trim()
    .replace(/^(?=[-+=:])|(?<=^\d+)(?=[.)](?:\s|$))/, "\\");
}

export function markdownTable(header: string[], rows: string[][]): string {
  const titles = header.map((title) => escapeMarkdown(printable(title)));
  return [titles, titles.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function partText(part: Part): string[] {
  switch (part.kind) {
    case "heading":
      return [`## ${escapeMarkdown(part.text)}`];
    case "paragraph":
      return [line(part.inlines)];
    case "list":
      return [part.items.map((item) => `- ${line(item)}`).join("\n")];
    case "figure":
      return [`![${escapeMarkdown(part.caption)}](${encodeURIComponent(part.name)})`];
    case "table": {
      const rows = part.rows.map((row) => row.map(line));
      return [line([{ text: part.caption, bold: true }]), markdownTable(part.header, rows)];
    }
    case "references":
      return [`## ${part.heading}`, ...part.entries.map(({ label, runs }) => line([{ text: `${label} ` }, ...runs]))];
  }
}

export function writeMarkdown({ title, parts }: Layout): string {
  return `${[`# ${escapeMarkdown(title)}`, ...parts.flatMap(partText)].filter(Boolean).join("\n\n")}\n`;
}

export function markdownSpans(spans: Span[]): string {
  const flat = (text: string): string => text.replace(/\s+/g, " ");
  return line(
    spans.map((span) => {
      if (typeof span === "string") return { text: flat(span) };
      const { kind, text } = span;
      return {
        text: flat(text),
        bold: kind === "bold",
        italic: kind === "italic",
        ...(kind === "link" && { url: span.url }),
      };
    }),
  );
}

/** A card's headings, lists and paragraphs, escaped as strictly as a manuscript. */
export function markdownBlocks(blocks: Block[]): string {
  const texts = blocks.flatMap((block) => {
    if (block.kind === "heading") return `## ${escapeMarkdown(printable(block.text))}`;
    if (block.kind === "list") return block.items.map((item) => `- ${markdownSpans(item)}`).join("\n");
    return "spans" in block ? markdownSpans(block.spans) : [];
  });
  return texts.join("\n\n");
}
