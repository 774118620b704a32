/** The entry point of a parsing process. */
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { CarrelError } from "../errors.ts";
import { documentWords } from "../wording/documents.ts";
import type { Phrase } from "../wording/phrase.ts";
import type { Box, Document } from "./document.ts";
import { extractPages } from "./pdf/extract.ts";
import { layOut } from "./pdf/pipeline.ts";
import type { WatchdogOrders } from "./watchdog.ts";

export interface PdfFile {
  bytes: Uint8Array;
  name: string;
  password: string | undefined;
}

type ParseTask = { kind: "parse"; maxPages: number; ocr: boolean };
type CropTask = { kind: "crop"; box: Box; quote: string | undefined };
export type Task = ParseTask | CropTask;

export interface Results {
  parse: Document;
  crop: Uint8Array;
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

function explain(error: unknown, { name, password }: PdfFile): CarrelError {
  if (error instanceof CarrelError) return error;
  if (!(error instanceof Error && error.name === "PasswordException")) {
    return new CarrelError("file_damaged", documentWords.damaged(name));
  }
  return password
    ? new CarrelError("wrong_password", documentWords.wrongPassword(name))
    : new CarrelError("file_password", documentWords.password(name));
}

async function parse({ bytes, name }: PdfFile, { maxPages }: ParseTask): Promise<Document> {
  const pages = await extractPages(bytes, (count) => {
    if (count > maxPages) throw new CarrelError("too_many_pages", documentWords.tooManyPages(name, count, maxPages));
    reply({ type: "opened", pages: count });
  });
  return layOut(pages);
}

async function cropPage({ bytes, name, password }: PdfFile, { box, quote }: CropTask): Promise<Uint8Array> {
  const [{ withPdf }, { crop }] = await Promise.all([import("./pictures/render.ts"), import("./pictures/crop.ts")]);
  const picture = await withPdf(bytes, password, async (pdf) => {
    const hasPage = Number.isInteger(box.page) && box.page >= 1 && box.page <= pdf.numPages;
    return hasPage ? crop(await pdf.getPage(box.page), box, quote) : undefined;
  });
  if (!picture) throw new CarrelError("no_such_region", documentWords.noSuchRegion(name, box.page));
  return picture;
}

async function serve({ file, task }: WorkerRequest): Promise<void> {
  reply({ type: "started" });
  try {
    const result = await (task.kind === "parse" ? parse(file, task) : cropPage(file, task));
    reply({ type: "done", result, memoryMb: memoryMb() });
  } catch (error) {
    const { code, wording } = explain(error, file);
    const cause = (error instanceof Error && error.stack) || String(error);
    reply({ type: "failed", code, wording, cause, memoryMb: memoryMb() });
  }
}

const orders: WatchdogOrders = { memoryMb: Number(process.argv[2]), parentPid: process.ppid };
new Worker(join(import.meta.dirname, `watchdog${extname(import.meta.filename)}`), { workerData: orders }).unref();

process.on("message", serve);
process.on("disconnect", () => process.exit());
// Ctrl-C reaches every process of the terminal; the parent decides when this one ends.
process.on("SIGINT", () => {});
// pdf.js leaves promises for a damaged file's other objects behind; the awaited call reports the fault.
process.on("unhandledRejection", () => {});
