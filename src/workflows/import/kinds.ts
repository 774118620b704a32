import { CarrelError } from "../../errors.ts";
import type { Settings } from "../../settings/settings.ts";
import { importWords } from "../../wording/import.ts";
import type { Skipped } from "./store.ts";

export const MEGABYTE = 2 ** 20;
const MOST_SKIPPED_NAMED = 3;

export function kindOf(name: string): "pdf" | "zip" | "bibliography" | undefined {
  if (/\.pdf$/i.test(name)) return "pdf";
  if (/\.zip$/i.test(name)) return "zip";
  return /\.(?:bib|bibtex|ris|json|csv|tsv|xlsx?|txt|nbib|enw|ciw)$/i.test(name) ? "bibliography" : undefined;
}

/** What macOS, Windows and Office leave beside people's files. */
export const isClutter = (path: string): boolean =>
  /(?:^|[/\\])(?:__MACOSX(?:[/\\]|$)|\.(?!\.?[/\\])|~\$|(?:thumbs\.db|desktop\.ini)$)/i.test(path);

/** The whole import is refused, where a fault in one file costs only that file. */
export class ImportRefused extends CarrelError {}

/** Keeps an import within its limits. */
export class Tally {
  readonly skipped: Skipped;
  readonly #settings: Settings;
  #files = 0;
  #bytes = 0;
  #records = 0;

  constructor(settings: Settings, skipped: Skipped = { count: 0, names: [] }) {
    this.#settings = settings;
    this.skipped = structuredClone(skipped);
  }

  addFile(bytes: number): void {
    const { CARREL_MAX_IMPORT_FILES: files, CARREL_MAX_IMPORT_MB: megabytes } = this.#settings;
    this.#bytes += bytes;
    if (++this.#files > files) throw new ImportRefused("too_many_files", importWords.tooManyFiles(files));
    if (this.#bytes > megabytes * MEGABYTE)
      throw new ImportRefused("import_too_large", importWords.tooLarge(megabytes));
  }

  addRecord(): void {
    const most = this.#settings.CARREL_MAX_IMPORT_RECORDS;
    if (++this.#records > most) throw new ImportRefused("too_many_records", importWords.tooManyRecords(most));
  }

  skip(name: string): void {
    if (this.skipped.count++ < MOST_SKIPPED_NAMED) this.skipped.names.push(name);
  }
}
