import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { CarrelError } from "../errors.ts";
import { documentWords } from "../wording/documents.ts";
import { type Box, type Document, type PageSpan, spanOf } from "./document.ts";
import { checkSize, wholePdf } from "./file-checks.ts";
import { type ParseLimits, ParserProcess } from "./parser-process.ts";
import { VERSION_WITHOUT_OCR } from "./version.ts";
import type { Contents } from "./volume/split.ts";
import type { PdfSurvey } from "./volume/survey.ts";
import type { Extent, Results, Task } from "./worker.ts";

export { PARSER_VERSION } from "./version.ts";

export type { Contents, PdfSurvey };

export interface ParseOptions {
  /** What error messages call the file. */
  name: string;
  /** Opens a file that asks for one. It is never logged or stored. */
  password?: string | undefined;
  /** Whether pages without readable text go through OCR, unless CARREL_OCR is off. They do by default. */
  ocr?: boolean | undefined;
  /** Called before the first page that goes through OCR, and after each. */
  onProgress?: ((progress: OcrProgress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export interface OcrProgress {
  done: number;
  total: number;
}

export interface Highlight {
  quote: string;
  /** The page is a scan, so the words have to be found by OCR. */
  ocr?: boolean | undefined;
  /** A table's row is shown at the box's full width, and other text at its column's. */
  isRow?: boolean | undefined;
}

export interface CropOptions {
  box: Box;
  /** Marks the quote's words, and fits the picture to them with a few lines around. */
  highlight?: Highlight | undefined;
  /** What error messages call the file. */
  name?: string | undefined;
  password?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface Parser {
  /** With a span, only those pages, as a paper of their own. */
  parse(bytes: Uint8Array, options: ParseOptions & { span?: PageSpan | undefined }): Promise<Document>;
  /** Parses each article of a bound volume apart, and any other file as `parse` does. */
  split(bytes: Uint8Array, options: ParseOptions): Promise<Contents>;
  /** Counts the pages, and those that need OCR, at a small part of a parse's cost. */
  survey(bytes: Uint8Array, options: ParseOptions): Promise<PdfSurvey>;
  /** A PNG of part of a page. */
  crop(bytes: Uint8Array, options: CropOptions): Promise<Uint8Array>;
  /** A PNG for each box, at the cost of opening the file once. */
  cropAll(bytes: Uint8Array, boxes: Box[], options: Pick<ParseOptions, "name" | "password">): Promise<Uint8Array[]>;
  /** Starts a process early, so that the first parse need not wait for pdf.js to load. */
  warm(): void;
  /** Ends every process; parses still under way are rejected. */
  close(): Promise<void>;
}

/** At least two, so that one slow file never holds up all the others. */
const PARSES_AT_ONCE = Math.min(4, Math.max(2, availableParallelism()));
/** OCR takes seconds a page, so scans wait in a line of their own. */
const SCANS_AT_ONCE = PARSES_AT_ONCE >> 1;
const IDLE_MS = 10_000;

/** Parses PDFs in child processes, which are reused and, unlike threads, can be held to a memory limit. */
export function createParser(settings: ParseLimits): Parser {
  const inTurn = pLimit(PARSES_AT_ONCE);
  const scansInTurn = pLimit(SCANS_AT_ONCE);
  const closing = new AbortController();
  const processes = new Set<ParserProcess>();
  let idleTimer: NodeJS.Timeout | undefined;

  function freeProcess(): ParserProcess {
    const free = processes.values().find((candidate) => candidate.isFree);
    if (free) return free;
    const started = new ParserProcess(settings);
    processes.add(started);
    void started.ended.then(() => processes.delete(started));
    return started;
  }

  /** A process keeps the memory of its largest file, so only the newest stays warm. */
  function endSparesWhenIdle(): void {
    clearTimeout(idleTimer);
    const endSpares = (): void => {
      for (const spare of [...processes].filter(({ isFree }) => isFree).slice(0, -1)) void spare.stop();
    };
    idleTimer = setTimeout(endSpares, IDLE_MS).unref();
  }

  async function run<Kind extends Task["kind"]>(
    bytes: Uint8Array,
    task: Task & { kind: Kind },
    { name, password, signal, onProgress }: ParseOptions,
  ): Promise<Results[Kind]> {
    checkSize(bytes.length, name, settings.CARREL_MAX_PDF_MB);
    const file = { bytes: wholePdf(bytes, name), name, password };
    const stop = AbortSignal.any(signal ? [signal, closing.signal] : [closing.signal]);
    return (task.kind === "ocr" ? scansInTurn : inTurn)(() => {
      stop.throwIfAborted();
      clearTimeout(idleTimer);
      return freeProcess().run<Kind>(file, task, stop, onProgress).finally(endSparesWhenIdle);
    });
  }

  const maxPages = settings.CARREL_MAX_PDF_PAGES;

  async function withOcr(
    bytes: Uint8Array,
    extent: Extent,
    { ocrPages, ...withoutOcr }: Results["parse"],
    options: ParseOptions,
  ): Promise<Contents> {
    if (ocrPages.length === 0) return withoutOcr;
    if (!settings.CARREL_OCR || options.ocr === false) {
      const marked = (document: Document): Document =>
        document.pages.some(({ number }) => ocrPages.includes(number))
          ? { ...document, parserVersion: VERSION_WITHOUT_OCR }
          : document;
      return { ...withoutOcr, documents: withoutOcr.documents.map(marked) };
    }
    try {
      return await run<"ocr">(bytes, { kind: "ocr", maxPages, extent, pages: ocrPages }, options);
    } catch (error) {
      // A picture that is too much for OCR must not cost a paper its text. Its page is listed as unreadable.
      const pages = withoutOcr.documents.flatMap((document) => document.pages);
      const isMostlyText = pages.filter((page) => page.source === "text").length > ocrPages.length;
      if (isMostlyText && error instanceof CarrelError && !options.signal?.aborted) return withoutOcr;
      throw error;
    }
  }

  return {
    async parse(bytes, { span, ...options }) {
      const extent = span ?? "whole";
      const found = await run<"parse">(bytes, { kind: "parse", maxPages, extent }, options);
      const [document] = (await withOcr(bytes, extent, found, options)).documents;
      if (!document) throw new CarrelError("file_damaged", documentWords.damaged(options.name));
      return document;
    },
    async split(bytes, options) {
      const found = await run<"parse">(bytes, { kind: "parse", maxPages, extent: "articles" }, options);
      const { ocrPages, front } = found;
      const mayHideArticle = ocrPages.some((page) => ocrPages.includes(page + 1));
      if (found.documents.length === 1 || mayHideArticle) return withOcr(bytes, "articles", found, options);
      // A picture on the cover or a plate in one article is no reason to read the whole volume again.
      const documents: Document[] = [];
      for (const document of found.documents) {
        const span = spanOf(document);
        const own = ocrPages.filter((page) => page >= span.first && page <= span.last);
        documents.push(...(await withOcr(bytes, span, { documents: [document], ocrPages: own }, options)).documents);
      }
      return { documents, front };
    },
    survey: (bytes, options) => run<"survey">(bytes, { kind: "survey", maxPages }, options),
    async crop(bytes, { box, highlight, name = "PDF", password, signal }) {
      const task = { kind: "crop" as const, boxes: [box], highlight };
      const [picture] = await run<"crop">(bytes, task, { name, password, signal });
      if (!picture) throw new CarrelError("no_such_region", documentWords.noSuchRegion(name, box.page));
      return picture;
    },
    cropAll: (bytes, boxes, options) => run<"crop">(bytes, { kind: "crop", boxes, highlight: undefined }, options),
    warm() {
      if (processes.size === 0 && !closing.signal.aborted) freeProcess();
    },
    async close() {
      closing.abort();
      await Promise.all([...processes].map((running) => running.stop()));
    },
  };
}
