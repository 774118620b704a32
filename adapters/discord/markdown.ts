import type { Span } from "../../src/chat/cards.ts";
import { spansOf, type TextBlock } from "../shared/split.ts";

const ZERO_WIDTH_SPACE = "\u200b";
const MARKS = { bold: "**", italic: "*", code: "`" };
const PREFIXES = { heading: "### ", quote: "> ", context: "-# ", paragraph: "" };
/** The most that a line's prefix and its line break add. */
export const LINE_COST = 5;

export const isUserId = (id: string): boolean => /^\d{1,20}$/.test(id);

/** A colon can open an address or an emoji, and a dash or a number can open a list. */
function escapeText(text: string): string {
  return text
    .replace(/[\\*_~`|<>[\]#@]|:(?!\s)/g, "\\$&")
    .replace(/^([^\S\n]*)([-+])/gm, "$1\\$2")
    .replace(/^([^\S\n]*\d*)\.(?!\S)/gm, "$1\\.");
}

/** Marks each line by itself and leaves its outer spaces outside, as Discord's marks need. */
function marked(text: string, mark: string, write: (words: string) => string): string {
  return text.replace(/\S(?:[^\n]*\S)?/g, (words) => `${mark}${write(words)}${mark}`);
}

/** Escapes cannot be relied on in a label, and Discord unmasks one that holds an address or an emoji. */
function isSafeLabel(label: string): boolean {
  const inner = label.replace(/^\[(.+)\]$/, "$1");
  return inner.trim() !== "" && !/[\\*_~`|<>[\]@\n\p{Extended_Pictographic}]|:\S|\w\.[a-z]{2}/iu.test(inner);
}

function writeLink(label: string, url: string): string {
  const address = url.replaceAll("(", "%28").replaceAll(")", "%29");
  if (label === url) return `<${address}>`;
  return isSafeLabel(label) ? `[${label}](<${address}>)` : `${escapeText(label)} [→](<${address}>)`;
}

function writeSpan(span: Span): string {
  if (typeof span === "string") return escapeText(span);
  if (span.kind === "link") return writeLink(span.text, span.url);
  if (span.kind === "mention") return isUserId(span.accountId) ? `<@${span.accountId}>` : escapeText(span.text);
  if (span.kind !== "code") return marked(span.text, MARKS[span.kind], escapeText);
  // Nothing escapes a backtick inside code.
  return span.text.includes("`") ? escapeText(span.text) : marked(span.text, MARKS.code, (words) => words);
}

function writeSpans(spans: Span[]): string {
  return spans.map(writeSpan).reduce((written, next) => {
    const wouldFuse = /^[*`]/.test(next) && written.endsWith(next.charAt(0));
    return `${written}${wouldFuse ? ZERO_WIDTH_SPACE : ""}${next}`;
  }, "");
}

export function measureSpan(span: Span): number {
  const written = writeSpan(span);
  return written.length + ZERO_WIDTH_SPACE.length + (written.split("\n").length - 1) * LINE_COST;
}

const linesOf = (spans: Span[]): string[] => writeSpans(spans).trim().split("\n");

export function writeBlock(block: TextBlock): string {
  if (block.kind === "list") {
    const items = block.items.map((item) => linesOf(item).join("\n  "));
    return items.flatMap((item) => (item ? [`- ${item}`] : [])).join("\n");
  }
  const lines = linesOf(block.kind === "heading" ? [block.text] : spansOf(block));
  if (block.kind === "paragraph") return lines.join("\n");
  return lines.flatMap((line) => (line.trim() ? [`${PREFIXES[block.kind]}${line.trim()}`] : [])).join("\n");
}

/** No run of backticks is left that could close the block. */
export function writeCodeBlock(text: string): string {
  return `\`\`\`\n${text.replace(/`(?=`)/g, `\`${ZERO_WIDTH_SPACE}`)}\n\`\`\``;
}
