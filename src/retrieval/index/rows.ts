import { Binary, type Db } from "mongodb";
import type { Passage } from "../../citations/citation.ts";
import { defineCollection } from "../../storage/collections.ts";
import { fingerprint, sha256 } from "../../storage/keys.ts";
import { embeddingText } from "../search.ts";

/** Rises whenever the same parse would give other passages or terms, so that stored indexes are redone. */
export const INDEX_VERSION = 1;

/** One file's row, of a kind that processes keep in memory. */
export interface FileRow {
  _id: string;
  /** Differs whenever the content does. */
  stamp: string;
  /** By the database's clock. */
  changedAt: Date;
}

export interface TermsRow extends FileRow {
  indexVersion: number;
  parserVersion: number;
  passages: number;
  postings: Binary;
  /** The embedder that has done all of these passages. */
  embeddedBy?: string;
  embeddingFailedAt?: Date;
}

/** It exists only once all of the file's passages have their vectors. */
export interface VectorsRow extends FileRow {
  embedder: string;
  dimensions: number;
  passages: number;
  /** The vectors at one byte a dimension. Left out where they would not fit in a row. */
  codes?: Binary;
}

/** One row a passage, which is what Atlas can index. */
export interface PassageVector {
  _id: string;
  fileId: string;
  embedder: string;
  key: number;
  vector: Binary;
  /** The stamp of the file's row, written after all its vectors: once Atlas shows it, Atlas has them all. */
  seal?: string;
}

export const fileTerms = defineCollection<TermsRow>("fileTerms", [
  { key: { changedAt: 1 } },
  { key: { embeddedBy: 1, embeddingFailedAt: 1, changedAt: -1, _id: 1, stamp: 1, passages: 1 } },
  { key: { indexVersion: 1, parserVersion: 1, _id: 1 } },
]);
export const fileVectors = defineCollection<VectorsRow>("fileVectors", [{ key: { changedAt: 1 } }]);
export const passageVectors = defineCollection<PassageVector>("passageVectors");

/** A passage that a search has found, before its file is opened. */
export interface Match {
  fileId: string;
  key: number;
  score: number;
}

/** Names a passage by its content, so that a new parse keeps the vectors of whatever it leaves the same. */
export const passageKey = (passage: Passage): number =>
  Number.parseInt(sha256(embeddingText(passage)).slice(0, 12), 16);

export const embedderKey = (embedderId: string): string => fingerprint(embedderId).slice(0, 12);

export const vectorId = (fileId: string, embedder: string, key: number): string =>
  `${fileId}/${embedder}/${key.toString(36)}`;

/** Selects a file's vectors by the start of their ids, which saves an index on the largest collection. */
export const vectorsOfFile = (fileId: string) => ({ _id: { $gt: `${fileId}/`, $lt: `${fileId}0` } });

/** A copy that is aligned, and does not keep the whole reply alive. */
export const bufferOf = (binary: Binary): ArrayBuffer => new Uint8Array(binary.value()).buffer;

export const binaryOf = (buffer: ArrayBuffer): Binary => new Binary(new Uint8Array(buffer));

export async function deleteRows(db: Db, fileId: string): Promise<void> {
  await fileTerms(db).deleteOne({ _id: fileId });
  await fileVectors(db).deleteOne({ _id: fileId });
  await passageVectors(db).deleteMany(vectorsOfFile(fileId));
}
