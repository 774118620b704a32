/** Draws pages with pdf.js, for crops and for OCR. */
import { type Canvas, createCanvas } from "@napi-rs/canvas";
import { getDocument, type PDFDocumentProxy, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Box } from "../document.ts";
import { DATA_FILES, pdfjsFolder } from "../pdf/data-files.ts";
import { supplyMissingFonts } from "./chinese-font.ts";

export type Rectangle = Omit<Box, "page">;

supplyMissingFonts();

/** Opens the file with its pictures, which text extraction leaves out, for as long as `use` takes. */
export async function withPdf<Result>(
  bytes: Uint8Array,
  password: string | undefined,
  use: (file: PDFDocumentProxy) => Promise<Result>,
): Promise<Result> {
  const task = getDocument({
    data: new Uint8Array(bytes),
    ...DATA_FILES,
    iccUrl: pdfjsFolder("iccs"),
    verbosity: 0,
  });
  // Offered only when asked for, and once, so that a file which needs none opens whatever was given.
  const offers = password ? [password] : [];
  task.onPassword = (answer: (password: string | Error) => void): void => answer(offers.pop() ?? new Error("Locked"));
  try {
    return await use(await task.promise);
  } finally {
    await task.destroy();
  }
}

/**
 * A copy without its encryption, which lives only in this process's memory. pdf.js drops the encryption only when
 * it gathers pages from two files, so the copy ends with a spare page.
 */
export function unlock(pdf: PDFDocumentProxy, bytes: Uint8Array, password: string): Promise<Uint8Array> {
  const spare = { document: new Uint8Array(bytes), password, includePages: [0] };
  return pdf.extractPages([{ document: null }, spare]);
}

/** A region of the page on white, at `scale` pixels a point. */
export async function render(page: PDFPageProxy, region: Rectangle, scale: number): Promise<Canvas> {
  const pixels = (points: number): number => Math.max(1, Math.floor(points * scale));
  const canvas = createCanvas(pixels(region.width), pixels(region.height));
  const viewport = page.getViewport({ scale, offsetX: -region.x * scale, offsetY: -region.y * scale });
  await page.render({ canvas, viewport }).promise;
  return canvas;
}
