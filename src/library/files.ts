import type { Db } from "mongodb";
import type { Document, PageSpan } from "../documents/document.ts";
import { type ExactExhibit, withExact } from "../documents/html/exact.ts";
import { PARSER_VERSION, type ParseOptions } from "../documents/parser.ts";
import { versionWanted } from "../documents/version.ts";
import { CarrelError } from "../errors.ts";
import type { Services } from "../services.ts";
import { deleteBlob, hasBlob, readBlob, writeBlob, writeSmallBlobs } from "../storage/blobs.ts";
import { defineCollection } from "../storage/collections.ts";
import { packJson, unpackJson } from "../storage/compression.ts";
import { sha256 } from "../storage/keys.ts";
import { withLease } from "../storage/lease.ts";
import { libraryWords } from "../wording/library.ts";

/** An immutable file and its parse, shared by everyone who has it. Holdings say who that is. */
export interface StoredFile {
  /** The SHA-256 of its bytes; for an article of a volume, of the volume's bytes and its page numbers. */
  _id: string;
  /** An "abstract" has a parse but no PDF. */
  kind: "pdf" | "abstract";
  bytes: number;
  pages: number;
  parserVersion: number;
  /** It is these pages of a volume, whose bytes all its articles share. */
  span?: (PageSpan & { volumeId: string }) | undefined;
  /** An import has looked for articles in it, and it is no volume. */
  isOnePaper?: true;
  /** Set once a scholarly service has served these very bytes. */
  published?: { paperId: string; url?: string };
  /** What arXiv last said when asked for its HTML. */
  html?: { found: boolean; askedAt: Date };
  storedAt: Date;
}

export const files = defineCollection<StoredFile>("files", [{ key: { "span.volumeId": 1 }, sparse: true }]);

/** A PDF that was split. Nobody holds it, and it lasts as long as any of its articles. */
export interface Volume {
  /** The SHA-256 of its bytes. */
  _id: string;
  fileIds: string[];
  year?: number | undefined;
  /** A stamp on the cover holds for all that is bound in it. */
  stamp?: "confidential" | "under_review" | undefined;
}

export const volumes = defineCollection<Volume>("volumes");

const pdfBlob = (fileId: string): string => `pdf/${fileId}`;
const parseBlob = (fileId: string): string => `parse/${fileId}`;
/** Kept apart from the parse, so that it outlives a new one. */
const exactBlob = (fileId: string): string => `exact/${fileId}`;

export type Store = Pick<Services, "db" | "parser" | "settings" | "log">;

export async function savePdf(db: Db, hash: string, bytes: Uint8Array): Promise<void> {
  if (!(await hasBlob(db, pdfBlob(hash)))) await writeBlob(db, pdfBlob(hash), bytes);
}

export async function saveParse(
  db: Db,
  file: Pick<StoredFile, "_id" | "kind" | "bytes" | "span">,
  document: Document,
): Promise<void> {
  await writeBlob(db, parseBlob(file._id), await packJson(document));
  const parse = { ...file, pages: document.pages.length, parserVersion: document.parserVersion };
  await files(db).updateOne(
    { _id: file._id },
    { $set: parse, $setOnInsert: { storedAt: new Date() } },
    { upsert: true },
  );
}

export function withFileLease<Result>(
  { db, settings }: Pick<Store, "db" | "settings">,
  fileId: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  return withLease(db, { key: `file ${fileId}`, leaseMs: settings.CARREL_LEASE_MS, signal }, work);
}

/** Parses and keeps a PDF, unless the same bytes are already here or on their way. Returns the file's id. */
export async function storePdf(store: Store, bytes: Uint8Array, options: ParseOptions): Promise<string> {
  const { db, parser, log } = store;
  const _id = sha256(bytes);
  await withFileLease(store, _id, options.signal, async () => {
    if (await files(db).findOne({ _id })) return;
    const document = await parser.parse(bytes, options);
    log.info({ fileId: _id, pages: document.pages.length }, "file parsed");
    await savePdf(db, _id, bytes);
    await saveParse(db, { _id, kind: "pdf", bytes: bytes.length }, document);
  });
  return _id;
}

export function abstractDocument(title: string, authors: string[], abstract: string): Document {
  const paragraphs = [{ text: abstract, page: 1, breaks: [], boxes: [] }];
  return {
    parserVersion: PARSER_VERSION,
    title,
    authors,
    abstract,
    pages: [{ number: 1, source: "text", width: 0, height: 0 }],
    sections: [{ heading: "Abstract", level: 1, page: 1, paragraphs }],
    captions: [],
    tables: [],
    footnotes: [],
    references: [],
    furniture: [],
  };
}

/** Keeps an abstract as a one-page file, so that it is searched and cited like any other. */
export async function storeAbstract(store: Store, title: string, authors: string[], abstract: string): Promise<string> {
  const _id = sha256(`${title}\n${abstract}`);
  const document = abstractDocument(title, authors, abstract);
  await withFileLease(store, _id, undefined, async () => {
    if (!(await files(store.db).findOne({ _id })))
      await saveParse(store.db, { _id, kind: "abstract", bytes: 0 }, document);
  });
  return _id;
}

