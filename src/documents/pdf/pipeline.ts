import type { Document } from "../document.ts";
import { PARSER_VERSION } from "../version.ts";
import type { RawPage } from "./runs.ts";

export function layOut(pages: RawPage[]): Document {
  const paragraphs = pages
    .filter((page) => page.runs.length > 0)
    .map((page) => ({ text: page.runs.map((run) => run.text).join(" "), page: page.number, breaks: [], boxes: [] }));
  return {
    parserVersion: PARSER_VERSION,
    title: pages[0]?.runs[0]?.text ?? "",
    authors: [],
    abstract: "",
    pages: pages.map(({ number, width, height, runs }) => ({
      number,
      width,
      height,
      source: runs.length ? "text" : "unreadable",
    })),
    sections: [{ heading: "", level: 1, page: 1, paragraphs }],
    captions: [],
    tables: [],
    footnotes: [],
    references: [],
    furniture: [],
  };
}
