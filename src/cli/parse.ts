import { readFile, stat } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import type { Document } from "../documents/document.ts";
import { checkSize } from "../documents/file-checks.ts";
import { createParser } from "../documents/parser.ts";
import type { ParseLimits } from "../documents/parser-process.ts";
import { CarrelError } from "../errors.ts";
import { documentWords } from "../wording/documents.ts";
import type { Language } from "../wording/phrase.ts";

/** `carrel parse`: prints each file's structure, in the order given, and returns the exit code. */
export async function parseFiles(
  settings: ParseLimits & { CARREL_LANGUAGE: Language },
  files: string[],
  options: { json: boolean },
): Promise<number> {
  const language = settings.CARREL_LANGUAGE;
  const parser = createParser(settings);
  let exitCode = 0;
  try {
    for (const file of files) {
      try {
        const document = await parser.parse(await readPdf(file, settings.CARREL_MAX_PDF_MB), { name: file });
        await print(options.json ? JSON.stringify(publicForm(file, document)) : readable(file, document, language));
      } catch (error) {
        if (!(error instanceof CarrelError)) throw error;
        exitCode = 1;
        const message = error.wording[language];
        if (options.json) await print(JSON.stringify({ file, error: { code: error.code, message } }));
        else process.stderr.write(`${message}\n`);
      }
    }
  } finally {
    await parser.close();
  }
  return exitCode;
}

/** Waits for the write, since a pipe may hold less than one paper and the process ends soon after. */
function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, () => resolve()));
}

async function readPdf(file: string, limitMb: number): Promise<Uint8Array> {
  try {
    checkSize((await stat(file)).size, file, limitMb);
    return await readFile(file);
  } catch (error) {
    if (error instanceof CarrelError) throw error;
    const reason = error instanceof Error && "code" in error ? String(error.code) : String(error);
    if (reason === "ENOENT") throw new CarrelError("file_missing", documentWords.missing(file));
    throw new CarrelError("file_unreadable", documentWords.unopenable(file, reason), { cause: error });
  }
}

function publicForm(file: string, { pages, ...rest }: Document): object {
  return { file, ...rest, pages: pages.length, pageDetails: pages };
}

function readable(file: string, document: Document, language: Language): string {
  const { title, authors, pages, sections, captions, references } = document;
  const unreadable = pages.filter((page) => page.source === "unreadable").map((page) => page.number);
  const parts = [
    `# ${title || file}`,
    authors.join(", "),
    `${file}: ${documentWords.outline(pages.length, captions.length, references.length)[language]}`,
    unreadable.length > 0 && documentWords.unreadablePages(unreadable)[language],
    ...sections.flatMap(({ heading, level, page, paragraphs }) => [
      heading && `${"#".repeat(level + 1)} ${heading} [${page}]`,
      ...paragraphs.map((paragraph) => paragraph.text),
    ]),
    ...captions.map((caption) => `${caption.text} [${caption.page}]`),
    references.length > 0 && `## ${documentWords.references[language]}`,
    references.map((reference) => reference.text).join("\n"),
  ];
  return stripVTControlCharacters(`${parts.filter(Boolean).join("\n\n")}\n`);
}
