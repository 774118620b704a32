import type { Db } from "mongodb";
import type { Passage } from "../../citations/citation.ts";
import type { Document } from "../../documents/document.ts";
import { CarrelError } from "../../errors.ts";
import { files, loadStoredDocument, withFileLease } from "../../library/files.ts";
import type { Services } from "../../services.ts";
import { sha256 } from "../../storage/keys.ts";
import { passagesOf } from "../passages.ts";
import { passageTerms } from "../search.ts";
import { termsOf } from "../terms.ts";
import { Postings } from "./postings.ts";
import { dropFromCaches } from "./row-cache.ts";
import { binaryOf, deleteRows, fileTerms, INDEX_VERSION, passageKey } from "./rows.ts";

/** The index is shared by everyone who has the file, so it takes nothing from anyone's record of the paper. */
export function passagesByKey(fileId: string, document: Document): Map<number, Passage> {
  const passages = passagesOf({ paperId: "", fileId, title: document.title, role: "paper", document });
  return new Map(passages.map((passage) => [passageKey(passage), passage]));
}

/** The passage that stands for the whole paper, and so is found by its title and authors too. */
function leadOf(passages: Passage[]): Passage | undefined {
  return passages.find(({ section }) => /^(abstract|摘\s*要)/i.test(section)) ?? passages[0];
}

export function postingsOf(fileId: string, document: Document): Postings {
  const passages = passagesByKey(fileId, document);
  const lead = leadOf([...passages.values()]);
  const extras = (passage: Passage): string[] => [
    ...(passage === lead ? [document.title, ...document.authors.slice(0, 10)] : []),
    ...(passage.equations ?? []).map((number) => `equation eq ${number}`),
  ];
  return Postings.of(
    [...passages].map(([key, passage]) => ({
      key,
      terms: [...passageTerms(passage), ...extras(passage).flatMap(termsOf)],
    })),
  );
}

const stampOf = (buffer: ArrayBuffer): string => sha256(new Uint8Array(buffer)).slice(0, 24);

async function saveTerms(db: Db, fileId: string, { buffer, keys }: Postings, parserVersion: number) {
  const stamp = stampOf(buffer);
  const versions = { $set: { indexVersion: INDEX_VERSION }, $max: { parserVersion } };
  if ((await fileTerms(db).updateOne({ _id: fileId, stamp }, versions)).matchedCount > 0) return;
  await fileTerms(db).updateOne(
    { _id: fileId },
    {
      ...versions,
      $set: { ...versions.$set, stamp, passages: keys.length, postings: binaryOf(buffer) },
      $unset: { embeddedBy: true },
      $currentDate: { changedAt: true },
    },
    { upsert: true },
  );
  dropFromCaches(db, fileId);
}

/** For a file that was erased while something was being done with it. */
export function unlessRemoved(error: unknown): undefined {
  if (error instanceof CarrelError && error.code === "file_removed") return undefined;
  throw error;
}

/** Indexes the parse that is stored. The lease keeps an erasure or a new parse from coming between reading and writing. */
export function indexWords(store: Pick<Services, "db" | "settings">, fileId: string, signal?: AbortSignal) {
  const { db } = store;
  return withFileLease(store, fileId, signal, async (): Promise<void> => {
    const isStored = await files(db).findOne({ _id: fileId }, { projection: { _id: 1 } });
    const document = isStored && (await loadStoredDocument(db, fileId).catch(unlessRemoved));
    if (document) await saveTerms(db, fileId, postingsOf(fileId, document), document.parserVersion);
    else await eraseIndex(db, fileId);
  });
}

/** For many abstracts that have just been stored, whose parse is at hand and never changes. */
export async function indexAbstracts(db: Db, stored: { fileId: string; document: Document }[]): Promise<void> {
  const writes = stored.map(({ fileId, document }) => {
    const { buffer, keys } = postingsOf(fileId, document);
    const versions = { indexVersion: INDEX_VERSION, parserVersion: document.parserVersion };
    const $set = { ...versions, stamp: stampOf(buffer), passages: keys.length, postings: binaryOf(buffer) };
    const update = { $set, $currentDate: { changedAt: true as const } };
    return { updateOne: { filter: { _id: fileId }, update, upsert: true } };
  });
  if (writes.length > 0) await fileTerms(db).bulkWrite(writes);
}

export async function eraseIndex(db: Db, fileId: string): Promise<void> {
  await deleteRows(db, fileId);
  dropFromCaches(db, fileId);
}
