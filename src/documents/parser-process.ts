import { type ChildProcess, fork } from "node:child_process";
import { Socket } from "node:net";
import { join } from "node:path";
import { childNodeEnv, childNodeFlags } from "../child-node.ts";
import { CarrelError } from "../errors.ts";
import { documentWords } from "../wording/documents.ts";
import type { OcrProgress } from "./parser.ts";
import type { PdfFile, Results, Task, WorkerReply, WorkerRequest } from "./worker.ts";

export interface ParseLimits {
  CARREL_MAX_PDF_MB: number;
  CARREL_MAX_PDF_PAGES: number;
  CARREL_PARSE_MEMORY_MB: number;
  CARREL_PARSE_MS_PER_PAGE: number;
  CARREL_OCR: boolean;
  CARREL_OCR_MS_PER_PAGE: number;
}

const WORKER = join(import.meta.dirname, "worker.ts");
const START_TIMEOUT_MS = 60_000;
/** Opening a file and loading its fonts is allowed the time of this many pages. */
const OPENING_PAGES = 10;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A process that has grown to this share of the limit is replaced, so that one file never pays for another. */
const RETIRING_SHARE = 0.5;

/** One child process, which parses one file at a time. While idle it does not keep its parent alive. */
export class ParserProcess {
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  readonly #limits: ParseLimits;
  #state: "free" | "busy" | "stopping" = "free";
  #lastOutput = "";

  constructor(limits: ParseLimits) {
    this.#limits = limits;
    const memoryMb = limits.CARREL_PARSE_MEMORY_MB;
    this.#child = fork(WORKER, [String(memoryMb)], {
      execArgv: [...childNodeFlags, `--max-old-space-size=${memoryMb}`, "--max-semi-space-size=16"],
      // Strangers' files are read here, so the process gets none of Carrel's tokens.
      env: childNodeEnv(),
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.#child.stderr?.on("data", (chunk: Buffer) => {
      this.#lastOutput = (this.#lastOutput + chunk.toString()).slice(-16_384);
    });
    this.ended = new Promise((resolve) => {
      const end = (): void => {
        this.#state = "stopping";
        resolve();
      };
      this.#child.on("close", end).on("error", end);
    });
    this.#keepParentAlive(false);
  }

  get isFree(): boolean {
    return this.#state === "free" && this.#child.connected;
  }

  async run<Kind extends Task["kind"]>(
    file: PdfFile,
    task: Task & { kind: Kind },
    signal: AbortSignal,
    onProgress?: (progress: OcrProgress) => void,
  ): Promise<Results[Kind]> {
    const { name } = file;
    const { CARREL_PARSE_MS_PER_PAGE: msPerPage } = this.#limits;
    const { promise, resolve, reject } = Promise.withResolvers<Results[Kind]>();
    let timer: NodeJS.Timeout | undefined;
    const halt = (reason: unknown): void => {
      reject(reason);
      void this.stop();
    };
    const allow = (ms: number, wording = documentWords.timeout(name)): void => {
      clearTimeout(timer);
      const timeOut = (): void => halt(new CarrelError("parse_timeout", wording));
      timer = setTimeout(timeOut, Math.min(ms, LONGEST_TIMER_MS));
    };
    const onAbort = (): void => halt(signal.reason);
    const onClose = (): void => reject(this.#causeOfDeath(name));
    const onReply = (reply: WorkerReply<Kind>): void => {
      if (reply.type === "started") allow(OPENING_PAGES * msPerPage);
      else if (reply.type === "opened") allow((OPENING_PAGES + reply.pages) * msPerPage);
      else if (reply.type === "recognising") {
        allow(this.#limits.CARREL_OCR_MS_PER_PAGE, documentWords.ocrTimeout(name));
        onProgress?.({ done: reply.done, total: reply.total });
      } else {
        if (reply.memoryMb > RETIRING_SHARE * this.#limits.CARREL_PARSE_MEMORY_MB) void this.stop();
        if (reply.type === "done") resolve(reply.result);
        else reject(new CarrelError(reply.code, reply.wording, { cause: reply.cause }));
      }
    };

    this.#state = "busy";
    this.#keepParentAlive(true);
    this.#child.on("message", onReply).on("close", onClose).on("error", onClose);
    signal.addEventListener("abort", onAbort);
    allow(START_TIMEOUT_MS);
    try {
      // A failed send means that the process has died, which onClose explains.
      this.#child.send({ file, task } satisfies WorkerRequest, () => {});
      return await promise;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      this.#child.off("message", onReply).off("close", onClose).off("error", onClose);
      if (this.#state === "busy") {
        this.#state = "free";
        this.#keepParentAlive(false);
      }
    }
  }

  stop(): Promise<void> {
    this.#state = "stopping";
    this.#keepParentAlive(true);
    this.#child.kill("SIGKILL");
    return this.ended;
  }

  #causeOfDeath(name: string): CarrelError {
    // V8 and the watchdog both say this as they end the process.
    return /out of memory|\bOOM\b/.test(this.#lastOutput)
      ? new CarrelError("parse_memory", documentWords.memory(name, this.#limits.CARREL_PARSE_MEMORY_MB))
      : new CarrelError("parse_stopped", documentWords.stopped(name), { temporary: true, cause: this.#lastOutput });
  }

  #keepParentAlive(keep: boolean): void {
    const { channel, stderr } = this.#child;
    for (const handle of [this.#child, channel, stderr instanceof Socket ? stderr : undefined]) {
      if (keep) handle?.ref();
      else handle?.unref();
    }
  }
}
