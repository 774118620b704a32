import type { Turn } from "../../chat/turn.ts";
import type { ParseOptions } from "../../documents/parser.ts";
import { CarrelError } from "../../errors.ts";
import { files, loadDocument, storeAbstract, storePdf } from "../../library/files.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { catalogue, paperOfFile, papers } from "../../library/papers.ts";
import type { Services } from "../../services.ts";
import type { PaperRecord, PaperRef } from "../../sources/record.ts";
import { describeRef, refKey } from "../../sources/references.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../storage/collections.ts";
import { withLease } from "../../storage/lease.ts";
import { readWords } from "../../wording/read.ts";
import { privateFile } from "./upload.ts";

export type Identifier = Extract<PaperRef, { kind: "arxiv" | "doi" }>;

export interface Acquired {
  paperId: string;
  /** Missing for a paywalled paper with no abstract. */
  file?: HeldFile;
}

/** Gives, for a file's name, what to call as its scanned pages are recognised. */
export type OcrReporter = (name: string) => ParseOptions["onProgress"];

interface Published {
  paperId: string;
  file?: Pick<HeldFile, "fileId" | "role" | "url">;
}

/** What an identifier last led to. Only public papers are here, so it needs no scope. */
const fetched = defineCollection<Published & { _id: string; expiresAt: Date }>("fetched", [EXPIRY_INDEX]);

/** A version never changes; the latest version, or a paywall, may by tomorrow. */
const keptDays = (ref: Identifier): number => (ref.kind === "arxiv" && ref.version ? 365 : 1);

function identifiersOf(ref: Identifier): Partial<PaperRecord> {
  return ref.kind === "arxiv"
    ? { arxivId: ref.id, url: `https://arxiv.org/abs/${ref.id}` }
    : { doi: ref.doi, url: `https://doi.org/${ref.doi}` };
}

async function download(
  services: Services,
  ref: Identifier,
  signal: AbortSignal,
  onOcr: OcrReporter,
): Promise<Published> {
  const { record: stated, pdf } = await services.sources.fetchPaper(ref, signal);
  const record = { ...identifiersOf(ref), ...stated };
  if (pdf) {
    const fileId = await storePdf(services, pdf.bytes, {
      name: describeRef(ref),
      signal,
      onProgress: onOcr(describeRef(ref)),
    });
    const document = await loadDocument(services, fileId, signal);
    const paperId = await catalogue(services, { record, file: { fileId, url: pdf.url, document } });
    return { paperId, file: { fileId, role: "paper", url: pdf.url } };
  }
  const paperId = await catalogue(services, { record });
  if (!stated?.abstract) return { paperId };
  const fileId = await storeAbstract(services, stated.title, stated.authors, stated.abstract);
  return { paperId, file: { fileId, role: "abstract", url: stated.url } };
}

async function remembered({ db }: Services, key: string): Promise<Published | undefined> {
  const earlier = await fetched(db).findOne({ _id: key });
  if (!earlier || (earlier.file && !(await files(db).findOne({ _id: earlier.file.fileId })))) return undefined;
  const paper = await papers(db).findOne({ keys: earlier.paperId });
  return paper ? { paperId: paper._id, file: earlier.file } : undefined;
}

/** Fetches a paper by arXiv id or DOI: once, however many people ask at the same moment. */
export async function fetchPublished(turn: Turn, ref: Identifier, onOcr: OcrReporter): Promise<Acquired> {
  const { services, signal } = turn;
  const key = refKey(ref);
  const lease = { key: `fetch ${key}`, leaseMs: services.settings.CARREL_LEASE_MS, signal };
  const { paperId, file } = await withLease(services.db, lease, async () => {
    const known = await remembered(services, key);
    if (known) return known;
    const published = await download(services, ref, signal, onOcr);
    await fetched(services.db).replaceOne(
      { _id: key },
      { ...published, expiresAt: inDays(keptDays(ref)) },
      { upsert: true },
    );
    return published;
  });
  return { paperId, file: file && { ...file, addedBy: turn.request.personId, private: false } };
}

/** A link may be a private one, so its file is kept as an upload is. */
export async function fetchLink(
  turn: Turn,
  ref: Extract<PaperRef, { kind: "url" }>,
  onOcr: OcrReporter,
): Promise<Acquired> {
  const { services, signal } = turn;
  const { pdf } = await services.sources.fetchPaper(ref, signal);
  if (!pdf) throw new CarrelError("no_pdf", readWords.noPdfAtLink);
  const name = new URL(pdf.url).pathname.split("/").at(-1) || describeRef(ref);
  const fileId = await storePdf(services, pdf.bytes, { name, signal, onProgress: onOcr(name) });
  const document = await loadDocument(services, fileId, signal);
  const file = await privateFile(turn, { fileId, document, name });
  return { paperId: await paperOfFile(services.db, fileId, document), file: { url: pdf.url, ...file } };
}

/** Fills in a record whose PDF came without its metadata, and says whether it did. A read never waits on this. */
export async function completeRecord(turn: Turn, ref: Identifier): Promise<boolean> {
  try {
    const record = await turn.services.sources.fetchRecord?.(ref, turn.signal);
    if (record) await catalogue(turn.services, { record: { ...identifiersOf(ref), ...record } });
    return record !== undefined;
  } catch (error) {
    turn.log.warn({ err: error, recovery: "keep the title found in the PDF" }, "metadata could not be had");
    return false;
  }
}
