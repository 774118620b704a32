import { createParser } from "../../src/documents/parser.ts";
import { sha256 } from "../../src/storage/keys.ts";

const parsers = new Map();

/** Most stories draw the same key figure of the same sample paper. */
function drawingOnce(parser) {
  const drawn = new Map();
  async function crop(bytes, options) {
    const key = JSON.stringify([sha256(bytes), options.box, options.highlight, options.password]);
    if (!drawn.has(key)) drawn.set(key, await parser.crop(bytes, options));
    return drawn.get(key);
  }
  return { ...parser, crop };
}

/** The real parser, kept between tests with the same limits: starting its processes costs more than most tests. */
export function warmParser(settings) {
  const limits = JSON.stringify(Object.entries(settings).filter(([name]) => /PDF|PARSE|OCR/.test(name)));
  if (!parsers.has(limits)) parsers.set(limits, drawingOnce(createParser(settings)));
  return parsers.get(limits);
}
