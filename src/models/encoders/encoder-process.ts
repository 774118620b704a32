import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { childNodeEnv, childNodeFlags } from "../../child-node.ts";
import type { EncodeOptions } from "../encoder.ts";
import type { Reply, Task } from "./worker.ts";

const WORKER = join(import.meta.dirname, "worker.ts");
/** Far more than any one task takes, even in WASM on a busy machine. */
const TASK_TIMEOUT_MS = 300_000;

type Done = Exclude<Reply, { failure: string }>;

interface Waiting extends PromiseWithResolvers<Done>, EncodeOptions {
  task: Task;
}

/**
 * The child process that runs the local models, one task at a time, questions first. It starts when it is needed, also
 * after a crash, and while idle it does not keep its parent alive.
 */
export class EncoderProcess {
  readonly #waiting: Waiting[] = [];
  #child: ChildProcess | undefined;
  #current: Waiting | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #isClosed = false;

  perform(task: Task, options: EncodeOptions = {}): Promise<Done> {
    const waiting = { ...Promise.withResolvers<Done>(), ...options, task };
    this.#waiting.push(waiting);
    this.#next();
    return waiting.promise;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const child = this.#child;
    if (!child) return;
    child.ref();
    await new Promise((resolve) => child.once("exit", resolve).once("error", resolve).kill("SIGKILL"));
  }

  #next(): void {
    while (!this.#current && this.#waiting.length > 0) {
      const awaited = this.#waiting.findIndex(({ background }) => !background);
      const [waiting] = this.#waiting.splice(Math.max(0, awaited), 1);
      if (waiting?.signal?.aborted) waiting.reject(waiting.signal.reason);
      else if (this.#isClosed) waiting?.reject(new Error("Carrel is stopping"));
      else if (waiting) this.#send(waiting);
    }
    const hold = this.#current || this.#isClosed ? "ref" : "unref";
    this.#child?.[hold]();
    this.#child?.channel?.[hold]();
  }

  #send(waiting: Waiting): void {
    const child = this.#child ?? this.#start();
    this.#child = child;
    this.#current = waiting;
    this.#deadline = setTimeout(() => child.kill("SIGKILL"), TASK_TIMEOUT_MS);
    child.send(waiting.task);
  }

  #finish(reply: Reply): void {
    clearTimeout(this.#deadline);
    if ("failure" in reply) this.#current?.reject(new Error(reply.failure));
    else this.#current?.resolve(reply);
    this.#current = undefined;
    this.#next();
  }

  #start(): ChildProcess {
    const child = fork(WORKER, {
      execArgv: childNodeFlags,
      // It reads downloaded files, so it gets none of Carrel's tokens.
      env: { ...childNodeEnv(), ORT_DISABLE_TELEMETRY: "1" },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const end = (cause: unknown): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      child.kill("SIGKILL");
      this.#finish({ failure: `its process ended: ${cause}` });
    };
    return child
      .on("message", (reply: Reply) => this.#child === child && this.#finish(reply))
      .on("exit", (status, signal) => end(signal ?? status))
      .on("error", end);
  }
}
