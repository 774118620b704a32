/** What all charts share: a sheet, the colours, and text in a font that ships with Carrel, so that no server draws boxes. */
import { createCanvas, type SKRSContext2D } from "@napi-rs/canvas";
import { familyFor } from "../documents/pictures/chinese-font.ts";

export const COLOURS = { paper: "#ffffff", ink: "#1c2430", faint: "#566170", rule: "#b9c0ca", mark: "#2f6fb0" };
/** Pixels for each unit, so that text is sharp on a phone. */
const SCALE = 2;

export interface TextStyle {
  size: number;
  bold?: boolean;
  colour?: string;
  align?: "left" | "right" | "center";
}

export interface Sheet {
  context: SKRSContext2D;
  /** `y` is the middle of the line. */
  write(text: string, x: number, y: number, style: TextStyle): void;
  png(): Promise<Uint8Array>;
}

function setFont(context: SKRSContext2D, text: string, { size, bold }: TextStyle): void {
  const families = [...new Set([..." ", ...text].flatMap((character) => familyFor(character) ?? []))];
  context.font = `${size}px ${families.map((family) => `"${family}"`).join(", ")}, sans-serif`;
  context.fontVariationSettings = `"wght" ${bold ? 700 : 500}`;
}

const ruler = createCanvas(1, 1).getContext("2d");

export function widthOf(text: string, style: TextStyle): number {
  setFont(ruler, text, style);
  return ruler.measureText(text).width;
}

/** Breaks between words, or anywhere in Chinese and in a word that is too long. What is left over becomes "…". */
export function wrap(text: string, width: number, most: number, style: TextStyle): string[] {
  const clean = text.toWellFormed().replace(/[\s\p{Cc}]+/gu, " ");
  const words = clean.match(/[!-~\p{sc=Latin}]+ ?|.[，。：；、）]? ?/gu) ?? [];
  const lines = [""];
  for (const piece of words.flatMap((word) => (widthOf(word, style) > width ? [...word] : word))) {
    const last = lines.pop() ?? "";
    const isLast = lines.length + 1 === most;
    if (widthOf((last + piece).trim(), style) <= width - (isLast ? style.size : 0)) lines.push(last + piece);
    else if (isLast) return [...lines, `${last.trim()}…`].map((line) => line.trim());
    else lines.push(last, piece);
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}

export function createSheet(width: number, height: number): Sheet {
  const canvas = createCanvas(Math.ceil(width * SCALE), Math.ceil(height * SCALE));
  const context = canvas.getContext("2d");
  context.fillStyle = COLOURS.paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(SCALE, SCALE);
  return {
    context,
    write(text, x, y, style) {
      setFont(context, text, style);
      context.fillStyle = style.colour ?? COLOURS.ink;
      context.textAlign = style.align ?? "left";
      context.fillText(text, x, y + style.size * 0.36);
    },
    png: () => canvas.encode("png"),
  };
}
