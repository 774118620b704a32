import { code, italic, plainText, type Span } from "../../src/chat/cards.ts";
import { cleanBlock } from "../shared/clean-block.ts";
import { sendable } from "../shared/spans.ts";
import { pack, sizeOf, spansOf, splitBlock, splitSpans, type TextBlock } from "../shared/split.ts";
import { ENTITY_COST, escapeHtml, measureSpan, spansHtml } from "./html.ts";
import { MESSAGE_LENGTH, RICH_MESSAGE_BLOCKS, RICH_MESSAGE_BYTES } from "./limits.ts";

export type Written = TextBlock | { kind: "fixed"; text: string };

const BULLET = "• ";
const GAP = "\n\n";
/** One entity is kept for the fold. */
const MESSAGE_ROOM = MESSAGE_LENGTH - ENTITY_COST;
const BLOCK_ROOM = MESSAGE_ROOM - ENTITY_COST - GAP.length;

const smallPrint = (span: Span): Span => (typeof span === "string" && span.trim() ? italic(span) : span);

/** Blocks that each fit in a message. */
export function fitted(block: Written): Written[] {
  if (block.kind === "fixed") {
    return splitSpans([code(sendable(block.text))], BLOCK_ROOM, measureSpan)
      .map(plainText)
      .filter((text) => text.trim())
      .map((text) => ({ kind: "fixed", text }));
  }
  return cleanBlock(block.kind === "context" ? { ...block, spans: block.spans.map(smallPrint) } : block)
    .flatMap((clean) => splitBlock(clean, BLOCK_ROOM, measureSpan, BULLET.length + 1))
    .flatMap(cleanBlock);
}

function sizeOfBlock(block: Written): number {
  if (block.kind === "fixed") return measureSpan(code(block.text)) + GAP.length;
  const bullets = block.kind === "list" ? block.items.length * (BULLET.length + 1) : 0;
  return sizeOf(spansOf(block), measureSpan) + bullets + (block.kind === "quote" ? ENTITY_COST : 0) + GAP.length;
}

/** Quotes cannot nest, so inside the fold a quote is a plain paragraph. */
function blockHtml(block: Written, isFolded = false): string {
  if (block.kind === "fixed") return `<pre>${escapeHtml(block.text)}</pre>`;
  if (block.kind === "list") return block.items.map((item) => BULLET + spansHtml(item)).join("\n");
  const html = spansHtml(spansOf(block));
  return block.kind === "quote" && !isFolded ? `<blockquote>${html}</blockquote>` : html;
}

function joined(blocks: Written[], isFolded = false): string {
  const gapBefore = (index: number): string => (index === 0 ? "" : blocks[index - 1]?.kind === "heading" ? "\n" : GAP);
  return blocks.map((block, index) => gapBefore(index) + blockHtml(block, isFolded)).join("");
}

function folded(shown: Written[], body: Written[]): string {
  const fold = body.length > 0 ? `<blockquote expandable>${joined(body, true)}</blockquote>` : "";
  return [joined(shown), fold].filter(Boolean).join("\n");
}

/** The HTML of as few ordinary messages as will hold the blocks. Collapsed, only the very first block shows. */
export function ordinaryMessages(blocks: Written[], collapsed = false): string[] {
  const sized = blocks.map((block) => ({ block, size: sizeOfBlock(block) }));
  return pack(
    sized,
    (group) => group.reduce((sum, { size }) => sum + size, 0) <= MESSAGE_ROOM,
    ({ block }) => block.kind === "heading",
  ).map((group, index) => {
    const held = group.map(({ block }) => block);
    if (!collapsed) return joined(held);
    return index === 0 ? folded(held.slice(0, 1), held.slice(1)) : folded([], held);
  });
}

const richLine = (spans: Span[]): string => spansHtml(spans).replaceAll("\n", "<br>");

function richBlock(block: Written): string {
  if (block.kind === "fixed") return blockHtml(block);
  if (block.kind === "list") return `<ul>${block.items.map((item) => `<li>${richLine(item)}</li>`).join("")}</ul>`;
  const tag = block.kind === "quote" ? "blockquote" : "p";
  return `<${tag}>${richLine(spansOf(block))}</${tag}>`;
}

/** One rich message that opens from its first block, or undefined if even that cannot hold the blocks. */
export function richMessage([first, ...rest]: Written[]): string | undefined {
  if (!first) return undefined;
  const isLine = first.kind !== "fixed" && first.kind !== "list";
  const body = isLine ? rest : [first, ...rest];
  const summary = isLine ? richLine(spansOf(first)) : "…";
  const html = `<details><summary>${summary}</summary>${body.map(richBlock).join("")}</details>`;
  // Telegram may wrap the text of a list item or quote in a paragraph, which counts as a block too.
  const blocks = body.reduce((sum, block) => sum + 2 * (block.kind === "list" ? block.items.length + 1 : 1), 1);
  const bytes = Buffer.byteLength(html.replaceAll("<br>", "\n").replace(/<[^>]*>/g, ""));
  return blocks <= RICH_MESSAGE_BLOCKS && bytes <= RICH_MESSAGE_BYTES ? html : undefined;
}
