/** What Carrel says, as plain data. All text in a card is literal: adapters escape it and never read markup in it. */

export type Span =
  | string
  | { kind: "bold" | "italic" | "code"; text: string }
  /** Adapters show anything but an http(s) address as text. */
  | { kind: "link"; text: string; url: string }
  /** The one way to notify someone. Only code makes these, never text from a paper or a model. */
  | { kind: "mention"; text: string; accountId: string };

export type Block =
  | { kind: "heading"; text: string }
  | { kind: "paragraph"; spans: Span[] }
  | { kind: "list"; items: Span[][] }
  | { kind: "quote"; spans: Span[] }
  /** Small print. */
  | { kind: "context"; spans: Span[] }
  | { kind: "table"; header: string[]; rows: string[][] }
  | { kind: "formula"; tex: string }
  | { kind: "image"; name: string; description: string; png: Uint8Array }
  | { kind: "file"; name: string; mediaType: string; data: Uint8Array };

export interface Button {
  /** At most 32 ASCII characters, since Telegram carries 64 bytes. It comes back in the button's event. */
  id: string;
  label: string;
  style?: "primary" | "danger";
}

export interface Card {
  blocks: Block[];
  /** Shown under the card's last part. */
  buttons?: Button[];
  /** Names a thread that starts from, or is opened for, this card, where threads have names. */
  threadTitle?: string;
  /** Long reading matter, which a platform without threads folds after the first block. */
  collapsed?: boolean;
  /** Posted without a notification, where the platform can. */
  silent?: boolean;
  /** Work is still under way: the card will be edited. */
  working?: boolean;
  /** The same content for programs: a line of `--json`, or a result in the API. */
  result?: unknown;
  /** Set on a card that reports a failure. */
  error?: { code: string; message: string };
}

export const bold = (text: string): Span => ({ kind: "bold", text });
export const italic = (text: string): Span => ({ kind: "italic", text });
export const code = (text: string): Span => ({ kind: "code", text });
export const link = (text: string, url: string): Span => ({ kind: "link", text, url });
export const heading = (text: string): Block => ({ kind: "heading", text });
export const paragraph = (...spans: Span[]): Block => ({ kind: "paragraph", spans });
export const context = (...spans: Span[]): Block => ({ kind: "context", spans });
export const list = (items: Span[][]): Block => ({ kind: "list", items });
/** For items that carry their own numbers, which a list would put bullets before. */
export const numbered = (items: Span[][]): Block =>
  paragraph(...items.flatMap((item, at) => (at > 0 ? ["\n", ...item] : item)));

/** A sentence of Carrel's own wording, in which `backticks` mark what to type. */
export function prose(text: string): Span[] {
  return text
    .split(/`([^`\n]+)`/)
    .map((piece, index) => (index % 2 === 1 ? code(piece) : piece))
    .filter((span) => span !== "");
}

/** A card that is one sentence of Carrel's own wording. */
export function notice(text: string): Card {
  return { blocks: [paragraph(...prose(text))] };
}

export function plainText(spans: Span[]): string {
  return spans.map((span) => (typeof span === "string" ? span : span.text)).join("");
}
