/** Knows the pages of a volume that belong to no article: covers, lists of editors, dividers and indexes. */
import { lettersOf } from "../pdf/characters.ts";
import { CAPTION_LABEL } from "../pdf/vocabulary.ts";
import type { Leaf } from "./leaves.ts";

const MATTER =
  /^((front|back)(cover|matter)|cover|titlepage|copyright(page|notice)?|masthead|preface|foreword|editorial(board)?|(authors?|subject|keyword|volume)?index(ofauthors|tovolume)?|(listof)?(reviewers|contributors)|((program(me)?|organi[sz]ing|steering)committees?)|(conference)?organi[sz]ation|(instructions?|information|guide(lines)?|notes)(to|for)(authors|contributors)|callforpapers|advertisements?|封面|封底|编委会|编辑委员会|作者索引|征稿(简则|启事))$/;
const CONTENTS = /^((tableof|volume)?contents(ofvolume|continued)?|inthisissue|目录|目次|总目次)$/;
const ON_A_COVER = /\b(edited by|editors?\b|editor-in-chief|ISBN)|\(eds?\.\)|主编/i;
const THESIS =
  /partial fulfil|for the degree of|doctor of philosophy|\b(doctoral|master['’]?s?|ph\.? ?d\.?) (thesis|dissertation)|\b(thesis|dissertation) (submitted|presented)|学位论文/i;
const DIVIDER_WORDS = 40;
const COVER_WORDS = 150;

export const namesContents = (text: string): boolean => CONTENTS.test(lettersOf(text));
export const namesMatter = (text: string): boolean => MATTER.test(lettersOf(text)) || namesContents(text);

/** An article may have a table of contents of its own, so that heading alone proves nothing. */
export function opensMatter({ head, size }: Leaf): boolean {
  return head.slice(0, 4).some((line) => MATTER.test(lettersOf(line.text)) && line.size > 1.15 * size);
}

export const isCover = ({ words, lines }: Leaf): boolean =>
  words < COVER_WORDS && lines.some(({ text }) => ON_A_COVER.test(text));

/** A blank page, or a few words in large type such as "Part II". */
export function isDivider({ raw, lines, words }: Leaf): boolean {
  if (lines.length === 0) return raw.runs.length === 0 && !raw.art;
  if (words > DIVIDER_WORDS || lines.some(({ text }) => CAPTION_LABEL.test(text))) return false;
  return lines.some(
    ({ size, text }) => (size >= 14 && /\p{L}{3}|[\u3400-\u9fff]/u.test(text)) || /left blank/i.test(text),
  );
}

/** The chapters of a thesis may be reprinted papers, each with its authors and abstract. */
export function isThesis(leaves: Leaf[]): boolean {
  const isFrontPage = ({ words }: Leaf): boolean => words < 2 * COVER_WORDS;
  return leaves
    .slice(0, 3)
    .some((leaf) => isFrontPage(leaf) && THESIS.test(leaf.lines.map(({ text }) => text).join(" ")));
}
