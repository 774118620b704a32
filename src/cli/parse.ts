import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Document } from "../documents/document.ts";
import { checkSize } from "../documents/file-checks.ts";
import { pageNotices } from "../documents/markdown.ts";
import { writeMarkdown } from "../documents/markdown-folder.ts";
import { createParser, type OcrProgress } from "../documents/parser.ts";
import type { ParseLimits } from "../documents/parser-process.ts";
import { CarrelError } from "../errors.ts";
import { documentWords } from "../wording/documents.ts";
import type { Language } from "../wording/phrase.ts";
import { askPassword } from "./password-prompt.ts";

export interface ParseFlags {
  json: boolean;
  /** The folder to write to. */
  markdown?: string;
  ocr?: boolean;
  /** Whether to ask for one. */
  password?: boolean;
}

/** `carrel parse`: prints each file's structure, in the order given, and returns the exit code. */
export async function parseFiles(
  settings: ParseLimits & { CARREL_LANGUAGE: Language },
  files: string[],
  options: ParseFlags,
): Promise<number> {
  const language = settings.CARREL_LANGUAGE;
  const parser = createParser(settings);
  parser.warm();
  const password = options.password ? await askPassword(documentWords.passwordPrompt[language]) : undefined;

  async function parseFile(name: string): Promise<string> {
    const bytes = await readPdf(name, settings.CARREL_MAX_PDF_MB);
    const onProgress = ({ done, total }: OcrProgress): void => {
      if (!process.stderr.isTTY) return;
      process.stderr.write(`\r${documentWords.recognising(name, done, total)[language]}${done < total ? "" : "\n"}`);
    };
    const document = await parser.parse(bytes, { name, password, ocr: options.ocr, onProgress });
    const markdown =
      options.markdown === undefined
        ? undefined
        : await writeMarkdown(document, {
            folder: options.markdown,
            name: basename(name).replace(/\.pdf$/i, ""),
            language,
            crop: (boxes) => parser.cropAll(bytes, boxes, { name, password }),
          });
    if (options.json) return JSON.stringify({ ...publicForm(name, document), markdown });
    return markdown ?? readable(name, document, language);
  }

  let exitCode = 0;
  try {
    for (const file of files) {
      try {
        await print(await parseFile(file));
      } catch (error) {
        if (!(error instanceof CarrelError)) throw error;
        exitCode = 1;
        const message = (error.code === "file_password" ? documentWords.passwordOption(file) : error.wording)[language];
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

function publicForm(file: string, { pages, exhibits = [], ...rest }: Document): object {
  return { file, ...rest, exhibits, pages: pages.length, pageDetails: pages };
}

function readable(file: string, document: Document, language: Language): string {
  const { title, authors, pages, sections, captions, references } = document;
  const parts = [
    `# ${title || file}`,
    authors.join(", "),
    `${file}: ${documentWords.outline(pages.length, captions.length, references.length)[language]}`,
    ...pageNotices(document, language),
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
