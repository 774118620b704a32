/** The entry point of a parsing process. */
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { CarrelError } from "../errors.ts";
import { documentWords } from "../wording/documents.ts";
import type { Phrase } from "../wording/phrase.ts";
import type { Document } from "./document.ts";
import { extractPages } from "./pdf/extract.ts";
import { layOut } from "./pdf/pipeline.ts";
import type { WatchdogOrders } from "./watchdog.ts";

export interface WorkerRequest {
  bytes: Uint8Array;
  name: string;
  maxPages: number;
}

export type WorkerReply =
  | { type: "started" }
  | { type: "opened"; pages: number }
  | { type: "parsed"; document: Document; memoryMb: number }
  | { type: "failed"; code: string; wording: Phrase; cause: string; memoryMb: number };

function reply(message: WorkerReply): void {
  process.send?.(message);
}

const memoryMb = (): number => process.memoryUsage.rss() / 2 ** 20;

function explain(error: unknown, name: string): CarrelError {
  if (error instanceof CarrelError) return error;
  return error instanceof Error && error.name === "PasswordException"
    ? new CarrelError("file_password", documentWords.password(name))
    : new CarrelError("file_damaged", documentWords.damaged(name));
}

async function parse({ bytes, name, maxPages }: WorkerRequest): Promise<void> {
  reply({ type: "started" });
  try {
    const pages = await extractPages(bytes, (count) => {
      if (count > maxPages) throw new CarrelError("too_many_pages", documentWords.tooManyPages(name, count, maxPages));
      reply({ type: "opened", pages: count });
    });
    reply({ type: "parsed", document: layOut(pages), memoryMb: memoryMb() });
  } catch (error) {
    const { code, wording } = explain(error, name);
    const cause = (error instanceof Error && error.stack) || String(error);
    reply({ type: "failed", code, wording, cause, memoryMb: memoryMb() });
  }
}

const orders: WatchdogOrders = { memoryMb: Number(process.argv[2]), parentPid: process.ppid };
new Worker(join(import.meta.dirname, `watchdog${extname(import.meta.filename)}`), { workerData: orders }).unref();

process.on("message", parse);
process.on("disconnect", () => process.exit());
// Ctrl-C reaches every process of the terminal; the parent decides when this one ends.
process.on("SIGINT", () => {});
// pdf.js leaves promises for a damaged file's other objects behind; the awaited call reports the fault.
process.on("unhandledRejection", () => {});
