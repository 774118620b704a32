/**
 * A backup is a line of text and then frames. A frame is its length (4 bytes), the CRC-32 of those bytes, its content,
 * and the SHA-256 of the previous frame's sum and this content. The content is a kind (1 byte) and a body: JSON, or for
 * rows, BSON documents under zstd. Every later format must keep the first line and frame, which give the versions.
 */
import { createHash } from "node:crypto";
import type { FileHandle } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { BSON } from "mongodb";
import { z } from "zod";
import { CarrelError } from "../errors.ts";
import { compress, decompress } from "../storage/compression.ts";
import { SCHEMA_VERSION } from "../storage/migrations.ts";
import { backupWords } from "../wording/backup.ts";

export const FORMAT_VERSION = 1;

const SIGNATURE = Buffer.from("Carrel backup\n");
const KINDS = ["header", "collection", "rows", "end"] as const;
const HEAD_BYTES = 8;
const SUM_BYTES = 32;
/** Well above the largest frame, which is one batch of rows or one row of 16 MB. */
const MOST_FRAME_BYTES = 64 * 2 ** 20;

const versions = z.object({ format: z.int(), schema: z.int() });
const document = z.record(z.string(), z.unknown());
const description = z.discriminatedUnion("kind", [
  versions.extend({ kind: z.literal("header"), madeAt: z.date() }),
  z.object({ kind: z.literal("collection"), name: z.string().min(1), options: document, indexes: z.array(document) }),
  z.object({ kind: z.literal("end"), snapshots: z.int() }),
]);

/** A header, then each collection followed by its rows, then an end. */
export type Frame = z.infer<typeof description> | { kind: "rows"; rows: Uint8Array[] };

const sumOf = (previous: Buffer, content: Buffer): Buffer =>
  createHash("sha256").update(previous).update(content).digest();

export async function* encodeFrames(frames: AsyncIterable<Frame> | Iterable<Frame>): AsyncGenerator<Buffer> {
  let sum: Buffer = SIGNATURE;
  yield SIGNATURE;
  for await (const frame of frames) {
    const body =
      frame.kind === "rows" ? await compress(Buffer.concat(frame.rows)) : Buffer.from(BSON.EJSON.stringify(frame));
    const content = Buffer.concat([Buffer.of(KINDS.indexOf(frame.kind)), body]);
    const head = Buffer.alloc(HEAD_BYTES);
    head.writeUInt32LE(content.length);
    head.writeUInt32LE(crc32(head.subarray(0, 4)), 4);
    sum = sumOf(sum, content);
    yield Buffer.concat([head, content, sum]);
  }
}

function splitRows(bytes: Buffer): Buffer[] {
  const rows: Buffer[] = [];
  for (let at = 0; at < bytes.length; ) {
    const length = bytes.readInt32LE(at);
    if (length < 5 || at + length > bytes.length) throw new RangeError("A row runs past its frame");
    rows.push(bytes.subarray(at, at + length));
    at += length;
  }
  return rows;
}

async function decode(content: Buffer, path: string): Promise<Frame> {
  const [kind, body] = [KINDS[content.readUInt8()], content.subarray(1)];
  if (kind === "rows") return { kind, rows: splitRows(await decompress(body)) };
  const fields: unknown = BSON.EJSON.parse(body.toString());
  if (kind === "header") {
    const { format, schema } = versions.parse(fields);
    if (format > FORMAT_VERSION || schema > SCHEMA_VERSION) {
      const known = { format: FORMAT_VERSION, schema: SCHEMA_VERSION };
      throw new CarrelError("newer_backup", backupWords.newer(path, { format, schema }, known));
    }
  }
  return description.parse(fields);
}

const MAY_FOLLOW: Record<Frame["kind"] | "start", Frame["kind"][]> = {
  start: ["header"],
  header: ["collection", "end"],
  collection: ["collection", "rows", "end"],
  rows: ["collection", "rows", "end"],
  end: [],
};

/** Gives each frame once its sum holds, and returns only if the file is whole. `path` is for messages. */
export async function* readFrames(file: FileHandle, path: string): AsyncGenerator<Frame> {
  let position = 0;
  async function upTo(length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(length);
    let filled = 0;
    for (let got = 1; got > 0 && filled < length; filled += got)
      got = (await file.read(bytes, filled, length - filled, position + filled)).bytesRead;
    position += filled;
    return bytes.subarray(0, filled);
  }
  async function take(length: number): Promise<Buffer> {
    const bytes = await upTo(length);
    if (bytes.length < length) throw new CarrelError("backup_cut", backupWords.cut(path));
    return bytes;
  }

  if (!(await upTo(SIGNATURE.length)).equals(SIGNATURE))
    throw new CarrelError("not_a_backup", backupWords.foreign(path));
  const damage = (at: number, cause?: unknown) =>
    new CarrelError("backup_damaged", backupWords.damaged(path, at), { cause });
  let sum: Buffer = SIGNATURE;
  for (let last: keyof typeof MAY_FOLLOW = "start"; last !== "end"; ) {
    const start = position;
    const head = await take(HEAD_BYTES);
    const length = head.readUInt32LE();
    if (crc32(head.subarray(0, 4)) !== head.readUInt32LE(4) || length > MOST_FRAME_BYTES) throw damage(start);
    const content = await take(length);
    sum = sumOf(sum, content);
    if (!sum.equals(await take(SUM_BYTES))) throw damage(start);
    const frame = await decode(content, path).catch((error: unknown) => {
      throw error instanceof CarrelError ? error : damage(start, error);
    });
    if (!MAY_FOLLOW[last].includes(frame.kind)) throw damage(start);
    last = frame.kind;
    yield frame;
  }
  if ((await upTo(1)).length > 0) throw damage(position - 1);
}
