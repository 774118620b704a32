import { type Block, plainText, type Span } from "../../src/chat/cards.ts";
import { textOf, withText } from "./spans.ts";

/** How much of a platform's limit a span uses once it is written out, markup and escapes included. */
export type Measure = (span: Span) => number;

/** Where to cut, best first: after a paragraph, a line, a sentence, a word. */
const BREAKS = [/\n\s*\n/g, /\n/g, /[.!?]\s+|[。！？]/g, /\s+|[，；、]/g];

const graphemes = new Intl.Segmenter();

export function sizeOf(spans: Span[], measure: Measure): number {
  return spans.reduce((sum, span) => sum + measure(span), 0);
}

/** The longest start of `text` that fits, in whole characters as people see them if one fits; never half a pair. */
function fittingStart(text: string, fits: (start: string) => boolean): string {
  let low = 0;
  for (let high = text.length; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(text.slice(0, middle))) low = middle;
    else high = middle - 1;
  }
  if (low === text.length) return text;
  const start = text.slice(0, graphemes.segment(text).containing(low)?.index || low);
  return start.replace(/[\ud800-\udbff]$/, "");
}

/** For labels and names, which cannot go on in a second message. */
export function shorten(text: string, limit: number, measure = (shown: string): number => shown.length): string {
  if (measure(text) <= limit) return text;
  return `${fittingStart(text, (start) => measure(`${start}…`) <= limit).trimEnd()}…`;
}

/** Each side of the cut keeps the formatting. A cut mention notifies once. */
function cutAt(spans: Span[], offset: number): [Span[], Span[]] {
  const before: Span[] = [];
  const after: Span[] = [];
  let start = 0;
  for (const span of spans) {
    const text = textOf(span);
    const head = text.slice(0, Math.max(0, offset - start));
    const tail = text.slice(head.length);
    if (head) before.push(withText(span, head));
    if (tail) after.push(head && typeof span !== "string" && span.kind === "mention" ? tail : withText(span, tail));
    start += text.length;
  }
  return [before, after];
}

/** Moves a cut out of a formatted span, unless that span opens the piece and so cannot be kept whole. */
function outsideFormatting(spans: Span[], offset: number): number {
  let start = 0;
  for (const span of spans) {
    const end = start + textOf(span).length;
    if (offset < end) return typeof span !== "string" && start > 0 ? start : offset;
    start = end;
  }
  return offset;
}

function bestCut(spans: Span[], limit: number, measure: Measure): number {
  const text = plainText(spans).slice(0, limit + 1);
  const room = fittingStart(text, (start) => sizeOf(cutAt(spans, start.length)[0], measure) <= limit);
  if (!room) throw new RangeError(`Not one character fits in ${limit}`);
  for (const pattern of BREAKS) {
    const last = [...room.matchAll(pattern)].at(-1);
    const end = last ? last.index + last[0].length : 0;
    // An early break would waste most of a message.
    if (end > room.length / 2) return outsideFormatting(spans, end);
  }
  return outsideFormatting(spans, room.length);
}

/** Pieces of at most `limit`, whose texts join up to the original. */
export function splitSpans(spans: Span[], limit: number, measure: Measure): Span[][] {
  const pieces: Span[][] = [];
  // A link whose address leaves no room for its label can only be text.
  let rest = spans.map((span) => (measure(withText(span, "")) > limit * 0.9 ? textOf(span) : span));
  while (sizeOf(rest, measure) > limit) {
    const [piece, after] = cutAt(rest, bestCut(rest, limit, measure));
    pieces.push(piece);
    rest = after;
  }
  return rest.length > 0 ? [...pieces, rest] : pieces;
}

/** Fills groups in order. An item that `leads`, such as a heading, moves to the group of the item that follows it. */
export function pack<Item>(
  items: Item[],
  fits: (group: Item[]) => boolean,
  leads: (item: Item) => boolean = () => false,
): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && fits([...group, item])) {
      group.push(item);
      continue;
    }
    const last = group && group.length > 1 ? group.at(-1) : undefined;
    const moved = last !== undefined && leads(last) && fits([last, item]) ? (group?.splice(-1) ?? []) : [];
    groups.push([...moved, item]);
  }
  return groups;
}

export type TextBlock = Extract<Block, { kind: "heading" | "paragraph" | "list" | "quote" | "context" }>;

export function spansOf(block: TextBlock): Span[] {
  if (block.kind === "heading") return [{ kind: "bold", text: block.text }];
  return block.kind === "list" ? block.items.flat() : block.spans;
}

/** Blocks of the same kind, each within `limit`. A list parts between items, each of which costs `bulletSize` more. */
export function splitBlock(block: TextBlock, limit: number, measure: Measure, bulletSize = 0): TextBlock[] {
  if (block.kind === "list") {
    const items = block.items.flatMap((item) => splitSpans(item, limit - bulletSize, measure));
    const fits = (group: Span[][]): boolean => sizeOf(group.flat(), measure) + group.length * bulletSize <= limit;
    return pack(items, fits).map((group) => ({ kind: "list", items: group }));
  }
  return splitSpans(spansOf(block), limit, measure).map((spans) =>
    block.kind === "heading" ? { kind: "heading", text: plainText(spans) } : { kind: block.kind, spans },
  );
}
