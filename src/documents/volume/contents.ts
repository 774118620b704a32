/** Reads a volume's table of contents, and finds the pages that its entries point to. */
import { lettersOf } from "../pdf/characters.ts";
import type { Leaf } from "./leaves.ts";
import { namesContents } from "./matter.ts";
import { namesPartOfPaper } from "./title-pages.ts";

/** Titles stand before or after their page numbers, so an entry has the letters on both sides of its number. */
interface Entry {
  printed: number;
  letters: string;
}

export interface ContentsPage {
  page: number;
  entries: Entry[];
}

/** A page whose opening words stand in the contents. */
export interface Listing {
  page: number;
  listedOn: number;
  /** How far the page's place in the file is from the number in the contents. */
  shift: number;
}

const PAGE_NUMBER = /(?:^|[ .·…(（])(\d{1,5})(?: ?[–-] ?\d{1,5})?[)）]?$|^(\d{1,5}) (?=\p{Lu})/u;
const FEWEST_LETTERS = 12;
const OPENING_LINES = 8;

const isTelling = (letters: string): boolean => Buffer.byteLength(letters) >= FEWEST_LETTERS;

function entriesOn({ lines }: Leaf): Entry[] {
  // A number in a column of its own may be painted long after its title, so the order is by height.
  const texts = lines.map(({ text }) => text);
  const numbered = texts.flatMap((text, at) => {
    const match = PAGE_NUMBER.exec(text);
    return match ? [{ at, printed: Number(match[1] ?? match[2]) }] : [];
  });
  return numbered.map(({ printed }, index) => ({
    printed,
    letters: lettersOf(texts.slice(numbered[index - 1]?.at ?? 0, numbered[index + 1]?.at).join("")),
  }));
}

/** Pages headed "Contents", and those that go on from one. */
export function findContentsPages(leaves: Leaf[]): ContentsPage[] {
  const found: ContentsPage[] = [];
  for (const leaf of leaves) {
    const isHeaded = leaf.head.some(({ text }) => namesContents(text));
    if (!isHeaded && found.at(-1)?.page !== leaf.number - 1) continue;
    const entries = entriesOn(leaf);
    const rising = entries.filter(({ printed }, at) => printed > (entries[at - 1]?.printed ?? 0)).length;
    const goesOn = rising >= Math.max(2, leaf.lines.length / 8, 0.8 * entries.length);
    if (isHeaded ? entries.length >= 2 : goesOn) found.push({ page: leaf.number, entries });
  }
  return found;
}

export function isListed(contents: ContentsPage[], title: string): boolean {
  const opening = lettersOf(title).slice(0, 40);
  return isTelling(opening) && contents.some(({ entries }) => entries.some(({ letters }) => letters.includes(opening)));
}

/** OCR misreads a word here and there, and a contents page may shorten a title. */
function standsIn(entry: Entry, { letters, words }: { letters: string; words: string[] }): boolean {
  const shared = words.filter((word) => entry.letters.includes(word)).length;
  return entry.letters.includes(letters) || shared >= Math.max(3, 0.7 * words.length);
}

export function findListings(contents: ContentsPage[], leaves: Leaf[]): Listing[] {
  return leaves.flatMap(({ number: page, head }) => {
    if (contents.length === 0 || contents.some((other) => other.page === page)) return [];
    const openings = head
      .slice(0, OPENING_LINES)
      .filter(({ text }) => !namesPartOfPaper(text) && !/^\d+(\.\d+)+ /.test(text))
      .map(({ text }) => ({ letters: lettersOf(text), words: text.toLowerCase().match(/\p{L}{4,}/gu) ?? [] }))
      .filter(({ letters }) => isTelling(letters));
    return contents.flatMap(({ page: listedOn, entries }) =>
      entries
        .filter((entry) => openings.some((opening) => standsIn(entry, opening)))
        .map(({ printed }) => ({ page, listedOn, shift: page - printed })),
    );
  });
}
