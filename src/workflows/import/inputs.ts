import { existsSync } from "node:fs";
import { glob, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Attachment } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { findPaperRefs } from "../../sources/references.ts";
import { importWords } from "../../wording/import.ts";
import { isClutter, kindOf, Tally } from "./kinds.ts";
import type { Origin, Skipped } from "./store.ts";

/** A file, folder or pattern on this machine; a file sent in chat; or pasted ids, titles or records. */
export type ImportInput = { path: string } | { upload: Attachment } | { list: string };

/** Only someone at this machine's own terminal may name its files. */
const mayNamePaths = (turn: Turn): boolean => turn.request.place.platform === "terminal";

const WORD = /(?<=^|\s)(?:"([^"\n]+)"|'([^'\n]+)'|((?:\\ |\S)+))(?=\s|$)/g;
const expanded = (path: string): string => resolve(/^~(?:[/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : path);

function looksLikePath(word: string, isAlone: boolean): boolean {
  if (/^https?:\/\//i.test(word) || findPaperRefs(word).some(({ kind }) => kind !== "url")) return false;
  if (/^(?:[\w-]+\.)+(?:org|com|net|edu|gov)\//i.test(word)) return false;
  if (isAlone && /^\S+[/\\]\S+$/.test(word)) return true;
  return kindOf(word) !== undefined || /^(?:~|\.{1,2}|[a-z]:)?[/\\].|.[/\\]$|\*\.\w|[/\\]\*/i.test(word);
}

/**
 * Takes the files out of a command: its attachments and, in a terminal, the words that name a file, a folder or a
 * pattern. `rest` is the text that is left.
 */
export function takeFiles(turn: Turn, text: string, files: Attachment[]): { inputs: ImportInput[]; rest: string } {
  if (!mayNamePaths(turn)) {
    const [path] =
      files.length === 0 && !/\s/.test(text.trim()) && looksLikePath(text.trim(), true) ? [text.trim()] : [];
    if (path) throw new CarrelError("no_local_paths", importWords.noLocalPaths(path));
    return { inputs: files.map((upload) => ({ upload })), rest: text };
  }
  const inputs: ImportInput[] = files.map(({ handle }) => ({ path: handle }));
  let isInSentence = false;
  const rest = text.replace(WORD, (written, double, single, bare) => {
    const word: string = double ?? single ?? (sep === "\\" ? bare : bare.replace(/\\([ ()&'])/g, "$1"));
    // A word of a title may happen to be a folder's name too.
    const isPlainWord = /^\p{L}+$/u.test(written);
    const isPath =
      looksLikePath(word, written === text) || (existsSync(expanded(word)) && !(isInSentence && isPlainWord));
    isInSentence = !isPath && isPlainWord;
    if (!isPath) return written;
    inputs.push({ path: expanded(word) });
    return "";
  });
  return { inputs, rest: rest.trim() };
}

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

async function* filesAt(path: string): AsyncGenerator<{ path: string; name: string; found?: boolean }> {
  const named = await stat(path).catch(() => undefined);
  if (named?.isFile()) return yield { path, name: basename(path) };
  if (named?.isDirectory()) {
    for await (const inside of glob("**/*", { cwd: path })) {
      const file = join(path, inside);
      if (!isClutter(inside)) yield { path: file, name: relative(dirname(path), file), found: true };
    }
    return;
  }
  let isMatched = false;
  // A shell on Windows leaves patterns to the program.
  for await (const match of /[*?[{]/.test(path) ? glob(path.replaceAll("\\", "/")) : []) {
    if (match === path) continue;
    isMatched = true;
    for await (const file of filesAt(match)) yield { ...file, found: true };
  }
  if (!isMatched) throw new CarrelError("file_not_found", importWords.noSuchPath(path));
}

async function localOrigins(path: string, tally: Tally, seen: Set<string>): Promise<Origin[]> {
  const origins: Origin[] = [];
  for await (const file of filesAt(path)) {
    const facts = seen.has(file.path) ? undefined : await stat(file.path).catch(() => undefined);
    seen.add(file.path);
    if (!facts?.isFile()) continue;
    const name = file.name.replaceAll("\\", "/").normalize("NFC");
    if (file.found && !kindOf(name)) tally.skip(name);
    else {
      tally.addFile(facts.size);
      origins.push({ ...file, name, bytes: facts.size, modifiedMs: facts.mtimeMs });
    }
  }
  return origins.sort((a, b) => inOrder(a.name, b.name));
}

/** Lists what the inputs stand for, without opening any of it. */
export async function originsOf(turn: Turn, inputs: ImportInput[]): Promise<{ origins: Origin[]; skipped: Skipped }> {
  const tally = new Tally(turn.services.settings);
  const seen = new Set<string>();
  const origins: Origin[] = [];
  for (const input of inputs) {
    if ("list" in input) origins.push({ ...input, name: "", bytes: input.list.length });
    else if ("upload" in input) {
      tally.addFile(input.upload.bytes ?? 0);
      origins.push({ ...input, name: input.upload.name, bytes: input.upload.bytes ?? 0 });
    } else if (mayNamePaths(turn)) origins.push(...(await localOrigins(expanded(input.path), tally, seen)));
    else throw new CarrelError("no_local_paths", importWords.noLocalPaths(input.path));
  }
  return { origins, skipped: tally.skipped };
}
