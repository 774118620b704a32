import { createRequire } from "node:module";
import type { Image } from "@napi-rs/canvas";
import type { Block, Card } from "../../src/chat/cards.ts";

type ImageBlock = Extract<Block, { kind: "image" }>;

const MAX_TEX_LENGTH = 1500;
const MAX_FORMULAS = 10;
const PIXELS_PER_EM = 44;
const MARGIN = 28;
/** Longer formulas are broken into lines, so that a phone need not shrink them far. */
const LINE_EMS = 30;
const LARGEST = { width: 2400, height: 800 };
/** Apps blow a tiny picture up, and Telegram refuses one more than 20 times as wide as it is high. */
const NARROWEST = 480;
const WIDEST_RATIO = 10;

/** None of these can load code, link or style, and only `REFUSED` commands define anything. */
const PACKAGES = ["base", "ams", "boldsymbol", "braket", "cancel", "upgreek", "textmacros"];
/** What would outlive its formula, set attributes of the SVG, or repeat columns without bound. */
const REFUSED = /\\(Declare|mmlToken|label|tag|newcolumntype)|align(ed)?at|array[\s\S]*\*\s*[{\d%]/;
/** Some commands set their argument twice, which doubles the work at each level. */
const MAX_DEPTH = 8;
/** Common in papers, but from packages that do too much else. */
const SYNONYMS: Record<string, string> = {
  pmb: "\\boldsymbol",
  bm: "\\boldsymbol",
  mathbbm: "\\mathbb",
  mathds: "\\mathbb",
  coloneqq: "\\mathrel{:=}",
};

/** The part of MathJax in use; it ships no types. */
interface MathJax {
  init(config: object): Promise<MathJax>;
  tex2svgPromise(tex: string, options: object): Promise<unknown>;
  startup: { adaptor: { serializeXML(node: unknown): string; firstChild(node: unknown): unknown } };
}

let engine: Promise<MathJax> | undefined;

function loadMathJax(): Promise<MathJax> {
  const require = createRequire(import.meta.url);
  engine ??= (require("mathjax") as MathJax).init({
    loader: { require, load: ["input/tex-base", "output/svg", ...PACKAGES.slice(1).map((name) => `[tex]/${name}`)] },
    tex: {
      packages: PACKAGES,
      formatError(_input: unknown, error: unknown): never {
        throw error;
      },
    },
    svg: { fontCache: "none" },
    output: { displayOverflow: "linebreak", linebreaks: { inline: false, width: `${LINE_EMS}em` } },
  });
  return engine;
}

function bare(tex: string): string {
  return tex
    .trim()
    .replace(/^(?:\$\$?|\\[[(])([\s\S]*?)(?:\$\$?|\\[\])])$/, "$1")
    .replace(/\\(?:label|tag\*?)\{[^{}]*\}/g, "")
    .replace(/\\([a-zA-Z]+)/g, (command, name: string) => (Object.hasOwn(SYNONYMS, name) && SYNONYMS[name]) || command);
}

function depthOf(tex: string): number {
  let depth = 0;
  let deepest = 0;
  for (const [token] of tex.matchAll(/\\.|%.*|[{}]/g)) {
    if (token === "{") deepest = Math.max(deepest, ++depth);
    if (token === "}") depth = Math.max(0, depth - 1);
  }
  return deepest;
}

/** MathJax's SVG, made to stand without its style sheet. Its view box counts thousandths of an em. */
function standalone(svg: string): string | undefined {
  const [, box, body] = /^<svg[^>]*? viewBox="([^"]+)"[^>]*>([\s\S]*)<\/svg>$/.exec(svg) ?? [];
  // Characters that MathJax's font lacks become <text>, which would depend on this machine's fonts.
  if (!box || !body?.includes("<path") || /<text|"merror"/.test(body)) return undefined;
  const [, , width = 0, height = 0] = box.split(" ").map((units) => Math.ceil((Number(units) / 1000) * PIXELS_PER_EM));
  if (!(width > 0 && width <= LARGEST.width && height > 0 && height <= LARGEST.height)) return undefined;
  const drawing = body
    .replace(/ data-(line|frame)="[^"]*"/g, ' stroke-width="70" fill="none"')
    .replace(/ data-[\w-]+="[^"]*"/g, "")
    .replaceAll("currentColor", "#111");
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="${box}">${drawing}</svg>`;
}

async function typeset(source: string): Promise<Image | undefined> {
  if (source.length > MAX_TEX_LENGTH) return undefined;
  const tex = bare(source);
  if (REFUSED.test(tex) || depthOf(tex) > MAX_DEPTH) return undefined;
  const [mathJax, { loadImage }] = await Promise.all([loadMathJax(), import("@napi-rs/canvas")]);
  const { adaptor } = mathJax.startup;
  try {
    const node = await mathJax.tex2svgPromise(tex, { display: true });
    const svg = standalone(adaptor.serializeXML(adaptor.firstChild(node)));
    return svg ? await loadImage(Buffer.from(svg)) : undefined;
  } catch {
    // Faulty TeX is shown as it was written.
    return undefined;
  }
}

/** Dark on opaque white, which reads the same in a dark theme. A row is a formula, after its number if it has one. */
async function paint(rows: Image[][], name: string, description: string): Promise<ImageBlock> {
  const { createCanvas } = await import("@napi-rs/canvas");
  const heightOf = (row: Image[]): number => Math.max(...row.map(({ height }) => height));
  const used = {
    width: Math.max(...rows.map((row) => row.reduce((sum, { width }) => sum + width + MARGIN, MARGIN))),
    height: rows.reduce((sum, row) => sum + heightOf(row) + MARGIN, MARGIN),
  };
  const width = Math.max(used.width, NARROWEST);
  const height = Math.max(used.height, Math.ceil(width / WIDEST_RATIO));
  const canvas = createCanvas(width, height);
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, width, height);
  let top = MARGIN + Math.floor((height - used.height) / 2);
  for (const row of rows) {
    let left = MARGIN + Math.floor((width - used.width) / 2);
    for (const image of row) {
      pen.drawImage(image, left, top + Math.floor((heightOf(row) - image.height) / 2));
      left += image.width + MARGIN;
    }
    top += heightOf(row) + MARGIN;
  }
  return { kind: "image", name, description, png: await canvas.encode("png") };
}

async function typesetFormulas({ blocks }: Card): Promise<{ index: number; tex: string; image: Image }[]> {
  const formulas = blocks.flatMap((block, index) => (block.kind === "formula" ? [{ index, tex: block.tex }] : []));
  const drawn = [];
  for (const formula of formulas.slice(0, MAX_FORMULAS)) {
    const image = await typeset(formula.tex);
    if (image) drawn.push({ ...formula, image });
  }
  return drawn;
}

/** The card with each formula as a picture. TeX that cannot be drawn stays a formula block. */
export async function withFormulaImages(card: Card): Promise<Card> {
  const blocks = [...card.blocks];
  for (const [position, { index, tex, image }] of (await typesetFormulas(card)).entries()) {
    blocks[index] = await paint([[image]], `formula-${position + 1}.png`, tex);
  }
  return { ...card, blocks };
}

/**
 * For platforms where each picture is a message of its own: one picture of all the formulas, and the card with
 * their TeX left in place, under the same numbers.
 */
export async function withFormulaSheet(card: Card): Promise<{ card: Card; sheet?: ImageBlock }> {
  const drawn = await typesetFormulas(card);
  if (drawn.length === 0) return { card };
  const blocks = [...card.blocks];
  const rows: Image[][] = [];
  const lines: string[] = [];
  for (const [position, { index, tex, image }] of drawn.entries()) {
    const number = drawn.length > 1 ? await typeset(`(${position + 1})`) : undefined;
    const line = number ? `(${position + 1})  ${tex}` : tex;
    blocks[index] = { kind: "formula", tex: line };
    rows.push(number ? [number, image] : [image]);
    lines.push(line);
  }
  return { card: { ...card, blocks }, sheet: await paint(rows, "formulas.png", lines.join("\n")) };
}
