import type { Turn } from "../../chat/turn.ts";
import { checkSize } from "../../documents/file-checks.ts";
import { CarrelError } from "../../errors.ts";
import { LARGEST_BIBLIOGRAPHY, type Listed, readBibliography, readText } from "../../library/bibliography/read.ts";
import { describeRef } from "../../sources/references.ts";
import { bibliographyWords } from "../../wording/bibliography.ts";
import { importWords } from "../../wording/import.ts";
import { ImportRefused, kindOf, MEGABYTE, type Tally } from "./kinds.ts";
import type { Opener } from "./opener.ts";
import type { Content, Fault, Location } from "./store.ts";

/** What went wrong with one item. Anything that is not the item's own fault is thrown on. */
export function faultOf(error: unknown, { signal }: Turn): Fault {
  signal.throwIfAborted();
  if (!(error instanceof CarrelError) || error instanceof ImportRefused) throw error;
  return { code: error.code, wording: error.wording };
}

function contentOf(listed: Listed): Content {
  const { at } = listed;
  if ("fault" in listed) return { at, step: "done", fault: { code: "bad_record", wording: listed.fault } };
  const { record } = listed;
  if ("kind" in record) return { at, step: "lookup", ref: record, title: describeRef(record) };
  if (record.title) return { at, step: "record", entry: record, title: record.title };
  const ref = record.doi
    ? { kind: "doi" as const, doi: record.doi }
    : { kind: "arxiv" as const, id: record.arxivId ?? "" };
  return { at, step: "lookup", ref, entry: record, title: describeRef(ref) };
}

interface File {
  name: string;
  bytes: number;
  location: Location;
  found?: boolean | undefined;
  isPdf?: boolean;
}

/** A file gives all its records, or one fault. */
function recordsIn(listing: Iterable<Listed>, tally: Tally): Content[] {
  const contents = Array.from(listing, (listed) => {
    tally.addRecord();
    return contentOf(listed);
  });
  if (contents.length === 0) throw new CarrelError("empty_file", bibliographyWords.empty);
  return contents;
}

async function contentsOfFile(turn: Turn, opener: Opener, tally: Tally, file: File): Promise<Content[]> {
  const { name, location, found } = file;
  const kind = file.isPdf ? "pdf" : kindOf(name);
  if (kind === "zip") throw new CarrelError("zip_in_zip", importWords.zipInZip);
  if (kind === "pdf") {
    checkSize(file.bytes, name, turn.services.settings.CARREL_MAX_PDF_MB);
    return [{ step: "pdf", location }];
  }
  if (file.bytes > LARGEST_BIBLIOGRAPHY)
    throw new CarrelError("file_too_large", bibliographyWords.tooLarge(LARGEST_BIBLIOGRAPHY / MEGABYTE));
  const bytes = await opener.read(location, LARGEST_BIBLIOGRAPHY);
  if (Buffer.from(bytes.subarray(0, 5)).toString() === "%PDF-") return [{ step: "pdf", location }];
  if (!kind && /\.[a-z]\w{1,4}$/i.test(name)) throw new CarrelError("unknown_format", importWords.otherKind);
  const contents = recordsIn(readBibliography(bytes, name), tally);
  // The lines of a README that lay among the papers are no titles, and must not be sent out as searches.
  if (!found || !contents.some(({ ref }) => ref?.kind === "title" || ref?.kind === "url")) return contents;
  tally.skip(name);
  return [];
}

async function filesIn(opener: Opener, tally: Tally, index: number): Promise<File[]> {
  const origin = opener.origins[index];
  if (!origin) return [];
  if (kindOf(origin.name) !== "zip") {
    tally.addFile(origin.bytes);
    const isPdf = "upload" in origin && origin.upload.mediaType === "application/pdf";
    return [{ ...origin, isPdf, location: { origin: index } }];
  }
  return (await opener.archive(index)).members.flatMap(({ name, bytes }, member) => {
    tally.addFile(bytes);
    if (kindOf(name))
      return { name: `${origin.name}/${name}`, bytes, found: true, location: { origin: index, member } };
    tally.skip(name);
    return [];
  });
}

/** Everything in an import, in a fixed order and a file at a time. It reads bibliographies, but opens no PDF. */
export async function* contentsOf(turn: Turn, opener: Opener, tally: Tally): AsyncGenerator<Content[]> {
  async function orFault<Result>(name: string, work: () => Promise<Result[]>): Promise<(Result | Content)[]> {
    try {
      return await work();
    } catch (error) {
      return [{ file: name || undefined, step: "done", fault: faultOf(error, turn) }];
    }
  }

  for (const [index, origin] of opener.origins.entries()) {
    if ("list" in origin) {
      const pasted = await orFault("", async () => recordsIn(readText(origin.list), tally));
      // What was typed names itself, and may not have been typed in lines.
      yield pasted.map((content) => (content.ref ? { ...content, at: undefined } : content));
      continue;
    }
    for (const file of await orFault(origin.name, () => filesIn(opener, tally, index))) {
      if ("step" in file) yield [file];
      else {
        const contents = await orFault(file.name, () => contentsOfFile(turn, opener, tally, file));
        yield contents.map((content) => ({ ...content, file: file.name }));
      }
    }
  }
}
