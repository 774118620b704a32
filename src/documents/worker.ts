/** The entry point of a parsing process. */
import { flushCompileCache } from "node:module";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { CarrelError } from "../errors.ts";
import { documentWords } from "../wording/documents.ts";
import type { Phrase } from "../wording/phrase.ts";
import type { Box, PageSpan } from "./document.ts";
import { pagesForOcr } from "./ocr/choose-pages.ts";
import type { Highlight } from "./parser.ts";
import { type PageReader, readPages, withPages } from "./pdf/extract.ts";
import { layOut } from "./pdf/pipeline.ts";
import type { RawPage } from "./pdf/runs.ts";
import { layOutSpan } from "./volume/span.ts";
import { type Contents, splitPages } from "./volume/split.ts";
import { type PdfSurvey, surveyPages } from "./volume/survey.ts";
import type { WatchdogOrders } from "./watchdog.ts";

export interface PdfFile {
  bytes: Uint8Array;
  name: string;
  password: string | undefined;
}

/** The whole file as one paper, as the articles that it may hold, or one of those. */
export type Extent = "whole" | "articles" | PageSpan;

type ParseTask = { kind: "parse"; maxPages: number; extent: Extent };
type OcrTask = { kind: "ocr"; maxPages: number; extent: Extent; pages: number[] };
type SurveyTask = { kind: "survey"; maxPages: number };
type CropTask = { kind: "crop"; boxes: Box[]; highlight: Highlight | undefined };
export type Task = ParseTask | OcrTask | SurveyTask | CropTask;

export interface Results {
  parse: Contents & { ocrPages: number[] };
  ocr: Contents;
  survey: PdfSurvey;
  crop: Uint8Array[];
}

export interface WorkerRequest {
  file: PdfFile;
  task: Task;
}

export type WorkerReply<Kind extends Task["kind"] = Task["kind"]> =
  | { type: "started" }
  | { type: "opened"; pages: number }
  | { type: "recognising"; done: number; total: number }
  | { type: "done"; result: Results[Kind]; memoryMb: number }
  | { type: "failed"; code: string; wording: Phrase; cause: string; memoryMb: number };

function reply(message: WorkerReply): void {
  process.send?.(message);
}

const memoryMb = (): number => process.memoryUsage.rss() / 2 ** 20;

const isLocked = (error: unknown): boolean => error instanceof Error && error.name === "PasswordException";

function explain(error: unknown, { name, password }: PdfFile): CarrelError {
  if (error instanceof CarrelError) return error;
  if (!isLocked(error)) return new CarrelError("file_damaged", documentWords.damaged(name));
  return password
    ? new CarrelError("wrong_password", documentWords.wrongPassword(name))
    : new CarrelError("file_password", documentWords.password(name));
}

async function open<Result>(
  { bytes, name, password }: PdfFile,
  maxPages: number,
  use: (reader: PageReader) => Promise<Result>,
): Promise<Result> {
  const onOpen = (count: number): void => {
    if (count > maxPages) throw new CarrelError("too_many_pages", documentWords.tooManyPages(name, count, maxPages));
    reply({ type: "opened", pages: count });
  };
  try {
    return await withPages(bytes, (reader) => {
      onOpen(reader.pageCount);
      return use(reader);
    });
  } catch (error) {
    if (!password || !isLocked(error)) throw error;
    const { unlock, withPdf } = await import("./pictures/render.ts");
    const { pageCount, labels, copy } = await withPdf(bytes, password, async (pdf) => {
      onOpen(pdf.numPages);
      const labels = await pdf.getPageLabels().catch(() => null);
      return { pageCount: pdf.numPages, labels, copy: await unlock(pdf, bytes, password) };
    });
    return withPages(copy, ({ read, bookmarks }) =>
      use({
        pageCount,
        bookmarks,
        read: async (number, opensPaper) => ({
          ...(await read(number, opensPaper)),
          declaredLabel: labels?.[number - 1],
        }),
      }),
    );
  }
}

