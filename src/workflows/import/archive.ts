import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, getFileNameLowLevel, openPromise } from "yauzl";
import { CarrelError } from "../../errors.ts";
import { importWords } from "../../wording/import.ts";
import { ImportRefused, isClutter } from "./kinds.ts";

export interface Member {
  /** Only a label: nothing is ever unpacked to disk. */
  name: string;
  bytes: number;
  read(): Promise<Uint8Array>;
}

export interface Archive {
  members: Member[];
  close(): void;
}

const UNICODE_NAME_FIELD = 0x7075;
/** A Mac adds an entry for each file, and folders have their own. */
const ENTRIES_A_FILE = 4;

/** macOS writes UTF-8 without saying so, and Chinese Windows writes GBK. The format's own default is code page 437. */
function nameOf({ fileNameRaw: raw, generalPurposeBitFlag, extraFields }: Entry): string {
  if (isUtf8(raw)) return raw.toString();
  const chinese = new TextDecoder("gb18030").decode(raw);
  const isChinese = /[\xa1-\xfe]{2}/.test(raw.toString("latin1")) && !chinese.includes("\ufffd");
  if (isChinese && !extraFields.some(({ id }) => id === UNICODE_NAME_FIELD)) return chinese;
  return getFileNameLowLevel(generalPurposeBitFlag, raw, extraFields, false);
}

const damaged = (cause: unknown): never => {
  throw cause instanceof CarrelError ? cause : new CarrelError("bad_zip", importWords.badZip, { cause });
};

/** A member that unpacks to more than the size that it states is stopped there, and counts as damaged. */
export async function openArchive(zipped: string | Uint8Array, mostFiles: number): Promise<Archive> {
  const options = { autoClose: false, decodeStrings: false };
  const zip = await (typeof zipped === "string"
    ? openPromise(zipped, options)
    : fromBufferPromise(Buffer.from(zipped.buffer, zipped.byteOffset, zipped.length), options)
  ).catch(damaged);

  async function read(entry: Entry): Promise<Uint8Array> {
    if (!entry.canDecodeFileData()) throw new CarrelError("bad_zip", importWords.zipMethod);
    const bytes = await zip.openReadStreamPromise(entry).then(buffer).catch(damaged);
    return crc32(bytes) === entry.crc32 ? bytes : damaged("checksum");
  }

  const members: Member[] = [];
  let entries = 0;
  try {
    for await (const entry of zip.eachEntry()) {
      const name = nameOf(entry)
        .replaceAll("\\", "/")
        .replace(/\p{Cc}/gu, "")
        .normalize("NFC")
        .slice(-300);
      if (entry.isEncrypted()) throw new CarrelError("zip_password", importWords.lockedZip);
      if (!name.endsWith("/") && !isClutter(name))
        members.push({ name, bytes: entry.uncompressedSize, read: () => read(entry) });
      if (members.length > mostFiles || ++entries > mostFiles * ENTRIES_A_FILE + 100)
        throw new ImportRefused("too_many_files", importWords.tooManyFiles(mostFiles));
    }
  } catch (cause) {
    zip.close();
    damaged(cause);
  }
  const inOrder = new Intl.Collator("en", { numeric: true }).compare;
  return { members: members.sort((a, b) => inOrder(a.name, b.name)), close: () => zip.close() };
}
