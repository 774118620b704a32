import type { Db } from "mongodb";
import type { Document } from "../documents/document.ts";
import type { Services } from "../services.ts";
import type { PaperRecord } from "../sources/record.ts";
import { defineCollection } from "../storage/collections.ts";
import { fingerprint } from "../storage/keys.ts";
import { withLease } from "../storage/lease.ts";
import { files } from "./files.ts";
import { moveHoldings } from "./holdings.ts";

/** What is known of a paper. The record is shared, so only scholarly services and the file's own text write to it. */
export interface Paper extends Omit<PaperRecord, "pdfUrls"> {
  _id: string;
  /** Its arXiv id and DOI, its own id, and the ids of records that were merged into it. */
  keys: string[];
  /** The title and authors are a service's, not the parser's. */
  catalogued: boolean;
  /** It is a record from this person's bibliography, and as private as an upload. Its identifiers are not its keys. */
  importedBy?: string;
}

export const papers = defineCollection<Paper>("papers", [
  { key: { keys: 1 } },
  ...["importedBy", "doi", "arxivId"].map((field) => ({
    key: { [field]: 1 },
    partialFilterExpression: { importedBy: { $exists: true } },
  })),
]);

const PAPER_ID_LENGTH = 12;

export function identifierKeys({ arxivId, doi }: Pick<PaperRecord, "arxivId" | "doi">): string[] {
  return [arxivId && `arxiv:${arxivId}`, doi && `doi:${doi.toLowerCase()}`].filter((key) => typeof key === "string");
}

const paperIdOfFile = (fileId: string): string => fileId.slice(0, PAPER_ID_LENGTH);

function fromText({ title, authors, abstract }: Document): Pick<Paper, "title" | "authors" | "abstract"> {
  return { title, authors, abstract };
}

/** The paper for a file that came from a person. Ids printed in it count for nothing, as anyone can print one. */
export async function paperOfFile(db: Db, fileId: string, document: Document): Promise<string> {
  const _id = (await files(db).findOne({ _id: fileId }))?.published?.paperId ?? paperIdOfFile(fileId);
  const known = await papers(db).findOne({ keys: _id });
  if (known) return known._id;
  const paper = { keys: [_id], catalogued: false, ...fromText(document) };
  await papers(db).updateOne({ _id }, { $setOnInsert: paper }, { upsert: true });
  return _id;
}

export interface Publication {
  /** Only the identifiers, when the service that has the rest did not answer. */
  record: Partial<PaperRecord>;
  file?: { fileId: string; url?: string; document: Document };
}

/** Records what a scholarly service said, and joins every record that now proves to be the same paper. */
export function catalogue({ db, settings }: Pick<Services, "db" | "settings">, { record, file }: Publication) {
  return withLease(db, { key: "catalogue", leaseMs: settings.CARREL_LEASE_MS }, async (): Promise<string> => {
    const stored = file && (await files(db).findOne({ _id: file.fileId }));
    const fileKeys = file ? [stored?.published?.paperId ?? paperIdOfFile(file.fileId)] : [];
    const keys = [...identifierKeys(record), ...fileKeys];
    if (keys.length === 0) keys.push(fingerprint(record.title, record.authors).slice(0, PAPER_ID_LENGTH));
    const same = await papers(db)
      .find({ keys: { $in: keys } })
      .sort({ catalogued: -1, _id: 1 })
      .toArray();
    const [kept, ...merged] = same;
    const _id = kept?._id ?? fileKeys[0] ?? fingerprint(keys[0]).slice(0, PAPER_ID_LENGTH);
    const { pdfUrls: _, ...stated } = record;
    const paper: Paper = {
      ...(file ? fromText(file.document) : { title: "", authors: [] }),
      ...kept,
      ...Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined)),
      _id,
      keys: [...new Set([_id, ...keys, ...same.flatMap((other) => other.keys)])],
      catalogued: Boolean(record.title) || (kept?.catalogued ?? false),
    };
    await papers(db).replaceOne({ _id }, paper, { upsert: true });
    for (const other of merged) {
      await moveHoldings(db, other._id, _id);
      await papers(db).deleteOne({ _id: other._id });
    }
    if (file) await files(db).updateOne({ _id: file.fileId }, { $set: { published: { paperId: _id, url: file.url } } });
    return _id;
  });
}
