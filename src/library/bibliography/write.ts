import { citationKeys } from "../../citations/reference-items.ts";
import { writeCsv } from "../../publishing/csv.ts";
import { writeXlsx, XLSX_TYPE } from "../../publishing/xlsx.ts";
import { bibtex } from "./bibtex.ts";
import { csl } from "./csl.ts";
import { plainLines } from "./decode.ts";
import { type Entry, type Found, toEntry } from "./entry.ts";
import type { TextFormat } from "./format.ts";
import { type Residue, residueOf } from "./residue.ts";
import { ris } from "./ris.ts";
import { HEADER, type Row, readTable, rowOf, withResidueColumns } from "./table.ts";

function lostIn([found]: Iterable<Found>, entry: Entry): Residue | undefined {
  return residueOf(entry, toEntry(found && "record" in found ? found.record : {}));
}

const asText = (format: TextFormat) => (entries: Entry[]) => {
  const records = citationKeys(entries).flatMap((key, index) => {
    const entry = entries[index];
    if (!entry) return [];
    const plain = format.write(entry, key);
    const residue = lostIn(format.read(plainLines(plain)), entry);
    return residue ? format.write(entry, key, residue) : plain;
  });
  return new TextEncoder().encode(format.join(records));
};

const asTable = (write: (rows: Row[]) => Uint8Array) => (entries: Entry[]) => {
  const residues = entries.map((entry) => lostIn(readTable([HEADER, rowOf(entry).map(String)]), entry));
  return write(withResidueColumns(entries.map(rowOf), residues));
};

export const FORMATS = {
  bibtex: { ending: "bib", mediaType: "application/x-bibtex", write: asText(bibtex) },
  ris: { ending: "ris", mediaType: "application/x-research-info-systems", write: asText(ris) },
  csl: { ending: "json", mediaType: "application/vnd.citationstyles.csl+json", write: asText(csl) },
  csv: { ending: "csv", mediaType: "text/csv", write: asTable(writeCsv) },
  xlsx: { ending: "xlsx", mediaType: XLSX_TYPE, write: asTable(writeXlsx) },
};

export type Format = keyof typeof FORMATS;
