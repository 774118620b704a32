import type { Passage, Source } from "../../citations/citation.ts";
import { type Page, spanOf } from "../../documents/document.ts";
import { pagesOf, passagesOf } from "../../retrieval/passages.ts";
import type { Coverage } from "./note.ts";

export function coverageOf(sources: Source[], wasRead: (passage: Passage) => boolean): Coverage[] {
  return sources.map((source) => {
    const { pages } = source.document;
    const { first } = spanOf(source.document);
    const passages = passagesOf(source);
    const skipped = new Set(passages.filter((passage) => !wasRead(passage)).flatMap(pagesOf));
    const read = new Set(passages.flatMap(pagesOf)).difference(skipped);
    const numbers = (test: (page: Page) => boolean): number[] => pages.filter(test).map(({ number }) => number);
    return {
      fileId: source.fileId,
      role: source.role,
      pages: pages.length,
      ...(first > 1 && { firstPage: first }),
      read: numbers(({ number }) => read.has(number)),
      skipped: numbers(({ number }) => skipped.has(number)),
      unreadable: numbers((page) => page.source === "unreadable"),
      ocr: numbers((page) => page.source === "ocr"),
    };
  });
}
