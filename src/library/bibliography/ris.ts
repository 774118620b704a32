import { bibliographyWords } from "../../wording/bibliography.ts";
import type { Draft } from "./entry.ts";
import { namesIn, oneLine, type TextFormat, typeOf } from "./format.ts";
import { htmlOfNote, textOfNote } from "./html-notes.ts";
import { invertedName, readName } from "./names.ts";
import { packResidue, unpackResidue } from "./residue.ts";
import { nameOfType, typeCalled } from "./types.ts";

/** Programs differ in the spaces before the dash, editors trim the one after it, and word processors change both. */
const TAGGED = /^\s?([A-Z][A-Z\d])\s{1,3}[-–—](?:\s(.*))?$/s;
/** A field that the format leaves to its users. */
const RESIDUE = { tag: "U5", prefix: "carrel:" };

type Fields = Map<string, string[]>;

function draftOf(fields: Fields): Draft {
  const all = (...tags: string[]): string[] => tags.flatMap((tag) => fields.get(tag) ?? []).filter(Boolean);
  const lines = (...tags: string[]): string[] => all(...tags).flatMap((value) => value.split("\n"));
  const first = (...tags: string[]): string | undefined => all(...tags)[0];
  const type = typeCalled("ris", first("TY")?.toUpperCase());
  const residue = all(RESIDUE.tag).find((value) => value.startsWith(RESIDUE.prefix));
  const isBook = type === "book";
  return {
    type,
    title: first("TI", "T1", "CT", ...(isBook ? ["BT"] : [])),
    authors: lines("AU", "A1").map(readName),
    editors: lines("ED", isBook ? "A3" : "A2").map(readName),
    abstract: (fields.has("AB") ? all("AB") : all("N2")).join(" "),
    year: first("PY", "Y1", "DA"),
    venue: isBook ? undefined : first("T2", "JF", "JO", "BT", "JA", "J2"),
    volume: first("VL"),
    issue: first("IS"),
    pages: [first("SP"), first("EP")].filter(Boolean).join("-") || first("C7"),
    publisher: first("PB", "PU"),
    doi: first("DO", "DI"),
    arxivId: all("AN").find((value) => /^arxiv:/i.test(value)),
    url: lines("UR")[0],
    links: lines("UR", "L2", "L3", "M3"),
    tags: lines("KW").flatMap((value) => value.split(/[;；]/)),
    notes: all("N1", "RN").map(textOfNote),
    residue: unpackResidue(residue?.slice(RESIDUE.prefix.length)),
  };
}

export const ris: TextFormat = {
  *read(text) {
    let record: { line: number; fields: Fields; last: string[] } | undefined;
    for (const [index, line] of text.split("\n").entries()) {
      const [, tag, value = ""] = TAGGED.exec(line) ?? [];
      if (record && (tag === "ER" || (tag === "TY" && record.fields.has("TY")))) {
        yield { at: bibliographyWords.line(record.line), record: draftOf(record.fields) };
        record = undefined;
      }
      if (tag && tag !== "ER" && tag !== "EF") {
        record ??= { line: index + 1, fields: new Map(), last: [] };
        record.last = record.fields.get(tag) ?? [];
        record.fields.set(tag, record.last);
        record.last.push(value.trim());
      } else if (record && line.trim()) record.last.push(`${record.last.pop()}\n${line.trim()}`);
    }
    if (record) yield { at: bibliographyWords.line(record.line), fault: bibliographyWords.cutShort };
  },

  write(entry, key, residue) {
    const type = typeOf(entry);
    const [firstPage, ...lastPage] = entry.pages?.split("-") ?? [];
    const fields = {
      TY: nameOfType("ris", type) ?? "GEN",
      ID: key,
      TI: entry.title,
      AU: namesIn(entry.authors).map(invertedName),
      [type === "book" ? "A3" : "A2"]: namesIn(entry.editors).map(invertedName),
      T2: entry.venue,
      PY: entry.year?.toString(),
      VL: entry.volume,
      IS: entry.issue,
      SP: firstPage,
      EP: lastPage.join("-"),
      PB: entry.publisher,
      DO: entry.doi,
      AN: entry.arxivId && `arXiv:${entry.arxivId}`,
      UR: entry.url,
      AB: entry.abstract,
      KW: entry.tags,
      N1: entry.notes.map(({ text }) => htmlOfNote(text)),
      [RESIDUE.tag]: residue && RESIDUE.prefix + packResidue(residue),
    };
    const lines = Object.entries(fields).flatMap(([tag, values]) =>
      [values].flat().flatMap((value) => (oneLine(value) ? `${tag}  - ${oneLine(value)}\r\n` : [])),
    );
    return `${lines.join("")}ER  - \r\n`;
  },

  join: (records) => records.join("\r\n"),
};