const pagesIn = (reader: PageReader, extent: Extent): Promise<RawPage[]> =>
  readPages(reader, typeof extent === "string" ? undefined : extent);

async function contentsOf(reader: PageReader, pages: RawPage[], extent: Extent): Promise<Contents> {
  if (extent === "articles") return splitPages(reader, pages);
  return { documents: [extent === "whole" ? layOut(pages) : layOutSpan(pages)] };
}

function parse(file: PdfFile, { maxPages, extent }: ParseTask): Promise<Results["parse"]> {
  return open(file, maxPages, async (reader) => {
    const pages = await pagesIn(reader, extent);
    return { ...(await contentsOf(reader, pages, extent)), ocrPages: pagesForOcr(pages) };
  });
}

function parseWithOcr(file: PdfFile, { maxPages, extent, pages }: OcrTask): Promise<Contents> {
  return open(file, maxPages, async (reader) => {
    const rawPages = await pagesIn(reader, extent);
    const [{ withPdf }, { recognise }] = await Promise.all([
      import("./pictures/render.ts"),
      import("./ocr/recognise.ts"),
    ]);
    const recognised = await withPdf(file.bytes, file.password, (pdf) =>
      recognise(pdf, rawPages, pages, (done) => reply({ type: "recognising", done, total: pages.length })),
    );
    return contentsOf(reader, recognised, extent);
  });
}

async function cropPages({ bytes, name, password }: PdfFile, { boxes, highlight }: CropTask): Promise<Uint8Array[]> {
  const [{ withPdf }, { crop }] = await Promise.all([import("./pictures/render.ts"), import("./pictures/crop.ts")]);
  return withPdf(bytes, password, async (pdf) => {
    reply(highlight?.ocr ? { type: "recognising", done: 0, total: 1 } : { type: "opened", pages: boxes.length });
    const pictures: Uint8Array[] = [];
    for (const [at, box] of boxes.entries()) {
      const hasPage = Number.isInteger(box.page) && box.page >= 1 && box.page <= pdf.numPages;
      const page = hasPage ? await pdf.getPage(box.page) : undefined;
      const picture = page && (await crop(page, box, highlight));
      if (!picture) throw new CarrelError("no_such_region", documentWords.noSuchRegion(name, box.page));
      pictures.push(picture);
      if (boxes[at + 1]?.page !== box.page) page.cleanup();
    }
    return pictures;
  });
}

function perform(file: PdfFile, task: Task): Promise<Results[Task["kind"]]> {
  if (task.kind === "parse") return parse(file, task);
  if (task.kind === "survey") return open(file, task.maxPages, surveyPages);
  return task.kind === "ocr" ? parseWithOcr(file, task) : cropPages(file, task);
}

async function serve({ file, task }: WorkerRequest): Promise<void> {
  reply({ type: "started" });
  try {
    const result = await perform(file, task);
    reply({ type: "done", result, memoryMb: memoryMb() });
  } catch (error) {
    const { code, wording } = explain(error, file);
    const fault = (error instanceof CarrelError && error.cause) || error;
    const cause = (fault instanceof Error && fault.stack) || String(fault);
    reply({ type: "failed", code, wording, cause, memoryMb: memoryMb() });
  }
}

const orders: WatchdogOrders = { memoryMb: Number(process.argv[2]), parentPid: process.ppid };
new Worker(join(import.meta.dirname, "watchdog.ts"), { workerData: orders }).unref();

// The process ends by SIGKILL, which would lose what it has compiled.
flushCompileCache();
process.on("message", serve);
process.on("disconnect", () => process.exit());
// Ctrl-C reaches every process of the terminal; the parent decides when this one ends.
process.on("SIGINT", () => {});
// pdf.js leaves promises for a damaged file's other objects behind; the awaited call reports the fault.
process.on("unhandledRejection", () => {});
