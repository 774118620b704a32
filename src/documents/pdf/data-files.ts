import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const PDFJS = dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json"));

/** pdf.js wants forward slashes, and one at the end, on Windows too. */
export const pdfjsFolder = (name: string): string => `${join(PDFJS, name).replaceAll("\\", "/")}/`;

/** Where `getDocument` finds the character maps, fonts and decoders that come with pdf.js. */
export const DATA_FILES = {
  cMapUrl: pdfjsFolder("cmaps"),
  standardFontDataUrl: pdfjsFolder("standard_fonts"),
  wasmUrl: pdfjsFolder("wasm"),
};
