import type { MultipartFile } from "@fastify/multipart";
import type { FastifyRequest } from "fastify";
import { CarrelError } from "../../src/errors.ts";
import { inDays } from "../../src/storage/collections.ts";
import { randomId, sha256 } from "../../src/storage/keys.ts";
import { httpWords } from "../../src/wording/http.ts";
import { readWords } from "../../src/wording/read.ts";
import { sendable } from "../shared/spans.ts";
import { shorten } from "../shared/split.ts";
import type { Api } from "./api.ts";
import { discardFiles, keepFile } from "./kept-files.ts";
import type { Upload } from "./tasks.ts";

const MEGABYTE = 1024 * 1024;
const MOST_FILES = 20;
const MOST_FIELDS = 10;
const NAME_LENGTH = 200;
/** For an upload that no task has taken. */
const UPLOAD_DAYS = 1;
export const MAX_BODY_KB = 64;

/** Stops at the limit, where the parser would read on to the file's end. */
async function bytesOf({ file }: MultipartFile, name: string, megabytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of file) {
    length += chunk.length;
    if (length > megabytes * MEGABYTE) throw new CarrelError("file_too_large", readWords.tooLarge(name, megabytes));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Stores a form's files one at a time, and gives its other fields. A form that fails leaves nothing behind. */
export async function receiveForm({ db, settings }: Api, request: FastifyRequest) {
  const fields = new Map<string, unknown>();
  const uploads: Upload[] = [];
  const megabytes = settings.CARREL_MAX_PDF_MB;
  const limits = { fileSize: megabytes * MEGABYTE + 1, fields: MOST_FIELDS, fieldSize: MAX_BODY_KB * 1024 };
  try {
    for await (const part of request.parts({ limits })) {
      if (part.type === "field") {
        fields.set(part.fieldname, part.value);
        continue;
      }
      if (uploads.length === MOST_FILES) throw new CarrelError("too_many_files", httpWords.tooManyFiles(MOST_FILES));
      const name = shorten(sendable(part.filename ?? ""), NAME_LENGTH) || "upload.pdf";
      const bytes = await bytesOf(part, name, megabytes);
      const handle = `http/upload/${randomId()}`;
      uploads.push({ name, mediaType: part.mimetype, bytes: bytes.length, handle, hash: sha256(bytes) });
      await keepFile(db, handle, bytes, inDays(UPLOAD_DAYS));
    }
  } catch (error) {
    await discardUploads({ db }, uploads);
    if (error instanceof CarrelError || !(error instanceof Error) || error.name.startsWith("Mongo")) throw error;
    throw new CarrelError("bad_request", httpWords.badRequest(error.message), { cause: error });
  }
  return { fields: Object.fromEntries(fields), uploads };
}

export function discardUploads({ db }: Pick<Api, "db">, uploads: Upload[]): Promise<void> {
  return discardFiles(
    db,
    uploads.map(({ handle }) => handle),
  );
}
