/** Finds the captions of figures and tables. */
import type { Caption } from "../document.ts";
import { type Block, isProse } from "./blocks.ts";
import { endsSentence, IDEOGRAPH, wordCount } from "./characters.ts";
import { type BodyStyle, sameSize } from "./measure.ts";
import { CAPTION_LABEL } from "./vocabulary.ts";

export interface FoundCaption extends Pick<Caption, "kind" | "number"> {
  blocks: Block[];
}

export function markCaptions(blocks: Block[], body: BodyStyle): FoundCaption[] {
  const candidates = blocks.flatMap((block, index) => {
    const match = block.role === "body" && CAPTION_LABEL.exec(block.text);
    if (!match) return [];
    const [label, series = "", word = "", number = ""] = match;
    const kind: Caption["kind"] = /^[T表]/.test(word) ? "table" : "figure";
    const evidence = captionEvidence(block, block.text.slice(label.length), blocks[index - 1], body);
    return evidence > 0 ? [{ kind, number, key: `${series} ${kind} ${number}`, block, index, evidence }] : [];
  });
  const captions: FoundCaption[] = [];
  const strongest = Map.groupBy(
    candidates.toSorted((a, b) => b.evidence - a.evidence),
    ({ key }) => key,
  );
  for (const { kind, number, key, block, index, evidence } of candidates) {
    const best = strongest.get(key)?.[0] ?? { block, evidence };
    if (evidence < Math.min(best.evidence, 2)) continue;
    // A continued table repeats its label, and a Chinese caption is repeated in English.
    const earlier = captions.findLast((other) => other.kind === kind && other.number === number);
    const start = earlier?.blocks[0];
    const sameSeries = start && CAPTION_LABEL.exec(start.text)?.[1] === CAPTION_LABEL.exec(block.text)?.[1];
    if (
      earlier &&
      sameSeries &&
      (block.page - start.page <= 1 || /\bcont(inued|\.|d)/i.test(block.text.slice(0, 40)))
    ) {
      const isUnder = start.page === block.page && Math.abs(block.first.y - start.last.y) < 4 * block.size;
      block.role = isUnder ? "caption" : "float";
      if (block.role === "caption") earlier.blocks.push(block);
      continue;
    }
    const next = blocks[index + 1];
    const parts = next && completes(next, block, body) ? [block, next] : [block];
    for (const part of parts) part.role = "caption";
    captions.push({ kind, number, blocks: parts });
  }
  return captions;
}

/** What follows the number in a sentence that only mentions a figure: "Figure 2(a) shows", "图 2 所示". */
const MENTION = /^ ?([,;)）]|\(?[a-z]\)? \p{Ll}|[a-zA-Z][).,]|所示|中|给出|显示|列出)|^[A-Z] \p{Ll}/u;
const DOT_LEADER = /(\. ?){5}/;

/** How strongly a block's type and place say that it is a caption, not a paragraph that begins "Figure 2 shows". */
function captionEvidence(block: Block, rest: string, before: Block | undefined, body: BodyStyle): number {
  const resized = !sameSize(block.size, body.size, body);
  const labelFont = block.first.runs[0]?.font;
  const styled = labelFont?.name !== body.font.name;
  const punctuated = /^ ?([.:|：．—–-]|$)/.test(rest);
  const labelStandsOut =
    resized && (labelFont?.bold || labelFont !== block.first.runs.at(-1)?.font || IDEOGRAPH.test(rest));
  if (DOT_LEADER.test(rest) || (!labelStandsOut && (MENTION.test(rest) || /^ \p{Ll}+ /u.test(rest)))) return 0;

  const underText =
    before?.column === block.column &&
    block.first.y - before.last.y < (body.leading + 1) * block.size &&
    isProse(before, body);
  if (underText && !resized) {
    const closesSentence = !styled && !endsSentence(before.text) && /^\.?$|^\. /.test(rest);
    const lacksFigure = block.text.startsWith("F") && !punctuated;
    if (closesSentence || lacksFigure) return 0;
  }
  const centred = block.left - block.column.left > 3 * block.size;
  const signs = [punctuated, /^ ?[:|]/.test(rest), resized, styled, centred];
  return signs.filter(Boolean).length + Number(/^ \p{Lu}/u.test(rest)) / 2;
}

/** A label on a line of its own has its words below; a caption may also have a title and then its legend. */
function completes(next: Block, caption: Block, body: BodyStyle): boolean {
  const drop = next.first.y - caption.last.y;
  if (next.role !== "body" || next.page !== caption.page || drop < 0 || drop > 2.4 * caption.size) return false;
  if (next.first.wideGaps > 0 || CAPTION_LABEL.test(next.text)) return false;
  if (wordCount(caption.text.replace(CAPTION_LABEL, "")) === 0) return wordCount(next.text) > 0;
  return (
    !sameSize(next.size, body.size, body) &&
    sameSize(next.size, caption.size, body) &&
    drop < 1.5 * caption.size &&
    isProse(next, body)
  );
}
