/** Joins body blocks into paragraphs, across columns, pages and floats, and files them under their headings. */
import type { Section } from "../document.ts";
import { type Block, isProse } from "./blocks.ts";
import { endsSentence, withoutScripts, wordCount } from "./characters.ts";
import type { Compose } from "./compose.ts";
import type { Heading } from "./headings.ts";
import { type BodyStyle, sameSize } from "./measure.ts";
import { ABSTRACT_LABEL, KEYWORDS_LABEL, LIST_MARK } from "./vocabulary.ts";

type Draft = Omit<Section, "paragraphs"> & { blocks: Block[] };

const FOOTNOTE_MARK = /(?<=\p{L}{3}|\W)\^\{[^}]*\}$/u;
/** How many stray blocks may lie between the halves of a sentence that a column break has parted. */
const MOST_STRAYS = 6;

export function headingText(block: Block, compose: Compose): string {
  return withoutScripts(compose(block.lines).text.replace(FOOTNOTE_MARK, "")).trim();
}

export function buildSections(
  blocks: Block[],
  headings: Map<Block, Heading>,
  abstract: Set<Block>,
  body: BodyStyle,
  compose: Compose,
): Section[] {
  const drafts: Draft[] = [];
  let current: Draft | undefined;
  let inAbstract = false;
  for (const block of blocks) {
    const heading = block.role === "heading" ? headings.get(block) : undefined;
    if (heading) {
      current = { heading: headingText(block, compose), ...heading, page: block.page, blocks: [] };
      drafts.push(current);
      inAbstract = false;
    } else if (block.role === "body") {
      const crossesAbstract = inAbstract !== abstract.has(block);
      inAbstract = abstract.has(block);
      if (!current || (crossesAbstract && current.blocks.length > 0)) {
        const label = inAbstract ? ABSTRACT_LABEL.exec(block.text)?.[0].replace(/\P{L}/gu, "") : "";
        current = { heading: label ?? "", level: 1, page: block.page, blocks: [] };
        drafts.push(current);
      }
      const before = drafts.at(-2);
      if (before && resumesAfterBox(block, current, before, body)) current = before;
      current.blocks.push(block);
    }
  }
  return drafts.map(({ blocks, ...section }) => ({
    ...section,
    paragraphs: joinBlocks(blocks, body).map((parts) => compose(parts.flatMap((block) => block.lines))),
  }));
}

/** A box with its own heading and type can interrupt a section in the middle of a sentence. */
function resumesAfterBox(block: Block, box: Draft, section: Draft, body: BodyStyle): boolean {
  const end = section.blocks.at(-1);
  if (!end || box.number || box.blocks.length === 0 || !/^\p{Ll}/u.test(block.text) || endsSentence(end.text))
    return false;
  const isLikeEnd = (other: Block): boolean =>
    other.font.name === end.font.name && sameSize(other.size, end.size, body);
  return isProse(end, body) && isLikeEnd(block) && !box.blocks.some(isLikeEnd);
}

function joinBlocks(blocks: Block[], body: BodyStyle): Block[][] {
  const paragraphs: Block[][] = [];
  for (const block of blocks) {
    const recent = paragraphs.slice(-MOST_STRAYS);
    const latest = recent.at(-1);
    const open = latest && carriesOn(block, latest, body) ? latest : interrupted(block, recent, body);
    if (open) open.push(block);
    else paragraphs.push([block]);
  }
  return paragraphs;
}

/** The paragraph whose sentence this block finishes, when a float without a caption has come between. */
function interrupted(block: Block, recent: Block[][], body: BodyStyle): Block[] | undefined {
  if (!/^\p{Ll}/u.test(block.text) || !isProse(block, body)) return undefined;
  const open = recent.findLast((parts) =>
    parts.some((part) => isProse(part, body) && sameSize(part.size, block.size, body)),
  );
  const end = open?.at(-1);
  if (!open || !end || end.column === block.column || endsSentence(end.text)) return undefined;
  return end.column.right - end.last.right < 2 * end.size && carriesOn(block, open, body) ? open : undefined;
}

function carriesOn(block: Block, paragraph: Block[], body: BodyStyle): boolean {
  const before = paragraph.at(-1);
  if (!before || KEYWORDS_LABEL.test(block.text) || LIST_MARK.test(block.text)) return false;
  if (!sameSize(block.size, before.size, body) || block.page > before.page + 3) return false;
  const wordy = (some: Block): boolean =>
    isProse(some, body) || (wordCount(some.text) > 0 && !/[=≤≥∑]/.test(some.text) && some.last.wideGaps === 0);
  const near = block.column === before.column && block.first.y - before.last.y < 3.5 * block.size;
  // The rows of a displayed formula, with its fractions and limits, stay together.
  const isDisplayed = (some: Block): boolean =>
    !isProse(some, body) && some.left - some.column.left > 1.5 * some.size && !/\p{L}{4} \p{L}{4}/u.test(some.text);
  if (near && isDisplayed(block) && isDisplayed(before)) return true;
  if (!wordy(block) || !wordy(before)) return false;

  const full = Math.min(before.column.right, before.lines.length > 2 ? before.right : Infinity) - before.last.right;
  if (/^\p{Ll}/u.test(block.text)) return !endsSentence(before.text) || (!near && full < 2 * before.size);
  if (near) return false;
  const margin = block.lines[1]?.left ?? block.column.left;
  if (block.first.left - margin > 0.6 * block.size) return false;
  if (!endsSentence(before.text)) return full < 6 * before.size && isProse(before, body);
  return full < 0.5 * before.size && block.first.runs[0]?.font.name === before.font.name;
}
