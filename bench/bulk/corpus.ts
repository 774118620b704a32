import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PDFDocument, PDFName } from "pdf-lib";
import { readPages, withPages } from "../../src/documents/pdf/extract.ts";
import { findLayout, layOut } from "../../src/documents/pdf/pipeline.ts";

/** Anything longer is a book, which nobody binds into a journal. */
const LONGEST_ARTICLE = 60;

export function corpusFiles(data) {
  const folder = join(data, "papers");
  const names = readdirSync(folder).filter((name) => name.endsWith(".pdf"));
  return names.toSorted().map((name) => join(folder, name));
}

/** The papers that can be bound: their labels and pages, their text, and where their titles stand. */
export async function loadPapers(data) {
  const papers = [];
  for (const path of corpusFiles(data)) {
    const bytes = readFileSync(path);
    const labels = JSON.parse(readFileSync(path.replace(/\.pdf$/, ".json"), "utf8"));
    const pdf = await PDFDocument.load(bytes, { ignoreEncryption: true, updateMetadata: false });
    if (pdf.isEncrypted || pdf.getPageCount() > LONGEST_ARTICLE) continue;
    // Links would drag second copies of their pages along.
    for (const page of pdf.getPages()) page.node.delete(PDFName.of("Annots"));
    const pages = await withPages(bytes, readPages);
    const document = layOut(pages);
    const { id, language, title = document.title, authors = document.authors } = labels;
    papers.push({ id, language, title, authors, pdf, document, titleLine: findLayout(pages).titleBlock.title[0] });
  }
  return papers;
}