/** As `storeAbstract`, for an import's thousands. Each id must follow from its document. */
export async function storeAbstracts(db: Db, given: { fileId: string; document: Document }[]): Promise<void> {
  const fresh = new Map(given.map(({ fileId, document }) => [fileId, document]));
  for (const stored of await files(db).distinct("_id", { _id: { $in: [...fresh.keys()] } })) fresh.delete(stored);
  if (fresh.size === 0) return;
  const packed = [];
  // Each compression that is under way takes megabytes.
  for (const [fileId, parse] of fresh) packed.push({ name: parseBlob(fileId), bytes: await packJson(parse) });
  await writeSmallBlobs(db, packed);
  const row = { kind: "abstract" as const, bytes: 0, pages: 1, parserVersion: PARSER_VERSION, storedAt: new Date() };
  await files(db).bulkWrite(
    [...fresh.keys()].map((_id) => ({ updateOne: { filter: { _id }, update: { $setOnInsert: row }, upsert: true } })),
  );
}

async function storedParse(db: Db, fileId: string): Promise<Document> {
  const packed = await readBlob(db, parseBlob(fileId));
  if (!packed) throw new CarrelError("file_removed", libraryWords.fileRemoved);
  return (await unpackJson(packed)) as Document;
}

const bytesOf = (db: Db, { _id, span }: StoredFile): Promise<Uint8Array | undefined> =>
  readBlob(db, pdfBlob(span?.volumeId ?? _id));

async function currentParse(store: Store, fileId: string, signal?: AbortSignal): Promise<Document> {
  const { db, parser, log } = store;
  const document = await storedParse(db, fileId);
  const wanted = versionWanted(store.settings);
  if (document.parserVersion >= wanted) return document;
  return withFileLease(store, fileId, signal, async () => {
    const file = await files(db).findOne({ _id: fileId });
    const bytes = file && file.parserVersion < wanted ? await bytesOf(db, file) : undefined;
    if (!bytes) return storedParse(db, fileId);
    try {
      const fresh = await parser.parse(bytes, { name: document.title, span: file?.span, signal });
      await saveParse(db, { _id: fileId, kind: "pdf", bytes: bytes.length }, fresh);
      return fresh;
    } catch (error) {
      if (!(error instanceof CarrelError)) throw error;
      log.warn({ fileId, err: error, recovery: "keep the earlier parse" }, "a file could not be parsed again");
      // Without this, every later load would wait for the same failure.
      if (!error.temporary) await files(db).updateOne({ _id: fileId }, { $set: { parserVersion: wanted } });
      return document;
    }
  });
}

async function withStoredExact(db: Db, fileId: string, parse: Promise<Document>): Promise<Document> {
  const [document, exact] = await Promise.all([parse, readBlob(db, exactBlob(fileId))]);
  return exact ? withExact(document, (await unpackJson(exact)) as ExactExhibit[]) : document;
}

/** A file's parse, redone first if the parser has improved or OCR has been turned on since. The id must come from a holding in scope. */
export function loadDocument(store: Store, fileId: string, signal?: AbortSignal): Promise<Document> {
  return withStoredExact(store.db, fileId, currentParse(store, fileId, signal));
}

/** The parse as it stands, for a search, which cannot wait for a new one of every file that it finds. */
export function loadStoredDocument(db: Db, fileId: string): Promise<Document> {
  return withStoredExact(db, fileId, storedParse(db, fileId));
}

/** Records what arXiv's HTML held for a file: nothing, if it has none. */
export async function saveExact(db: Db, fileId: string, found: ExactExhibit[] | undefined): Promise<void> {
  if (found?.length) await writeBlob(db, exactBlob(fileId), await packJson(found));
  await files(db).updateOne({ _id: fileId }, { $set: { html: { found: found !== undefined, askedAt: new Date() } } });
}

/**
 * The id must come from a holding in scope. For an article of a volume these are the whole volume's bytes, so they
 * are for drawing the article's own pages and are never handed to anyone.
 */
export async function loadPdf(db: Db, fileId: string): Promise<Uint8Array> {
  const file = await files(db).findOne({ _id: fileId });
  const bytes = file && (await bytesOf(db, file));
  if (!bytes) throw new CarrelError("file_removed", libraryWords.fileRemoved);
  return bytes;
}

async function deleteWithBytes(db: Db, fileId: string, hash: string): Promise<void> {
  await files(db).deleteOne({ _id: fileId });
  if (!(await files(db).findOne({ "span.volumeId": hash }))) {
    await volumes(db).deleteOne({ _id: hash });
    // Someone may have read the volume as one file.
    if (!(await files(db).findOne({ _id: hash }))) await deleteBlob(db, pdfBlob(hash));
  }
  await deleteBlob(db, parseBlob(fileId));
  await deleteBlob(db, exactBlob(fileId));
}

/** The caller has the file's lease. A volume's bytes go with the last file that needs them. */
export async function deleteFile(store: Pick<Store, "db" | "settings">, fileId: string): Promise<void> {
  const { db } = store;
  const volumeId = (await files(db).findOne({ _id: fileId }))?.span?.volumeId;
  if (!volumeId) return deleteWithBytes(db, fileId, fileId);
  return withFileLease(store, volumeId, undefined, () => deleteWithBytes(db, fileId, volumeId));
}
