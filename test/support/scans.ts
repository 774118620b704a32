import { createCanvas, loadImage } from "@napi-rs/canvas";
import { PDFDocument } from "pdf-lib";
import { render, withPdf } from "../../src/documents/pictures/render.ts";

/** Adds a page to `pdf` that is only a picture of the top of `printed`'s first page, small enough for quick OCR. */
export async function withScannedPage(pdf, printed, { width = 612, height = 150 } = {}) {
  const png = await withPdf(printed, undefined, async (file) =>
    (await render(await file.getPage(1), { x: 0, y: 0, width, height }, 3)).encode("png"),
  );
  const document = pdf ? await PDFDocument.load(pdf, { updateMetadata: false }) : await PDFDocument.create();
  const picture = await document.embedPng(png);
  document.addPage([width, height]).drawImage(picture, { x: 0, y: 0, width, height });
  return document.save({ useObjectStreams: false });
}

/** A PNG's size, the shares of it that are ink and highlighter, and whether ink touches its edge. */
export async function looksOf(png) {
  const image = await loadImage(Buffer.from(png));
  const { width, height } = image;
  const context = createCanvas(width, height).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const looks = { width, height, ink: 0, marked: 0, inkOnEdge: false };
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [red, green, blue] = [data[4 * pixel], data[4 * pixel + 1], data[4 * pixel + 2]];
    // The highlighter's yellow, not the darker one of a frame.
    if (red > 240 && green > 220 && blue < 130) looks.marked += 1 / (width * height);
    if (green > 100) continue;
    looks.ink += 1 / (width * height);
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    if (x === 0 || y === 0 || x === width - 1 || y === height - 1) looks.inkOnEdge = true;
  }
  return looks;
}
