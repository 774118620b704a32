/** Sets aside the text inside figures and tables, footnotes and other small print. */
import { type Block, isProse, type Role } from "./blocks.ts";
import type { FoundCaption } from "./captions.ts";
import { endsSentence, wordCount } from "./characters.ts";
import { type BodyStyle, sameSize } from "./measure.ts";

const RAISED_MARK = /^(\^\{|[*∗†‡§¶①-⑩])/;
const LEVEL_MARK = /^\d{1,2}[ .]?\p{Lu}/u;
const RELATION = /[=＝≤≥∼～≈]/;
/** Small print on the first page that runs longer than this is the paper's own text. */
const MOST_NOTICE_LINES = 6;

/** Spreads from each caption, up and down its page, over whatever is not running text. */
export function markFloatContent(
  blocks: Block[],
  captions: FoundCaption[],
  body: BodyStyle,
  abstract: Set<Block>,
): void {
  const pages = Map.groupBy(blocks, (block) => block.page);
  for (const {
    kind,
    blocks: [caption],
  } of captions) {
    if (!caption) continue;
    const [left, right] = [Math.min(caption.left, caption.column.left), Math.max(caption.right, caption.column.right)];
    const stacked = (pages.get(caption.page) ?? []).filter((block) => block.left < right && block.right > left);
    const above = stacked.filter((block) => block.last.y < caption.first.y).sort((a, b) => b.last.y - a.last.y);
    const below = stacked.filter((block) => block.first.y > caption.last.y).sort((a, b) => a.first.y - b.first.y);
    for (const side of kind === "table" || above.length === 0 ? [above, below] : [above]) {
      for (const block of side) {
        if (block.role === "caption" && captions.some((other) => other.blocks[0] === block)) break;
        if (block.role === "heading" || abstract.has(block)) break;
        if (block.role !== "body") continue;
        if (RAISED_MARK.test(block.text) && side === below && kind === "figure") break;
        if (side === below && leadsIntoProse(block, side[side.indexOf(block) + 1], body)) break;
        if (sameSize(block.size, body.size, body) && readsAsBody(block, body)) break;
        // Methods and back matter are often set small; a table's notes are shorter than this.
        if (
          block.lines.length > (block.size > 0.92 * body.size ? 2 : 5) &&
          Math.abs(block.size - body.size) < 0.15 * body.size &&
          block.lines.every((line) => line.wideGaps === 0) &&
          isProse(block, body)
        )
          break;
        block.role = "float";
      }
    }
  }
}

/** A short line at the margin, hard on a paragraph: a heading that was not recognised, which must not be lost. */
function leadsIntoProse(block: Block, next: Block | undefined, body: BodyStyle): boolean {
  if (next?.role !== "body" || next.column !== block.column || block.lines.length > 2 || block.last.wideGaps > 1)
    return false;
  const close = next.first.y - block.last.y < (body.leading + 0.7) * body.size;
  return (
    close &&
    block.left < next.left + 2 * block.size &&
    wordCount(block.text) > 0 &&
    next.lines.length > 1 &&
    isProse(next, body)
  );
}

function readsAsBody(block: Block, body: BodyStyle): boolean {
  if (isProse(block, body)) return true;
  const atMargin = Math.abs(block.left - block.column.left) < 2.5 * block.size;
  const numberedFormula =
    /\(\d+(\.\d+)?[a-z]?\)$/.test(block.text) && block.column.right - block.right < 2 * block.size;
  return numberedFormula || (atMargin && endsSentence(block.text) && block.lines.every((line) => line.wideGaps === 0));
}

const isSmall = (block: Block, body: BodyStyle): boolean =>
  block.size < body.size && !sameSize(block.size, body.size, body);

interface Surroundings {
  before: Block | undefined;
  after: Block | undefined;
  /** The page's headings and text of the body's size. */
  text: Block[];
  prose: Block[];
  onFirstPage: boolean;
}

/** Sorts what is left into footnotes, scraps of figures, tables without captions, and paragraphs, which stay. */
export function markSmallPrint(blocks: Block[], body: BodyStyle, abstract: Set<Block>): void {
  for (const [number, page] of Map.groupBy(blocks, (block) => block.page)) {
    const text = page.filter((block) => block.role === "heading" || (block.role === "body" && !isSmall(block, body)));
    const prose = text.filter((block) => isProse(block, body));
    for (const [index, block] of page.entries()) {
      if (block.role !== "body" || abstract.has(block)) continue;
      const around = {
        before: page[index - 1],
        after: page[index + 1],
        text,
        prose,
        onFirstPage: number === blocks[0]?.page,
      };
      block.role = isSmall(block, body) ? roleOfSmall(block, around, body) : roleOfFullSize(block, around);
    }
  }
}

function roleOfFullSize(block: Block, { after, prose }: Surroundings): Role {
  const closesColumn =
    after?.column !== block.column && prose.some((other) => other.column === block.column && other !== block);
  if (closesColumn && RAISED_MARK.test(block.text) && block.lines.length < 4 && wordCount(block.text) > 2)
    return "footnote";
  const rows = block.lines.filter((line) => line.wideGaps > 1).length;
  const tabular = rows > 2 && rows > 0.6 * block.lines.length;
  return tabular && prose.length > 0 && !RELATION.test(block.text) ? "float" : "body";
}

function roleOfSmall(block: Block, { before, after, text, prose, onFirstPage }: Surroundings, body: BodyStyle): Role {
  const stacked = (other: Block): boolean => other.left < block.right && other.right > block.left;
  const atFoot = !text.some((other) => stacked(other) && other.first.y > block.last.y);
  const carriesOn = before?.role === "heading" || (before?.role === "body" && sameSize(before.size, block.size, body));
  const isNote = RAISED_MARK.test(block.text) || (!carriesOn && (prose.some(stacked) || LEVEL_MARK.test(block.text)));
  const underNote = before?.role === "footnote" && before.column === block.column;
  if (atFoot && (isNote || underNote) && wordCount(block.text) > 1) return "footnote";

  const inSidebar =
    prose.length > 0 && !prose.some(stacked) && block.column.right - block.column.left < 0.6 * body.width;
  const isNotice = inSidebar || (prose.length > 0 && block.lines.length <= MOST_NOTICE_LINES);
  if (onFirstPage && !carriesOn && isNotice && (inSidebar || !leadsIntoProse(block, after, body))) return "furniture";
  const inText =
    before?.role === "body" && before.column === block.column && block.first.y - before.last.y < 3 * body.size;
  const isFormula = inText && RELATION.test(block.text);
  const reads = isProse(block, body) || (carriesOn && wordCount(block.text) > 2) || leadsIntoProse(block, after, body);
  return !inSidebar && (reads || isFormula) ? "body" : "float";
}
