import type { Span } from "../../src/chat/cards.ts";

/** Longer addresses are refused by one platform or another. */
const MAX_ADDRESS_LENGTH = 2000;

export function textOf(span: Span): string {
  return typeof span === "string" ? span : span.text;
}

export function withText(span: Span, text: string): Span {
  return typeof span === "string" ? text : { ...span, text };
}

/** Mends half surrogate pairs and drops control characters, either of which can get a whole message refused. */
export function sendable(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])\p{Cc}/gu, "");
}

/** An http(s) address with every character that could end a link's markup encoded; otherwise undefined. */
export function webAddress(url: string): string | undefined {
  const parsed = URL.parse(url);
  if (parsed?.protocol !== "https:" && parsed?.protocol !== "http:") return undefined;
  const address = parsed.href.replace(/[<>|"`\\ ]/g, encodeURIComponent);
  return address.length <= MAX_ADDRESS_LENGTH ? address : undefined;
}

function cleanSpan(span: Span): Span {
  const text = sendable(textOf(span));
  if (typeof span === "string" || span.kind !== "link") return withText(span, text);
  const url = webAddress(span.url);
  return url ? { kind: "link", text: text.trim() ? text : url, url } : text;
}

/** Spans that any platform can show: none is empty, and every link is a web address with a label. */
export function cleanSpans(spans: Span[]): Span[] {
  return spans.map(cleanSpan).filter((span) => textOf(span) !== "");
}
