import { createInterface } from "node:readline";
import { Writable } from "node:stream";

/** Asks on the terminal without showing what is typed, or takes a line of piped input. Empty when input ends. */
export function askPassword(prompt: string, input: NodeJS.ReadStream = process.stdin): Promise<string> {
  const terminal = input.isTTY === true;
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input, output: unseen, terminal, historySize: 0 });
  // Only now is the terminal's echo off.
  if (terminal) process.stderr.write(prompt);
  return new Promise((resolve) => {
    lines.once("line", (line) => {
      // PowerShell and Notepad put a byte order mark first.
      resolve(line.replace(/^\ufeff/, ""));
      lines.close();
    });
    lines.once("SIGINT", () => {
      lines.close();
      process.kill(process.pid, "SIGINT");
    });
    lines.once("close", () => {
      if (terminal) process.stderr.write("\n");
      resolve("");
    });
  });
}
