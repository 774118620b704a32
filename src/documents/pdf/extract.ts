/** The only stage that knows pdf.js: it turns a file into positioned runs of text. */
import {
  AnnotationMode,
  getDocument,
  OPS,
  type PDFDocumentProxy,
  type PDFPageProxy,
  Util,
} from "pdfjs-dist/legacy/build/pdf.mjs";
import type { PageSpan } from "../document.ts";
import { DATA_FILES } from "./data-files.ts";
import { readRules } from "./drawn-rules.ts";
import { restoreLigatures } from "./lost-ligatures.ts";
import { type Bookmark, describeFont, type Font, OPENING_PAGES, type RawPage, type Run } from "./runs.ts";

type Operators = Awaited<ReturnType<PDFPageProxy["getOperatorList"]>>;
type Outline = NonNullable<Awaited<ReturnType<PDFDocumentProxy["getOutline"]>>>;

const PAINTING = new Set<number>([OPS.constructPath, OPS.shadingFill, OPS.showText, OPS.paintInlineImageXObject]);
/** A page with less text than this may be a scan with a stamp on it. */
const SPARSE_CHARACTERS = 200;
/** Stands for the name of a bitmap font, which has none. */
const UNNAMED = "Unnamed";

/** An open file, whose pages are read on demand. */
export interface PageReader {
  pageCount: number;
  /** The first pages of a paper are read more closely. */
  read(number: number, opensPaper: boolean): Promise<RawPage>;
  bookmarks(): Promise<Bookmark[]>;
}

export async function withPages<Result>(
  bytes: Uint8Array,
  use: (reader: PageReader) => Promise<Result>,
): Promise<Result> {
  const task = getDocument({
    data: new Uint8Array(bytes),
    ...DATA_FILES,
    // Operator lists are read for font names, and decoding pictures would be most of their cost.
    maxImageSize: 1,
    fontExtraProperties: true,
    verbosity: 0,
  });
  try {
    const file = await task.promise;
    if (file.numPages < 1) throw new Error("The file has no pages");
    const labels = await file.getPageLabels().catch(() => null);
    const fonts = new Map<string, Font>();
    return await use({
      pageCount: file.numPages,
      async read(number, opensPaper) {
        const page = await file.getPage(number);
        const raw = await readPage(page, fonts, opensPaper);
        page.cleanup();
        return { ...raw, declaredLabel: labels?.[number - 1] };
      },
      bookmarks: async () => bookmarksOf(file, (await file.getOutline().catch(() => null)) ?? []),
    });
  } finally {
    await task.destroy();
  }
}

export async function readPages({ pageCount, read }: PageReader, span?: PageSpan): Promise<RawPage[]> {
  const { first = 1, last = pageCount } = span ?? {};
  const pages: RawPage[] = [];
  for (let number = first; number <= last; number++) pages.push(await read(number, number < first + OPENING_PAGES));
  return pages;
}

async function bookmarksOf(file: PDFDocumentProxy, items: Outline, depth = 0): Promise<Bookmark[]> {
  const pageOf = async (dest: Outline[number]["dest"]): Promise<number | undefined> => {
    const [target] = (typeof dest === "string" ? await file.getDestination(dest) : dest) ?? [];
    return target === undefined ? undefined : 1 + (Number.isInteger(target) ? target : await file.getPageIndex(target));
  };
  const found: Bookmark[] = [];
  for (const { title, dest, items: children } of items) {
    const page = await pageOf(dest).catch(() => undefined);
    if (page) found.push({ title, page, depth });
    found.push(...(await bookmarksOf(file, children, depth + 1)));
  }
  return found;
}

