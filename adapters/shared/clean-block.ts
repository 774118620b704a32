import { plainText, type Span } from "../../src/chat/cards.ts";
import { cleanSpans, sendable } from "./spans.ts";
import type { TextBlock } from "./split.ts";

const shows = (spans: Span[]): boolean => plainText(spans).trim() !== "";

/** The block with its spans cleaned, or nothing if it would show nothing: platforms refuse empty blocks. */
export function cleanBlock(block: TextBlock): TextBlock[] {
  if (block.kind === "heading") {
    const text = sendable(block.text);
    return text.trim() ? [{ kind: "heading", text }] : [];
  }
  if (block.kind === "list") {
    const items = block.items.map(cleanSpans).filter(shows);
    return items.length > 0 ? [{ kind: "list", items }] : [];
  }
  const spans = cleanSpans(block.spans);
  return shows(spans) ? [{ kind: block.kind, spans }] : [];
}
