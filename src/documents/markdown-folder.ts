import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { CarrelError } from "../errors.ts";
import { documentWords } from "../wording/documents.ts";
import type { Language } from "../wording/phrase.ts";
import type { Box, Document } from "./document.ts";
import { toMarkdown } from "./markdown.ts";

export interface MarkdownOptions {
  folder: string;
  /** The file's name, without its ending. */
  name: string;
  language: Language;
  crop(boxes: Box[]): Promise<Uint8Array[]>;
}

const LONGEST_NAME = 70;
/** Few enough to stay within the memory for one parse. */
const PICTURES_AT_ONCE = 12;

/** Writes NAME.md and its pictures, and returns its path. Another file of that name stays, and NAME-2.md is used. */
export async function writeMarkdown(document: Document, options: MarkdownOptions): Promise<string> {
  const { folder, language, crop } = options;
  const plain = [...options.name.replace(/[\p{Cc}<>:"/\\|?*]/gu, "_")].slice(0, LONGEST_NAME).join("");
  const stem = plain.replace(/^[. ]+|[. ]+$/g, "") || "paper";
  try {
    await mkdir(folder, { recursive: true });
    for (let copy = 1; ; copy++) {
      const name = copy === 1 ? stem : `${stem}-${copy}`;
      const { text, images } = toMarkdown(document, name, language);
      const path = join(folder, `${name}.md`);
      if (!(await claim(path, text))) continue;
      for (let from = 0; from < images.length; from += PICTURES_AT_ONCE) {
        const batch = images.slice(from, from + PICTURES_AT_ONCE);
        const pictures = await crop(batch.map(({ box }) => box));
        for (const [at, image] of batch.entries()) {
          await mkdir(dirname(join(folder, image.path)), { recursive: true });
          await writeFile(join(folder, image.path), pictures[at] ?? "");
        }
      }
      return path;
    }
  } catch (error) {
    if (error instanceof CarrelError || !(error instanceof Error && "syscall" in error && "code" in error)) throw error;
    throw new CarrelError("folder_unwritable", documentWords.unwritable(folder, String(error.code)), { cause: error });
  }
}

/** True if the file is new, or holds this very text from an earlier run. */
async function claim(path: string, text: string): Promise<boolean> {
  try {
    await writeFile(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if (!(error instanceof Error && "code" in error && error.code === "EEXIST")) throw error;
    return (await readFile(path, "utf8").catch(() => undefined)) === text;
  }
}
