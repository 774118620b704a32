/** Reads a page as if it opened an article, and weighs the signs that it does. */
import { type Block, inCapitals } from "../pdf/blocks.ts";
import { lettersOf, withoutScripts, wordCount } from "../pdf/characters.ts";
import type { Line } from "../pdf/lines.ts";
import { readNumber } from "../pdf/numbering.ts";
import { findLayout } from "../pdf/pipeline.ts";
import { sum } from "../pdf/tally.ts";
import {
  ABSTRACT_LABEL,
  CAPTION_LABEL,
  CHAPTER_LABEL,
  KEYWORDS_LABEL,
  namesBackMatter,
  namesMainPart,
  namesReferences,
} from "../pdf/vocabulary.ts";
import type { Leaf } from "./leaves.ts";
import { fromPageOne } from "./span.ts";

export interface TitlePage {
  page: number;
  title: string;
  authors: string[];
  hasAbstract: boolean;
  /** The size and font of its title. */
  style: string;
  /** How much speaks for it, from the page alone. */
  weight: number;
}

const PART_OF_A_PAPER =
  /^(online |electronic |web )?(supplement(s|a(l|ry) (material|information|data|method|figure|table|note|text|file|appendi)\w*)?|supporting (information|online material)|appendi(x|ces)|annex|extended data|reporting summary|(open )?peer review( file| history| report)?$|referee reports?$|decision letter|author response)\b|^(补充材料|附录)/i;
const ADDRESS = /\b(universit|institut|department|laborator|college|school of|hospital)|\w@\w|大学|学院|研究所/i;
const IMPRINT =
  /\b(received|accepted|published|copyright|doi)\b|©|corresponding author|\barxiv:|\bproceedings of\b|收稿日期|文章编号/i;
const LONGEST_TITLE_WORDS = 40;
const FIRST_SECTION = /^((1|I)\.? ?)?(introduction|background|引言|前言)\.?$/i;

/** A label stands alone, in a type of its own or before a colon, unlike the first word of "Abstract Algebra". */
function opensAbstract({ text, runs }: Line): boolean {
  const label = ABSTRACT_LABEL.exec(text)?.[0].trim();
  if (!label) return /^summary$/i.test(text);
  const isSetOff = !/[a-z]$/i.test(label) || label === text || wordCount(runs[0]?.text ?? "") <= 1;
  return isSetOff && !/^abstract/.test(text) && !/^\p{Ll}{2}/u.test(text.slice(label.length).trim());
}

export const styleOf = ({ size, font }: Line): string => `${size.toFixed(1)} ${font.name}`;

const opensFirstSection = ({ text, role }: Block): boolean =>
  FIRST_SECTION.test(text) || (role === "heading" && /^(1|I)\.? \p{Lu}/u.test(text));

const standsOut = ({ size, font, text }: Line, bodySize: number): boolean =>
  size > 1.12 * bodySize || (size > 0.95 * bodySize && (font.bold || inCapitals(text)));

/** Spares most pages the cost of a layout. */
function mayHoldTitle({ head, lines, size }: Leaf): boolean {
  const isLong = ({ text }: Line): boolean => wordCount(text) > 1;
  return (
    head.some((line) => isLong(line) && standsOut(line, size)) ||
    lines.some((line) => opensAbstract(line) || (isLong(line) && line.size > 1.3 * size))
  );
}

export function namesPartOfPaper(title: string): boolean {
  const words = readNumber(title)?.title ?? title;
  return (
    [title, words].some((text) => PART_OF_A_PAPER.test(text)) ||
    [namesMainPart, namesBackMatter, namesReferences].some((names) => names(words)) ||
    CAPTION_LABEL.test(title)
  );
}

/** A page that says only "Appendix B: the paper as submitted", or the like. */
export const announcesSupplement = ({ words, head }: Leaf): boolean =>
  words < 40 && head.some(({ text }) => PART_OF_A_PAPER.test(text));

export function readTitlePage(leaf: Leaf, next: Leaf | undefined): TitlePage | undefined {
  if (!mayHoldTitle(leaf)) return undefined;
  const { titleBlock, body, blocks } = findLayout(fromPageOne(next ? [leaf.raw, next.raw] : [leaf.raw]));
  const { authors, abstractStart } = titleBlock;
  const [top] = titleBlock.title;
  const title = withoutScripts(titleBlock.title.map(({ text }) => text).join(" "));
  if (top?.page !== 1 || top.size < 0.97 * body.size || namesPartOfPaper(title)) return undefined;
  const above = leaf.lines.filter(({ y }) => y < top.y - 1);
  const near = leaf.lines.filter(({ y, size }) => y < top.y + 8 * top.size && size >= 0.95 * body.size);
  const isLabel = (line: Line): boolean => line.y < top.y || standsOut(line, body.size);
  if (near.some((line) => PART_OF_A_PAPER.test(line.text) && isLabel(line))) return undefined;

  const below = leaf.lines.filter(({ y }) => y > top.y);
  const hasAbstract = below.some(opensAbstract);
  // The parser finds a title on any page, if only the first lines of a paragraph.
  if (!hasAbstract && (!standsOut(top, body.size) || wordCount(title) > LONGEST_TITLE_WORDS)) return undefined;
  const isChapter = above.some(({ text }) => CHAPTER_LABEL.test(text)) || /^(chapter \w+|\d+(\.\d+)*\.?) /i.test(title);
  // A heading under a chapter's title can look like a name, so an edited book's chapter has to show more.
  if (isChapter && !(authors.length > 0 && hasAbstract)) return undefined;
  const signs: [boolean, number][] = [
    [top.size > 1.25 * body.size, 1],
    [standsOut(top, body.size), 1],
    [authors.length > 0, 2],
    [hasAbstract, 3],
    [!hasAbstract && abstractStart?.page === 1, 1],
    [below.some(({ text }) => KEYWORDS_LABEL.test(text) && /^\P{Ll}/u.test(text)), 1],
    [blocks.some(opensFirstSection), 1],
    [below.some(({ text }) => ADDRESS.test(text)), 1],
    [leaf.lines.some(({ text }) => IMPRINT.test(text)), 1],
    [isChapter, -2],
    [/^\p{Ll}{2,} /u.test(title), -3],
    [sum(above, ({ text }) => wordCount(text)) > 80, -2],
    [lettersOf(title).length < 4, -3],
  ];
  const weight = sum(signs, ([seen, worth]) => (seen ? worth : 0));
  return {
    page: leaf.number,
    title,
    authors,
    hasAbstract,
    style: styleOf(titleBlock.title.at(-1) ?? top),
    weight,
  };
}
