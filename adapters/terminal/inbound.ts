import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Attachment } from "../../src/chat/events.ts";

function pathOf(word: string): string {
  if (word.startsWith("file://")) return fileURLToPath(word);
  return resolve(/^~[/\\]/.test(word) ? join(homedir(), word.slice(2)) : word);
}

/** A word is a file if one is there, or if it is plainly meant as one: then a missing file gets its own message. */
export function attachmentAt(word: string): Attachment | undefined {
  if (/^https?:\/\//i.test(word)) return undefined;
  try {
    const handle = pathOf(word);
    const found = statSync(handle, { throwIfNoEntry: false });
    const isMeant = /\.pdf$/i.test(word) && !/^(www\.|10\.\d{4,9}\/|(\w+\.)+(org|com|net|edu)\/)/i.test(word);
    if (found?.isFile() && (isMeant || /[./\\]/.test(word)))
      return { name: basename(handle), handle, bytes: found.size };
    return isMeant ? { name: basename(handle), handle } : undefined;
  } catch {
    // Too long for a path, or holding a character that no path has.
    return undefined;
  }
}

/** Takes the files out of a typed line. Dragging a file into a terminal quotes its path or escapes its spaces. */
export function splitFiles(line: string): { text: string; files: Attachment[] } {
  const whole = attachmentAt(line.replace(/^\/?read\s+/i, "").trim());
  if (whole?.bytes !== undefined) return { text: /^\/?read\s+/i.exec(line)?.[0].trim() ?? "", files: [whole] };
  const files: Attachment[] = [];
  const text = line.replace(/(?<=^|\s)(?:"([^"]+)"|'([^']+)'|((?:\\ |\S)+))/g, (word, double, single, bare) => {
    const file = attachmentAt(double ?? single ?? (sep === "\\" ? bare : bare.replace(/\\([ ()&'])/g, "$1")));
    if (file) files.push(file);
    return file ? "" : word;
  });
  return { text: text.trim(), files };
}
