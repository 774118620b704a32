import { describe, type Name, nameOf } from "../../citations/reference-items.ts";
import type { Draft, Entry, Found } from "./entry.ts";
import type { Residue } from "./residue.ts";

/** A format in which each record is a piece of text. */
export interface TextFormat {
  read(text: string): Iterable<Found<Draft>>;
  write(entry: Entry, key: string, residue?: Residue): string;
  join(records: string[]): string;
}

export const oneLine = (text = ""): string =>
  text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();

export const namesIn = (names: string[] = []): Name[] => names.map(oneLine).filter(Boolean).map(nameOf);

/** Its CSL type: the one that it came with, or else what its venue suggests. */
export const typeOf = (entry: Entry): string => entry.type ?? describe({ ...entry, authors: [] }).type;

/** Between a paper's notes, where a format has one field for them all. */
const NOTE_BREAK = "\n\n* * *\n\n";
export const joinNotes = ({ notes }: Entry): string => notes.map(({ text }) => text).join(NOTE_BREAK);
export const splitNotes = (text = ""): string[] => text.split(/\n\s*\* \* \*\s*\n/);

export const splitKeywords = (text = ""): string[] => text.split(/[;；\n]/.test(text) ? /[;；\n]/ : /[,，]/);
