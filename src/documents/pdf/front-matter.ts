/** Finds the title, the authors and the abstract, and takes the title block out of the body. */
import { findAuthors } from "./authors.ts";
import { type Block, isProse } from "./blocks.ts";
import { endsSentence, IDEOGRAPH, lettersOf, withoutScripts, wordCount } from "./characters.ts";
import type { Heading } from "./headings.ts";
import type { Line } from "./lines.ts";
import { type BodyStyle, sameSize } from "./measure.ts";
import { readNumber } from "./numbering.ts";
import type { Sheet } from "./sheets.ts";
import { ABSTRACT_LABEL, KEYWORDS_LABEL, namesMainPart } from "./vocabulary.ts";

export interface TitleBlock {
  title: Line[];
  authors: string[];
  /** The label "Abstract", or the block that it opens, or else the first long paragraph. */
  abstractStart: Block | undefined;
}

const MASTHEAD =
  /^((\w+ ){0,2}journal of|proceedings of|(ieee|acm) transactions|arxiv:)|^((original|research|review|regular|short|open|technical) ?)+(articles?|papers?|access|report|research)?$|^https?:|^www\.|学报$/i;
const ABSTRACT_WORDS = 35;
const TITLE_PAGES = 3;

function opensBody(block: Block): boolean {
  const number = readNumber(block.text);
  const isFirstSection =
    number?.printed === "1" && block.font.bold && block.lines.length === 1 && !/,/.test(block.text);
  return isFirstSection || namesMainPart(number?.title ?? block.text);
}

export function markTitleBlock(blocks: Block[], sheets: Sheet[], body: BodyStyle): TitleBlock {
  const sheet = sheets.slice(0, TITLE_PAGES).find(({ number }) => blocks.some((block) => block.page === number));
  const page = blocks.filter((block) => block.page === sheet?.number && block.role === "body");
  const lines = page.flatMap((block) => block.lines).sort((a, b) => a.y - b.y || a.left - b.left);
  const title = findTitle(lines, sheet?.height ?? 0, body);
  const titleEnd = title.at(-1)?.y ?? 0;

  const early = blocks.slice(0, 200).filter((block) => block.page <= (sheet?.number ?? 0) + 8);
  const opening = early.findIndex((block) => opensBody(block) && readNumber(block.text));
  const labels = early
    .slice(0, opening < 0 ? undefined : opening)
    .filter(
      (block) =>
        (ABSTRACT_LABEL.test(block.text) || (block.page === sheet?.number && /^summary$/i.test(block.text))) &&
        !/^\p{Ll}{2}/u.test(block.text.replace(ABSTRACT_LABEL, "")),
    );
  // A paper with abstracts in two languages is known by the one in its title's.
  const isChinese = (text = ""): boolean => IDEOGRAPH.test(text.slice(0, 20));
  const labelled = labels.find((block) => isChinese(block.text) === isChinese(title[0]?.text)) ?? labels[0];
  const sidebar = page.filter((block) => inSidebar(block, title, body));
  const below = page.filter((block) => block.first.y > titleEnd && !sidebar.includes(block));
  const paragraph = below.find((block) => opensBody(block) || readsAsAbstract(block, body));
  const start = labelled && (labelled.page === sheet?.number || !paragraph) ? labelled : paragraph;
  const startY = start?.page === sheet?.number && start ? start.first.y : Infinity;

  const isSidebar = (line: Line): boolean => sidebar.some((block) => block.lines.includes(line));
  const authors = findAuthors(
    lines.filter((line) => line.y > titleEnd && line.y < startY - 2 && !isSidebar(line)).slice(0, 60),
  );
  const authorsEnd = (authors.lines.at(-1)?.y ?? titleEnd) + 4 * body.size;
  const claimed = new Set([...title, ...authors.lines]);
  for (const block of page) {
    // Without a sign of where the paper begins, as on an invoice, nothing but a line of title is taken.
    const isPaper = start !== undefined && (start === labelled || authors.names.length > 0);
    const precedes =
      block.last.y < startY - 2 &&
      (!start ||
        blocks.indexOf(block) < blocks.indexOf(start) ||
        (block.first.y <= authorsEnd && title.concat(authors.lines).some((line) => line.right > block.left)));
    const inPanel =
      start?.page === block.page &&
      block.column.right < start.left &&
      block.column.right - block.column.left < 0.6 * (start.column.right - start.column.left) &&
      blocks.indexOf(block) < blocks.indexOf(start);
    const above = isPaper && block !== start && (precedes || inPanel || sidebar.includes(block));
    if (
      above ||
      block.lines.every((line) => (isPaper ? claimed.has(line) : title.includes(line) && line.size > body.size * 1.1))
    )
      block.role = "furniture";
  }
  const unlabelled = start && !opensBody(start) && authors.names.length > 0 ? start : undefined;
  return { title, authors: authors.names, abstractStart: labelled ?? unlabelled };
}

