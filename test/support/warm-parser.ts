import { createParser } from "../../src/documents/parser.ts";

const parsers = new Map();

/** The real parser, kept between tests with the same limits: starting its processes costs more than most tests. */
export function warmParser(settings) {
  const limits = JSON.stringify(Object.entries(settings).filter(([name]) => /PDF|PARSE|OCR/.test(name)));
  if (!parsers.has(limits)) parsers.set(limits, createParser(settings));
  return parsers.get(limits);
}
