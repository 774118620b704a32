/** Many Chinese journals leave their fonts out of the file, and a server has none: every ideograph would be a box. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createCanvas, GlobalFonts, type SKRSContext2D } from "@napi-rs/canvas";

const PACKAGE = "@fontsource-variable/noto-serif-sc";
const { resolve } = createRequire(import.meta.url);
let slices: Map<number, string> | undefined;

/** The font comes in a hundred slices, each with a list of ranges such as "U+4e00-4e03,U+4e07". */
function readSlices(): Map<number, string> {
  const lists: Record<string, string> = JSON.parse(readFileSync(resolve(`${PACKAGE}/unicode.json`), "utf8"));
  const byCode = new Map<number, string>();
  for (const [slice, list] of Object.entries(lists)) {
    for (const range of list.split(",")) {
      const [first = 0, last = first] = range.match(/[\da-f]+/gi)?.map((hex) => Number.parseInt(hex, 16)) ?? [];
      for (let code = first; code <= last; code++) byCode.set(code, slice.replace(/[[\]]/g, ""));
    }
  }
  return byCode;
}

export function familyFor(character: string): string | undefined {
  slices ??= readSlices();
  const slice = slices.get(character.codePointAt(0) ?? 0);
  if (slice === undefined) return undefined;
  const family = `noto-serif-sc-${slice}`;
  if (!GlobalFonts.has(family)) {
    GlobalFonts.registerFromPath(resolve(`${PACKAGE}/files/${family}-wght-normal.woff2`), family);
  }
  return family;
}

/** pdf.js draws embedded fonts as paths, and calls fillText, a character at a time, only for a font that it lacks. */
export function supplyMissingFonts(): void {
  const contexts: SKRSContext2D = Object.getPrototypeOf(createCanvas(1, 1).getContext("2d"));
  const { fillText } = contexts;
  contexts.fillText = function (this: SKRSContext2D, text, x, y): void {
    const family = familyFor(text);
    this.save();
    if (family) {
      this.font = this.font.replace(/px .*/, `px "${family}"`);
      this.fontVariationSettings = `"wght" ${/bold|900/.test(this.font) ? 700 : 450}`;
    }
    fillText.call(this, text, x, y);
    this.restore();
  };
}
