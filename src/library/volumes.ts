import { createHash } from "node:crypto";
import type { Db } from "mongodb";
import { type PageSpan, spanOf } from "../documents/document.ts";
import type { Contents, ParseOptions } from "../documents/parser.ts";
import { commonest } from "../documents/pdf/tally.ts";
import { yearOfPaper, yearOfVolume } from "../documents/volume/year.ts";
import { files, type Store, saveParse, savePdf, type Volume, volumes, withFileLease } from "./files.ts";
import { stampIn } from "./sensitivity.ts";

export interface StoredArticles {
  /** A file for each article, in the volume's order. An ordinary paper is one. */
  fileIds: string[];
  volume?: Volume;
}

/** Most articles of a volume appeared in one year, which stands in for those that name none. */
function yearOf({ documents, front = [] }: Contents): number | undefined {
  const stated = yearOfVolume(front.flat());
  if (stated) return stated;
  const years = documents.flatMap((document) => yearOfPaper(document) ?? []);
  const usual = commonest(years, (year) => year);
  return years.filter((year) => year === usual).length > Math.max(1, years.length / 2) ? usual : undefined;
}

async function alreadyStored(db: Db, _id: string): Promise<StoredArticles | undefined> {
  if (await files(db).findOne({ _id, isOnePaper: true })) return { fileIds: [_id] };
  const volume = await volumes(db).findOne({ _id });
  if (!volume) return undefined;
  const { fileIds } = volume;
  const isWhole = (await files(db).countDocuments({ _id: { $in: fileIds } })) === fileIds.length;
  return isWhole ? { fileIds, volume } : undefined;
}

/** Parses and keeps a PDF as the articles that it holds, unless they are already here or on their way. */
export function storeArticles(store: Store, bytes: Uint8Array, options: ParseOptions): Promise<StoredArticles> {
  const { db, parser, log } = store;
  const hash = createHash("sha256").update(bytes);
  const _id = hash.copy().digest("hex");
  // Made from the bytes, since an id made from the volume's id could be had by uploading that id.
  const idOf = ({ first, last }: PageSpan): string => hash.copy().update(`\n%pages ${first}-${last}`).digest("hex");

  return withFileLease(store, _id, options.signal, async () => {
    const stored = await alreadyStored(db, _id);
    if (stored) return stored;
    const contents = await parser.split(bytes, options);
    const { documents, front } = contents;
    log.info({ fileId: _id, articles: documents.length }, "file parsed");
    await savePdf(db, _id, bytes);
    const isVolume = documents.length > 1;
    const fileIds = isVolume ? documents.map(spanOf).map(idOf) : [_id];
    const volume = isVolume ? { _id, fileIds, year: yearOf(contents), stamp: stampIn(front?.[0] ?? []) } : undefined;
    if (volume) await volumes(db).replaceOne({ _id }, volume, { upsert: true });
    for (const document of documents) {
      const span = volume && { volumeId: _id, ...spanOf(document) };
      const file = { _id: span ? idOf(span) : _id, kind: "pdf" as const, bytes: bytes.length, span };
      if (!(await files(db).findOne({ _id: file._id }))) await saveParse(db, file, document);
    }
    if (!volume) await files(db).updateOne({ _id }, { $set: { isOnePaper: true } });
    return { fileIds, volume };
  });
}
