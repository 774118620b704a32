import type { Span } from "../../src/chat/cards.ts";
import { textOf } from "../shared/spans.ts";
import { ENTITIES_PER_MESSAGE, MESSAGE_LENGTH } from "./limits.ts";

const WORD_JOINER = "\u2060";
/** Also at the end of a span, since the next one could supply the name. Addresses and DOIs are left whole. */
const LIVE_SIGN = /(?<![A-Za-z0-9])@(?=\w|$)|(?<![A-Za-z0-9/])\/(?=\w|$)/g;
const TAGS = { bold: "b", italic: "i", code: "code" };

/** Charging this much of a message's length for each entity keeps their number within the limit too. */
export const ENTITY_COST = Math.ceil(MESSAGE_LENGTH / ENTITIES_PER_MESSAGE);

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}

/** Telegram finds @names and /commands in plain text whatever the markup, so an unseen character breaks them. */
function defuse(text: string): string {
  return text.replace(LIVE_SIGN, `$&${WORD_JOINER}`);
}

/** Nothing is detected inside code, so a command there can be copied as it is. */
function shownText(span: Span): string {
  return typeof span !== "string" && span.kind === "code" ? span.text : defuse(textOf(span));
}

/** Addresses are not shown, but Telegram refuses a message whose entities are too long in all. */
export function measureSpan(span: Span): number {
  if (typeof span === "string") return defuse(span).length;
  return shownText(span).length + Math.max(ENTITY_COST, span.kind === "link" ? Math.ceil(span.url.length / 2) : 0);
}

function spanHtml(span: Span): string {
  const text = escapeHtml(shownText(span));
  if (typeof span === "string") return text;
  if (span.kind === "link") return `<a href="${escapeHtml(span.url)}">${text}</a>`;
  if (span.kind !== "mention") return `<${TAGS[span.kind]}>${text}</${TAGS[span.kind]}>`;
  return /^\d+$/.test(span.accountId) ? `<a href="tg://user?id=${span.accountId}">${text}</a>` : text;
}

export function spansHtml(spans: Span[]): string {
  return spans.map(spanHtml).join("");
}
