import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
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

/** The settings in a .env file; none if there is no such file. */
export function readEnvFile(path: string): Record<string, string | undefined> {
  try {
    return parseEnv(decode(readFileSync(path)).replace(/\r\n?/g, "\n").replace(/[“”]/g, '"').replaceAll("\u00a0", " "));
  } catch (cause) {
    const code = cause instanceof Error && "code" in cause ? String(cause.code) : String(cause);
    // A Python environment is often a folder called .env.
    if (code === "ENOENT" || code === "EISDIR") return {};
    throw new CarrelError("bad_setting", setupWords.unreadableEnvFile(path, code), { cause });
  }
}
