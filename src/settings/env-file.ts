import { isUtf8 } from "node:buffer";
import { randomBytes } from "node:crypto";
import { chmodSync, chownSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { CarrelError } from "../errors.ts";
import { setupWords } from "../wording/setup.ts";

type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "gb18030" | "windows-1252";

const BYTE_ORDER_MARK = "\ufeff";

/** Common Chinese characters are pairs of bytes above 0xA0. In Western text, such a pair stands inside a word. */
function isGbk(bytes: Buffer): boolean {
  const hasPair = /(?<![a-zA-Z])[\xa1-\xfe]{2}|[\xa1-\xfe]{2}(?![a-z])/.test(bytes.toString("latin1"));
  return hasPair && !new TextDecoder("gb18030").decode(bytes).includes("\ufffd");
}

/** Windows editors add a byte-order mark, PowerShell's `>` writes UTF-16, and cmd writes the system's code page. */
function encodingOf(bytes: Buffer): Encoding {
  if (bytes[0] === 0xfe || (bytes[0] === 0 && bytes[1] !== 0)) return "utf-16be";
  if (bytes[0] === 0xff || bytes[1] === 0) return "utf-16le";
  if (isUtf8(bytes)) return "utf-8";
  return isGbk(bytes) ? "gb18030" : "windows-1252";
}

/** It keeps the byte-order mark, which the parser takes for a space. */
function decode(bytes: Buffer, encoding = encodingOf(bytes)): string {
  // Another shell's `>>` adds lines in its own encoding, to a UTF-16 file or to a marked UTF-8 one.
  const added = encoding === "utf-16le" ? bytes.toString("latin1").search(/(?<=\n\0)[^\0=]+=[^\0]*$/) : -1;
  if (added > 0) return decode(bytes.subarray(0, added), encoding) + decode(bytes.subarray(added));
  if (encoding !== "utf-8" && bytes.toString("utf8", 0, 3) === BYTE_ORDER_MARK) {
    const lines = bytes.toString("latin1").split(/(?<=\n)/);
    return lines
      .map((line) => Buffer.from(line, "latin1"))
      .map((line, at) => (at === 0 ? line.toString() : decode(line)))
      .join("");
  }
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
}

/** Text that the old encoding cannot hold becomes UTF-8, and so does GBK, which Node cannot write. */
function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === "utf-8" || encoding === "gb18030") return Buffer.from(text);
  if (encoding === "utf-16le") return Buffer.from(text, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(text, "utf16le").swap16();
  const alphabet = decode(Buffer.from([...Array(256).keys()]), encoding);
  const codes = [...text].map((character) => alphabet.indexOf(character));
  return codes.includes(-1) ? Buffer.from(text) : Buffer.from(codes);
}

/** cmd's `set "NAME=value"`. */
const QUOTED_WHOLE = /^(\s*set\s+)"(\w+=)(.*")\s*$/i;
const ASSIGNMENT =
  /^(\s*(?:export\s+|set\s+|\$env:)?)(\w+)\s*=\s*(?:["“](.*?)["”]|['‘](.*?)['’]|(.*?))\s*((?<=\s)#.*)?$/i;

/** Node's own reader would turn the "\n" of C:\new into a line break, and cut a password at its "#". */
export function assignmentIn(line: string) {
  // PowerShell's `>>` adds UTF-16 to a file in any encoding.
  const plain = line.replaceAll("\0", "").replace(QUOTED_WHOLE, '$1$2"$3');
  const [, lead = "", name, double, single, bare, remark] = ASSIGNMENT.exec(plain) ?? [];
  return name ? { lead, name, value: double ?? single ?? bare ?? "", remark } : undefined;
}

const codeOf = (error: unknown): string =>
  error instanceof Error && "code" in error ? String(error.code) : String(error);

function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (cause) {
    // A Python environment is often a folder called .env.
    if (["ENOENT", "EISDIR"].includes(codeOf(cause))) return Buffer.alloc(0);
    throw new CarrelError("bad_setting", setupWords.unreadableEnvFile(path, codeOf(cause)), { cause });
  }
}

/** The settings in a .env file; none if there is no such file. */
export function readEnvFile(path: string): Record<string, string | undefined> {
  const lines = decode(readBytes(path)).split(/[\r\n]+/);
  return Object.fromEntries(lines.flatMap((line) => assignmentIn(line) ?? []).map(({ name, value }) => [name, value]));
}

/** Single quotes come first, as shells and Docker Compose expand nothing inside them. */
function lineFor(name: string, value: string, { lead = "", remark }: { lead?: string; remark?: string } = {}): string {
  const quoted = [`'${value}'`, `"${value}"`];
  const forms = /^[\w@%+=:,./-]*$/.test(value)
    ? [value]
    : [...(value.includes("'") ? quoted.toReversed() : quoted), value];
  const lines = forms.flatMap((form) => [
    `${lead}${name}=${form}${remark ? ` ${remark}` : ""}`,
    `${lead}${name}=${form}`,
  ]);
  const line = lines.find((candidate) => assignmentIn(candidate)?.value === value);
  if (line === undefined || /[\r\n]/.test(value))
    throw new CarrelError("bad_setting", setupWords.unwritableValue(name));
  return line;
}

function withChanges(text: string, changes: Record<string, string>): string {
  const seen = new Set<string>();
  const changed = text.replace(/[^\r\n]+/g, (line) => {
    const found = assignmentIn(line);
    if (!found || !Object.hasOwn(changes, found.name)) return line;
    seen.add(found.name);
    return lineFor(found.name, changes[found.name] ?? "", found);
  });
  const added = Object.entries(changes).filter(([name, value]) => value && !seen.has(name));
  if (added.length === 0) return changed;
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  const isOpen = !["", BYTE_ORDER_MARK].includes(changed) && !/[\r\n]$/.test(changed);
  return changed + (isOpen ? lineEnd : "") + added.map(([name, value]) => lineFor(name, value) + lineEnd).join("");
}

/** Swaps in a whole new file that only its owner can read. A link keeps pointing to it. */
function replacePrivately(path: string, bytes: Buffer): void {
  const old = statSync(path, { throwIfNoEntry: false });
  const target = old ? realpathSync(path) : path;
  const partial = `${target}.${randomBytes(6).toString("hex")}`;
  try {
    writeFileSync(partial, bytes, { mode: 0o600, flag: "wx", flush: true });
    if (old && process.getuid?.() === 0) {
      chownSync(partial, old.uid, old.gid);
      // Such a file was opened to its group on purpose, as to a service's.
      if ((old.mode & 0o044) === 0o040) chmodSync(partial, 0o640);
    }
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Sets these settings, and keeps the file's other lines, its line ends and its encoding. An empty value unsets. */
export function updateEnvFile(path: string, changes: Record<string, string>): void {
  const bytes = readBytes(path);
  const updated = encode(withChanges(decode(bytes), changes), encodingOf(bytes));
  try {
    replacePrivately(path, updated);
  } catch (cause) {
    throw new CarrelError("bad_setting", setupWords.unwritableEnvFile(path, codeOf(cause)), { cause });
  }
}