async function readPage(page: PDFPageProxy, fonts: Map<string, Font>, opensPaper: boolean): Promise<RawPage> {
  const viewport = page.getViewport({ scale: 1 });
  const content = await page.getTextContent({ disableNormalization: true }).catch(() => undefined);
  const runs: Run[] = [];
  const unnamed = new Set<string>();
  let spaceBefore = false;
  let characters = 0;
  for (const item of content?.items ?? []) {
    if (!("str" in item)) continue;
    const text = item.str.replace(/^ +| +$/g, "");
    if (!text) {
      spaceBefore ||= item.str !== "";
      continue;
    }
    const [a, b, c, d, x, y]: number[] = Util.transform(viewport.transform, item.transform);
    if (a === undefined || b === undefined || c === undefined || d === undefined) continue;
    if (x === undefined || y === undefined) continue;
    const font = fonts.get(item.fontName) ?? describeFont(item.fontName);
    fonts.set(item.fontName, font);
    const size = Math.abs(a * d - b * c) / Math.hypot(a, b);
    if (!Number.isFinite(x + y + size + item.width)) continue;
    const opensLine = Math.abs(y - (runs.at(-1)?.y ?? 0)) > size;
    if (font.name === item.fontName && opensLine && /\p{L}{2}|^\d\.?$/u.test(text)) unnamed.add(item.fontName);
    const angle = Math.round((Math.atan2(-b, a) * 180) / Math.PI) || 0;
    spaceBefore ||= item.str.startsWith(" ");
    runs.push({ text, x, y, width: item.width * viewport.userUnit, size, angle, font, spaceBefore });
    spaceBefore = item.str.endsWith(" ");
    characters += text.length;
  }
  const inBitmapFonts = (): boolean => runs.filter((run) => run.font.name.startsWith(UNNAMED)).length > runs.length / 2;
  const hasTable = runs.some(opensTableCaption);
  const needsOperators =
    hasTable || unnamed.size > 0 || opensPaper || characters < SPARSE_CHARACTERS || inBitmapFonts();
  const operators = needsOperators ? await readOperators(page, fonts) : undefined;
  const broken = !content || (needsOperators && !operators);
  return {
    number: page.pageNumber,
    width: viewport.width,
    height: viewport.height,
    runs: operators && inBitmapFonts() ? restoreLigatures(runs, paintedText(operators)) : runs,
    rules: hasTable && operators ? readRules(operators.fnArray, operators.argsArray, viewport.transform) : undefined,
    art: broken ? "drawing" : operators && artOf(operators, viewport.width * viewport.height),
  };
}

function opensTableCaption(run: Run, index: number, runs: Run[]): boolean {
  if (!/^[T表]/.test(run.text)) return false;
  const before = runs[index - 1];
  if (before && Math.hypot(run.x - before.x - before.width, run.y - before.y) < run.size) return false;
  const opening = runs.slice(index, index + 6).map(({ text }) => text);
  return /^(T ?(able|ABLE|ab\.|AB\.)|表) ?[A-Z]?[\dIVX](?![\d.]*,? [a-z]{2})/.test(opening.join(""));
}

/** Also names the page's fonts, which text content leaves out. */
async function readOperators(page: PDFPageProxy, fonts: Map<string, Font>): Promise<Operators | undefined> {
  const list = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE }).catch(() => undefined);
  for (const [id, font] of fonts) {
    if (font.name !== id || !page.commonObjs.has(id)) continue;
    const loaded: { name?: unknown } | null = page.commonObjs.get(id);
    const name = typeof loaded?.name === "string" ? loaded.name : "";
    Object.assign(font, describeFont(name && name !== "Type3" ? name : `${UNNAMED} ${id.split("_").at(-1)}`));
  }
  return list;
}

function paintedText(list: Operators): string {
  const glyphs: (number | { unicode?: string } | null)[] = list.fnArray.flatMap((operator, index) =>
    operator === OPS.showText ? list.argsArray[index][0] : [],
  );
  return glyphs.map((glyph) => (typeof glyph === "object" && glyph?.unicode) || "").join("");
}

function artOf(list: Operators, pageArea: number): RawPage["art"] {
  // Pictures are left out of the list, but the scaling that places each one remains.
  const areas: number[] = [];
  const saved: number[] = [];
  let scale = 1;
  for (const [index, operator] of list.fnArray.entries()) {
    const opensForm = operator === OPS.paintFormXObjectBegin;
    if (operator === OPS.save || opensForm) saved.push(scale);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) scale = saved.pop() ?? scale;
    if (operator !== OPS.transform && !opensForm) continue;
    const [a = 1, b = 0, c = 0, d = 1]: number[] = (opensForm ? list.argsArray[index][0] : list.argsArray[index]) ?? [];
    scale *= Math.abs(a * d - b * c);
    areas.push(scale);
  }
  if (areas.some((area) => area > 0.7 * pageArea)) return "full-page picture";
  return areas.some((area) => area > 1000) || list.fnArray.some((op) => PAINTING.has(op)) ? "drawing" : undefined;
}
