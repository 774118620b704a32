import { readFileSync } from "node:fs";
import { CarrelError } from "../errors.ts";
import { setupWords } from "../wording/setup.ts";

/** Windows editors add a byte-order mark, and PowerShell's `>` writes UTF-16. */
function decode(bytes: Buffer): string {
  if (bytes[0] === 0xfe || (bytes[0] === 0 && bytes[1] !== 0)) return new TextDecoder("utf-16be").decode(bytes);
  if (bytes[0] === 0xff || bytes[1] === 0) return new TextDecoder("utf-16le").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

const ASSIGNMENT = /^\s*(?:export\s+|set\s+)?(\w+)\s*=\s*(?:["“](.*?)["”]|['‘](.*?)['’]|(.*?))\s*(?:(?<=\s)#.*)?$/;

/** Node's own reader would turn the "\n" of C:\new into a line break, and cut a password at its "#". */
function parse(text: string): Record<string, string> {
  const assignments = text.split(/[\r\n]+/).map((line) => ASSIGNMENT.exec(line));
  return Object.fromEntries(
    assignments.flatMap((found) => (found ? [[found[1], found[2] ?? found[3] ?? found[4]]] : [])),
  );
}

/** The settings in a .env file; none if there is no such file. */
export function readEnvFile(path: string): Record<string, string | undefined> {
  try {
    return parse(decode(readFileSync(path)));
  } catch (cause) {
    const code = cause instanceof Error && "code" in cause ? String(cause.code) : String(cause);
    // A Python environment is often a folder called .env.
    if (code === "ENOENT" || code === "EISDIR") return {};
    throw new CarrelError("bad_setting", setupWords.unreadableEnvFile(path, code), { cause });
  }
}