/** A narrow column of dates, licences and addresses, beside the title's. */
function inSidebar({ column, left, right }: Block, title: Line[], body: BodyStyle): boolean {
  const beside = title.length > 0 && title.every((line) => right < line.left || left > line.right);
  return beside && column.right - column.left < 0.7 * body.width;
}

function readsAsAbstract(block: Block, body: BodyStyle): boolean {
  const words = block.text.split(" ");
  const plain = words.filter((word) => !/^[\p{Lu}^\d]/u.test(word)).length > 0.65 * words.length;
  return (
    plain &&
    block.size > (block.lines.length > 4 ? 0.72 : 0.8) * body.size &&
    isProse(block, body) &&
    wordCount(block.text) >= (endsSentence(block.text) ? ABSTRACT_WORDS / 2 : ABSTRACT_WORDS)
  );
}

/** The largest type near the top that reads as a title rather than as the journal's name. */
function findTitle(lines: Line[], pageHeight: number, body: BodyStyle): Line[] {
  const groups: Line[][] = [];
  for (const line of lines.filter((line) => line.y < 0.7 * pageHeight && lettersOf(line.text).length > 1)) {
    const group = groups.slice(-6).findLast((lines) => {
      const above = lines.at(-1) ?? line;
      const alike =
        sameSize(above.size, line.size, body) && (above.font.bold === line.font.bold || line.size > 1.3 * body.size);
      const reach = line.size > 1.1 * body.size ? Math.max(2.1, body.leading + 0.4) : body.leading + 0.3;
      return alike && line.y - above.y < reach * line.size && line.left < above.right && line.right > above.left;
    });
    if (group) group.push(line);
    else groups.push([line]);
  }
  const scoreOf = (group: Line[]): number => {
    const [first] = group;
    const text = group.map((line) => line.text).join(" ");
    if (!first || group.length > 6 || (ABSTRACT_LABEL.test(text) && wordCount(text) < 2)) return 0;
    const substance =
      [0.2, 0.5, 0.75, 0.9][
        IDEOGRAPH.test(text) ? wordCount(text) : Math.min(wordCount(text), text.split(" ").length)
      ] ?? 1;
    const size = Math.min(first.size, 2.4 * body.size) * (first.font.bold ? 1.08 : 1);
    const isHeading = namesMainPart(readNumber(text)?.title ?? text);
    return (
      size *
      substance *
      (MASTHEAD.test(withoutScripts(text)) || isHeading ? 0.4 : 1) *
      (1 - (0.3 * first.y) / pageHeight)
    );
  };
  return groups.reduce((found, group) => (scoreOf(group) > scoreOf(found) ? group : found), []);
}

/** The abstract's paragraphs: from its start to the keywords, the first heading or a change of type. */
export function markAbstract(
  blocks: Block[],
  { abstractStart: start }: TitleBlock,
  headings: Map<Block, Heading>,
  body: BodyStyle,
): Set<Block> {
  if (!start) return new Set();
  const labelOnly = wordCount(start.text) === 1;
  start.role = labelOnly ? "heading" : "body";
  if (labelOnly) headings.set(start, { level: 1 });
  const found: Block[] = labelOnly ? [] : [start];
  for (const block of blocks.slice(blocks.indexOf(start) + 1, blocks.indexOf(start) + 40)) {
    const last = found.at(-1);
    if (block.role === "heading" || KEYWORDS_LABEL.test(block.text) || block.page > start.page + 1) break;
    if (block.role !== "body" || (!last && wordCount(block.text) < 5)) continue;
    if (last) {
      const sameType = sameSize(block.size, last.size, body);
      const close = block.column === last.column && block.first.y - last.last.y < (body.leading + 1.3) * block.size;
      if (!sameType && !endsSentence(last.text)) continue;
      if (!sameType || (endsSentence(last.text) && !(close && (labelOnly || ABSTRACT_LABEL.test(start.text))))) break;
    }
    found.push(block);
  }
  return new Set(found);
}
