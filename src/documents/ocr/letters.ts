/** Where the letters of a scanned paragraph stand. A parse keeps only the paragraph's box, so it is read again. */
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Letter } from "../pictures/letters.ts";
import type { Rectangle } from "../pictures/render.ts";
import { OcrEngine } from "./engine.ts";
import { drawInGrey } from "./greyscale.ts";

export async function scannedLetters(page: PDFPageProxy, region: Rectangle, quote: string): Promise<Letter[]> {
  const image = await drawInGrey(page, region);
  const engine = new OcrEngine();
  const language = /\p{Script=Han}/u.test(quote) ? "chi_sim" : "eng";
  const lines = await engine.read(image, language).finally(() => engine.close());
  return lines.flatMap(({ words, bbox: line }) =>
    words.flatMap(({ text, bbox }) => {
      const characters = [...text];
      const width = (bbox.x1 - bbox.x0) / characters.length / image.scale;
      const [y, height] = [region.y + line.y0 / image.scale, (line.y1 - line.y0) / image.scale];
      const left = region.x + bbox.x0 / image.scale;
      return characters.map((character, at) => ({ text: character, x: left + at * width, y, width, height }));
    }),
  );
}
