import type { Db } from "mongodb";
import type { Attachment } from "../../chat/events.ts";
import type { PersonalData } from "../../commands/command.ts";
import type { Likeness } from "../../library/bibliography/duplicates.ts";
import type { Entry } from "../../library/bibliography/entry.ts";
import { eraseImportedRecords } from "../../library/erase.ts";
import type { PersonMerger } from "../../library/merge-people.ts";
import { papers } from "../../library/papers.ts";
import type { PaperRef } from "../../sources/record.ts";
import { defineCollection, EXPIRY_INDEX } from "../../storage/collections.ts";
import type { Phrase } from "../../wording/phrase.ts";

/** One file or pasted list. `found` marks a file that nobody named: it lay in a folder. */
export type Origin = { name: string; bytes: number; found?: boolean } & (
  | { path: string; modifiedMs: number }
  | { upload: Attachment }
  | { list: string }
);

export interface Skipped {
  count: number;
  /** The first few. */
  names: string[];
}

export interface ImportRow {
  _id: string;
  personId: string;
  /** The library or shelf that it fills. */
  owner: string;
  /** The same for the same files and options, so that an import which was cut short is taken up again. */
  stamp: string;
  origins: Origin[];
  skipped: Skipped;
  /** Whether to look for the records' PDFs. Unless it is told, an import does if they are few. */
  fetch?: boolean;
  tags: string[];
  stage: "opened" | "gathered" | "done";
  /** Records whose PDFs were not looked for, as there were too many. */
  unfetched?: number;
  startedAt: Date;
  expiresAt: Date;
}

/** Where a file's bytes are: in which origin and, if that is a zip, in which of its members. */
export interface Location {
  origin: number;
  member?: number;
}

export interface Fault {
  code: string;
  wording: Phrase;
}

/** One record, named paper or PDF, with the step that it waits for. */
export interface Content {
  file?: string;
  at?: Phrase;
  title?: string;
  step: "record" | "pdf" | "lookup" | "fetch" | "done";
  entry?: Entry;
  ref?: PaperRef;
  location?: Location;
  fault?: Fault;
}

export interface ImportItem extends Content {
  _id: string;
  importId: string;
  position: number;
  /** What it became: several for a volume. `by` says why it is the same as a paper that was there. */
  papers?: { paperId: string; by?: Likeness }[];
  /** Its private files, with which the row is erased. */
  fileIds?: string[];
  estimate?: { ocrPages: number; ocrSeconds: number };
  /** It was imported, but not all went well. */
  warning?: Phrase;
  expiresAt: Date;
}

export const imports = defineCollection<ImportRow>("imports", [{ key: { personId: 1, stamp: 1 } }, EXPIRY_INDEX]);

export const importItems = defineCollection<ImportItem>("importItems", [
  { key: { importId: 1, step: 1, position: 1 } },
  { key: { fileIds: 1 }, sparse: true },
  EXPIRY_INDEX,
]);

export const itemsAt = (db: Db, importId: string, ...steps: Content["step"][]) =>
  importItems(db)
    .find({ importId, step: { $in: steps } })
    .sort({ position: 1 });

export async function deleteImports(db: Db, ids: string[]): Promise<void> {
  await importItems(db).deleteMany({ importId: { $in: ids } });
  await imports(db).deleteMany({ _id: { $in: ids } });
}

export const eraseImportItems = (db: Db, fileId: string) => importItems(db).deleteMany({ fileIds: fileId });

export const mergeImports: PersonMerger = async (db, fromId, toId) => {
  await imports(db).updateMany({ personId: fromId }, { $set: { personId: toId } });
  await papers(db).updateMany({ importedBy: fromId }, { $set: { importedBy: toId } });
};

export const importsData: PersonalData = {
  name: "imports",
  export: (db, personId) =>
    imports(db)
      .find({ personId }, { projection: { _id: 0, owner: 1, startedAt: 1, stage: 1, "origins.name": 1 } })
      .toArray(),
  async erase(db, personId) {
    await deleteImports(db, await imports(db).distinct("_id", { personId }));
    await eraseImportedRecords(db, personId);
  },
};
