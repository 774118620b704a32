/** Where each letter of a page stands. */
import { OPS, type PDFPageProxy, Util } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Rectangle } from "./render.ts";

export interface Letter extends Rectangle {
  text: string;
}

type Glyph = number | { unicode?: string; width?: number } | null;

/** In ems, from the baseline. */
const ASCENT = 0.85;
const DESCENT = 0.25;
const USUAL_WIDTH = 0.5;
const SPACE_WIDTH = 0.28;

/** In the order in which the file paints them, without spaces. */
export async function lettersOn(page: PDFPageProxy): Promise<Letter[]> {
  const viewport = page.getViewport({ scale: 1 });
  const [content, widths] = await Promise.all([page.getTextContent({ disableNormalization: true }), glyphWidths(page)]);
  return content.items.flatMap((item) => {
    if (!("str" in item)) return [];
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0]: number[] = Util.transform(viewport.transform, item.transform);
    const em = Math.hypot(a, b);
    const characters = [...item.str];
    const advances = spread(characters, widths.get(item.fontName), (item.width * viewport.userUnit) / em);
    let start = 0;
    return characters.flatMap((text, index) => {
      const [from, to] = [start, start + (advances[index] ?? 0)];
      start = to;
      const [x1, y1] = [x + a * from + c * ASCENT, y + b * from + d * ASCENT];
      const [x2, y2] = [x + a * to - c * DESCENT, y + b * to - d * DESCENT];
      if (text === " " || !Number.isFinite(x1 + y1 + x2 + y2)) return [];
      return { text, x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) };
    });
  });
}

/** Shares a run's width among its characters. In justified text, the spaces take what the letters leave. */
function spread(characters: string[], widths: Map<string, number> | undefined, ems: number): number[] {
  const inked = characters.map((character) => (character === " " ? 0 : widths?.get(character) || USUAL_WIDTH));
  const ink = inked.reduce((sum, width) => sum + width, 0);
  const spaces = characters.filter((character) => character === " ").length;
  const stretched = (ems - ink) / spaces;
  const space = stretched > 0.1 && stretched < 1 ? stretched : SPACE_WIDTH;
  const fit = ems / (ink + spaces * space);
  return inked.map((width) => (width || space) * fit);
}

/** Text content has only the widths of whole runs; the operator list has each glyph's, by font. */
async function glyphWidths(page: PDFPageProxy): Promise<Map<string, Map<string, number>>> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const fonts = new Map<string, Map<string, number>>();
  let widths = new Map<string, number>();
  for (const [index, operator] of fnArray.entries()) {
    if (operator === OPS.setFont) {
      const font: string = argsArray[index][0];
      widths = fonts.get(font) ?? new Map();
      fonts.set(font, widths);
    }
    const glyphs: Glyph[] = operator === OPS.showText ? argsArray[index][0] : [];
    for (const glyph of glyphs) {
      if (typeof glyph === "object" && glyph?.unicode && glyph.width) widths.set(glyph.unicode, glyph.width / 1000);
    }
  }
  return fonts;
}
