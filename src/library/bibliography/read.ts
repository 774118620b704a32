import { CarrelError } from "../../errors.ts";
import type { PaperRef } from "../../sources/record.ts";
import { bibliographyWords } from "../../wording/bibliography.ts";
import { bibtex } from "./bibtex.ts";
import { csl } from "./csl.ts";
import { decodeText, plainLines } from "./decode.ts";
import { rowsOfCsv, separatorOf } from "./delimited.ts";
import { type Entry, type Found, toEntry } from "./entry.ts";
import { readList } from "./list.ts";
import { withResidue } from "./residue.ts";
import { ris } from "./ris.ts";
import { readTable } from "./table.ts";
import { rowsOfWorkbook } from "./workbook.ts";

/** A file is read as one string, and this much of UTF-8 stays well below the longest that Node allows. */
export const LARGEST_BIBLIOGRAPHY = 256 * 2 ** 20;

/** A record, or a paper that is only named and has to be looked up. */
export type Listed = Found<Entry | PaperRef>;

function* entriesOf(drafts: Iterable<Found>): Generator<Listed> {
  for (const found of drafts) {
    if ("fault" in found) {
      yield found;
      continue;
    }
    const entry = withResidue(toEntry(found.record), found.record.residue);
    if (entry.title || entry.doi || entry.arxivId) yield { at: found.at, record: entry };
    else yield { at: found.at, fault: bibliographyWords.noTitle };
  }
}

const SIGNS = {
  json: /^\s*(?:\[\s*[{\]]|\{\s*")/,
  jsonLine: /^[ \t]*(?:\[\s*[{\]]|\{\s*")/m,
  ris: /^\s?TY[^\S\n]{1,3}[-–—]\s/m,
  bibtex: /^[ \t]*@[ \t]*[a-z_]+\s*[{(]/im,
};
const ENDINGS: Record<string, string> = { bib: "BibTeX", bibtex: "BibTeX", ris: "RIS", json: "CSL-JSON" };
/** Exports that would otherwise be taken for lists of titles. */
const OTHER_FORMATS: [string, RegExp][] = [
  ["PubMed", /^PMID- /m],
  ["EndNote", /^%0 \S/m],
  ["RefWorks", /^RT [A-Z]\w+.*\n[A-Z][A-Z\d] /m],
  ["Web of Science", /^FN .*\nVR /],
  ["NoteExpress", /^\{Reference Type\}:/m],
  ["XML, HTML or RTF", /^\s*(?:<[?!a-z]|\{\\rtf)/i],
];

/** The content says what a file is, since databases save RIS as .txt and tab-separated text as .xls. */
export function readText(written: string, name = ""): Iterable<Listed> {
  const lines = plainLines(written);
  // Chat programs and chatbots put fences around records.
  const text = /^\s*```/.test(lines) ? lines.trimEnd().replace(/^\s*```(?:\w+(?=\n))?|```$/g, "") : lines;
  const ending = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
  if (text.trim() === "") throw new CarrelError("empty_file", bibliographyWords.empty);
  // Its "title" keys would pass for a table's heading, if a stray line came before them.
  if ((ending === "json" ? SIGNS.jsonLine : SIGNS.json).test(text)) return entriesOf(csl.read(text));
  const [risAt = -1, bibtexAt = -1] = [SIGNS.ris, SIGNS.bibtex].map((sign) => text.search(sign));
  // A note in one format may quote another, so the sign that comes first decides.
  const tagged = Math.min(...[risAt, bibtexAt].filter((at) => at >= 0));
  if (separatorOf(text.slice(0, tagged)) && (tagged === Infinity || !Object.hasOwn(ENDINGS, ending)))
    return entriesOf(readTable(rowsOfCsv(text)));
  if (tagged !== Infinity) return entriesOf((tagged === risAt ? ris : bibtex).read(text));
  const [other] = OTHER_FORMATS.find(([, sign]) => sign.test(text)) ?? [];
  if (other) throw new CarrelError("unknown_format", bibliographyWords.otherFormat(other));
  if (Object.hasOwn(ENDINGS, ending))
    throw new CarrelError("unknown_format", bibliographyWords.notAs(ENDINGS[ending] ?? ""));
  const listed = [...readList(text)];
  const isOfIds = listed.every((one) => "record" in one && one.record.kind !== "title");
  return /^[ct]sv$/.test(ending) && !isOfIds ? entriesOf(readTable(rowsOfCsv(text))) : listed;
}

/** Throws, perhaps while it is iterated, if the file as a whole cannot be read. */
export function readBibliography(bytes: Uint8Array, name: string): Iterable<Listed> {
  if (bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3)
    return entriesOf(readTable(rowsOfWorkbook(bytes, LARGEST_BIBLIOGRAPHY)));
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf && bytes[2] === 0x11)
    throw new CarrelError("unknown_format", bibliographyWords.oldOffice);
  const text = decodeText(bytes);
  if (text === undefined || text.replace(/\0+$/, "").includes("\0"))
    throw new CarrelError("bad_encoding", bibliographyWords.badEncoding);
  return readText(text, name);
}
