import { createInterface } from "node:readline";
import { Writable } from "node:stream";

/** Ctrl-C was pressed. */
export class Interrupted extends Error {}

export interface Prompter {
  isTerminal: boolean;
  /** Nothing, once input has ended. */
  ask(question: string, options?: { secret?: boolean }): Promise<string | undefined>;
  /** Throws `Interrupted` at Ctrl-C, as `ask` does. */
  waitFor<Result>(work: Promise<Result>): Promise<Result>;
  close(): void;
}

/** Asks on standard error. One reader serves every question, so piped or pasted lines are never lost between two. */
export function createPrompter(input: NodeJS.ReadStream = process.stdin, screen = process.stderr): Prompter {
  const isTerminal = input.isTTY === true;
  let [echoes, isClosed] = [false, false];
  const echo = new Writable({
    write(chunk, _encoding, done) {
      if (echoes) screen.write(chunk);
      done();
    },
  });
  const output = Object.assign(echo, { columns: screen.columns });
  const reader = createInterface({ input, output, terminal: isTerminal, historySize: 0, crlfDelay: Infinity });
  const lines = reader[Symbol.asyncIterator]();
  const interruption = Promise.withResolvers<void>();
  const interrupt = (): void => interruption.resolve();
  const interrupted = (): Promise<never> => interruption.promise.then(() => Promise.reject(new Interrupted()));
  const waitFor: Prompter["waitFor"] = (work) => Promise.race([interrupted(), work]);
  process.on("SIGINT", interrupt);
  reader.on("SIGINT", interrupt).on("close", () => {
    isClosed = true;
  });
  let wasEchoed = false;
  // At once, as the next pasted line may be a token.
  reader.on("line", () => {
    wasEchoed ||= echoes;
    echoes = false;
  });

  return {
    isTerminal,
    waitFor,
    async ask(question, { secret = false } = {}) {
      [echoes, wasEchoed] = [isTerminal && !secret && !isClosed, false];
      reader.setPrompt(question);
      if (echoes) reader.prompt(true);
      else screen.write(question);
      const { value }: IteratorResult<string, undefined> = await waitFor(lines.next());
      echoes = false;
      // `trim` also takes off the byte-order mark that PowerShell puts first.
      const answer = value?.trim();
      if (!wasEchoed) screen.write(secret && answer ? "********\n" : "\n");
      return answer;
    },
    close() {
      process.off("SIGINT", interrupt);
      reader.close();
    },
  };
}
