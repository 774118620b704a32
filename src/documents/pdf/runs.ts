/** What extraction hands on. Positions are in points from the top left of the page as it is shown. */

export interface Font {
  name: string;
  bold: boolean;
  italic: boolean;
}

/** Text in one font on one baseline, which starts at (x, y). */
export interface Run {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** Degrees anticlockwise. */
  angle: number;
  font: Font;
  spaceBefore: boolean;
}

/** A straight line that the page draws. */
export interface Rule {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

export interface RawPage {
  number: number;
  width: number;
  height: number;
  /** In the order in which the file paints them. */
  runs: Run[];
  /** What the page shows besides text; known only for the opening pages and those with little text. */
  art?: "full-page picture" | "drawing" | undefined;
  /** Known only for pages with a table's caption. */
  rules?: Rule[] | undefined;
  /** The label that the file gives the page, which may or may not be printed on it. */
  declaredLabel?: string | undefined;
  /** Its runs come from OCR. */
  recognised?: boolean;
}

/** So many of a paper's first pages are read closely. */
export const OPENING_PAGES = 2;

/** An entry of the file's outline. */
export interface Bookmark {
  title: string;
  page: number;
  /** 0 for the outermost. */
  depth: number;
}

const BOLD =
  /bold|black|heavy|demi|semib|medi(?!um)|[-.,](bd?|bi|sb)(it|cn)?(\+\w+)?$|^(cm|sf|ec)(ss)?(bx|b\d|sx)|-bd|hei|tx?b$/i;
const ITALIC = /ital|obli|slant|[-.,](b?i|\w*it)(\+\w+)?$|^(cm|sf|ec)(bx|ss)?(ti|sl|mi|i\d)/i;

/** A font's weight and slant, as far as its name tells. */
export function describeFont(fullName: string): Font {
  const name = fullName.replace(/^[A-Z]{6}\+|~\w+$/g, "");
  return { name, bold: BOLD.test(name), italic: ITALIC.test(name) };
}
