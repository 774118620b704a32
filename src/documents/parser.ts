import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Document } from "./document.ts";
import { checkSize, wholePdf } from "./file-checks.ts";
import { type ParseLimits, ParserProcess } from "./parser-process.ts";

export { PARSER_VERSION } from "./version.ts";

export interface ParseOptions {
  /** What error messages call the file. */
  name: string;
  signal?: AbortSignal | undefined;
}

export interface Parser {
  parse(bytes: Uint8Array, options: ParseOptions): Promise<Document>;
  /** Starts a process early, so that the first parse need not wait for pdf.js to load. */
  warm(): void;
  /** Ends every process; parses still under way are rejected. */
  close(): Promise<void>;
}

/** At least two, so that one slow file never holds up all the others. */
const PARSES_AT_ONCE = Math.min(4, Math.max(2, availableParallelism()));

/** Parses PDFs in child processes, which are reused and, unlike threads, can be held to a memory limit. */
export function createParser(settings: ParseLimits): Parser {
  const inTurn = pLimit(PARSES_AT_ONCE);
  const closing = new AbortController();
  const processes = new Set<ParserProcess>();

  function freeProcess(): ParserProcess {
    const free = processes.values().find((candidate) => candidate.isFree);
    if (free) return free;
    const started = new ParserProcess(settings);
    processes.add(started);
    void started.ended.then(() => processes.delete(started));
    return started;
  }

  return {
    async parse(bytes, { name, signal }) {
      checkSize(bytes.length, name, settings.CARREL_MAX_PDF_MB);
      const pdf = wholePdf(bytes, name);
      const stop = AbortSignal.any(signal ? [signal, closing.signal] : [closing.signal]);
      return inTurn(() => {
        stop.throwIfAborted();
        return freeProcess().parse(pdf, name, stop);
      });
    },
    warm() {
      if (processes.size === 0 && !closing.signal.aborted) freeProcess();
    },
    async close() {
      closing.abort();
      await Promise.all([...processes].map((running) => running.stop()));
    },
  };
}
