import type { types } from "@slack/bolt";
import type { Button, Span } from "../../src/chat/cards.ts";
import { sendable } from "../shared/spans.ts";
import { shorten, spansOf, type TextBlock } from "../shared/split.ts";
import { BUTTON_LABEL_LENGTH, CHARACTERS_PER_BLOCK } from "./limits.ts";

// Text goes out as rich text, which Slack never parses. mrkdwn has no way to escape * _ ~ or `, which papers are full of.

const USER_ID = /^[UW][A-Z0-9]+$/;
const MRKDWN_MARKUP = /[*_~`]|:[\w+'-]+:/;

export function escapeText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Shortened so that it is within `limit` after escaping. */
export function escapedLabel(text: string, limit: number): string {
  const line = sendable(text).replace(/\s+/g, " ").trim();
  return escapeText(shorten(line, limit, (shown) => escapeText(shown).length)) || "…";
}

function element(span: Span): types.RichTextElement {
  if (typeof span === "string") return { type: "text", text: span };
  if (span.kind === "link") return { type: "link", text: span.text, url: span.url };
  if (span.kind !== "mention") return { type: "text", text: span.text, style: { [span.kind]: true } };
  return USER_ID.test(span.accountId) ? { type: "user", user_id: span.accountId } : element(span.text);
}

function section(spans: Span[]): types.RichTextSection {
  return { type: "rich_text_section", elements: spans.map(element) };
}

function richText(content: types.RichTextBlockElement): types.KnownBlock {
  return { type: "rich_text", elements: [content] };
}

/** Only mrkdwn can be small print, so it serves whenever it would show the spans exactly as they are. */
function smallPrint(spans: Span[]): types.KnownBlock | undefined {
  const pieces = spans.map((span) => {
    if (typeof span === "string") return escapeText(span);
    const isSimpleLink = span.kind === "link" && !span.text.includes("\n");
    return isSimpleLink ? `<${escapeText(span.url)}|${escapeText(span.text)}>` : undefined;
  });
  const text = pieces.join("");
  const isExact = !pieces.includes(undefined) && !MRKDWN_MARKUP.test(text) && !/^&gt;/m.test(text);
  if (!isExact || text.length > CHARACTERS_PER_BLOCK) return undefined;
  return { type: "context", elements: [{ type: "mrkdwn", text, verbatim: true }] };
}

export function textBlock(block: TextBlock): types.KnownBlock {
  switch (block.kind) {
    case "list":
      return richText({ type: "rich_text_list", style: "bullet", elements: block.items.map(section) });
    case "quote":
      return richText({ type: "rich_text_quote", elements: block.spans.map(element) });
    case "context":
      return smallPrint(block.spans) ?? richText(section(block.spans));
    default:
      return richText(section(spansOf(block)));
  }
}

export function codeBlock(text: string): types.KnownBlock {
  return richText({ type: "rich_text_preformatted", elements: [{ type: "text", text }] });
}

export function buttonBlock(buttons: Button[]): types.KnownBlock {
  return {
    type: "actions",
    elements: buttons.map(({ id, label, style }, index) => ({
      type: "button",
      action_id: `button-${index}`,
      value: id,
      text: { type: "plain_text", text: escapedLabel(label, BUTTON_LABEL_LENGTH), emoji: false },
      ...(style && { style }),
    })),
  };
}

/** With the comma that follows it in a list. */
export function jsonBytes(value: object): number {
  return Buffer.byteLength(JSON.stringify(value)) + 1;
}

export const measureSpan = (span: Span): number => jsonBytes(element(span));
export const LIST_ITEM_BYTES = jsonBytes(section([]));
