import { type Document, type PageSpan, spanOf } from "../../documents/document.ts";
import type { OcrProgress, PdfSurvey } from "../../documents/parser.ts";
import { yearOfPaper } from "../../documents/volume/year.ts";
import { files, loadDocument, type Volume } from "../../library/files.ts";
import { type HeldFile, hold } from "../../library/holdings.ts";
import { paperOfFile, papers } from "../../library/papers.ts";
import { sensitivityOf } from "../../library/sensitivity.ts";
import { storeArticles } from "../../library/volumes.ts";
import { indexWords } from "../../retrieval/index/index-words.ts";
import type { Services } from "../../services.ts";

export interface GivenPdf {
  bytes: Uint8Array;
  name: string;
  signal?: AbortSignal | undefined;
}

export interface PdfImport extends GivenPdf {
  personId: string;
  owners: string[];
  onOcr?: ((progress: OcrProgress) => void) | undefined;
}

export interface ImportedArticle {
  paperId: string;
  fileId: string;
  title: string;
  year?: number | undefined;
  /** Where it stands in a volume. */
  span?: PageSpan | undefined;
}

export interface PdfEstimate extends PdfSurvey {
  /** For reading the file on one core, OCR included. */
  seconds: number;
  ocrSeconds: number;
}

/** Processor time for a two-column page; docs/volumes.md has the measurements. */
const SECONDS_A_PAGE = 0.08;
const OCR_SECONDS_A_PAGE = 10;

/** What importing a PDF will take, judged from a sample of its pages. Throws as the import would for a bad file. */
export async function inspectPdf(
  { parser, settings }: Pick<Services, "parser" | "settings">,
  { bytes, name, signal }: GivenPdf,
): Promise<PdfEstimate> {
  const { pages, ocrPages } = await parser.survey(bytes, { name, signal });
  const ocrSeconds = settings.CARREL_OCR ? ocrPages * OCR_SECONDS_A_PAGE : 0;
  return { pages, ocrPages, ocrSeconds, seconds: Math.ceil(pages * SECONDS_A_PAGE + ocrSeconds) };
}

/** "213-230", where an article's pages are printed with consecutive numbers. */
function printedRange({ pages }: Document): string | undefined {
  const starts = pages.flatMap(({ label }, at) => (Number(label) > 0 ? [Number(label) - at] : []));
  const [start = 0] = starts;
  const isSound = start > 0 && starts.length > pages.length / 2 && starts.every((other) => other === start);
  return isSound ? `${start}-${start + pages.length - 1}` : undefined;
}

async function shelveArticle(
  services: Services,
  { name, personId, owners, signal }: PdfImport,
  fileId: string,
  volume: Volume | undefined,
): Promise<ImportedArticle> {
  const { db } = services;
  const document = await loadDocument(services, fileId, signal);
  const published = (await files(db).findOne({ _id: fileId }))?.published;
  const reason = published ? undefined : (volume?.stamp ?? sensitivityOf(document, name));
  const access = { private: !published, url: published?.url, guard: reason && { reason, clearedFor: [] } };
  const file: HeldFile = { fileId, role: "paper", addedBy: personId, name, ...access };
  const paperId = await paperOfFile(db, fileId, document);
  const year = yearOfPaper(document) ?? volume?.year;
  const pages = volume && printedRange(document);
  if (year || pages) await papers(db).updateOne({ _id: paperId, catalogued: false }, { $set: { year, pages } });
  for (const owner of owners) await hold(db, owner, { paperId, personId, files: [file] });
  await indexWords(services, fileId, signal);
  return { paperId, fileId, title: document.title || name, year, span: volume && spanOf(document) };
}

/**
 * Stores a PDF, gives each article in it to the owners, and indexes its words. Running it again changes nothing.
 * Embedding costs several times as much as parsing, so the caller queues it once all its files are read.
 */
export async function importPdf(services: Services, request: PdfImport): Promise<ImportedArticle[]> {
  const { bytes, name, signal, onOcr } = request;
  const { fileIds, volume } = await storeArticles(services, bytes, { name, signal, onProgress: onOcr });
  const articles: ImportedArticle[] = [];
  for (const fileId of fileIds) articles.push(await shelveArticle(services, request, fileId, volume));
  return articles;
}
