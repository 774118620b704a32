/** The parts of yauzl that Carrel uses. Its published types predate its promises. */
declare module "yauzl" {
  import type { Readable } from "node:stream";

  export interface Entry {
    fileNameRaw: Buffer;
    generalPurposeBitFlag: number;
    extraFields: { id: number; data: Buffer }[];
    uncompressedSize: number;
    crc32: number;
    isEncrypted(): boolean;
    canDecodeFileData(): boolean;
  }

  export interface ZipFile {
    eachEntry(): AsyncIterable<Entry>;
    openReadStreamPromise(entry: Entry): Promise<Readable>;
    close(): void;
  }

  interface Options {
    autoClose: boolean;
    decodeStrings: boolean;
  }

  export function openPromise(path: string, options: Options): Promise<ZipFile>;
  export function fromBufferPromise(buffer: Buffer, options: Options): Promise<ZipFile>;
  export function getFileNameLowLevel(flags: number, name: Buffer, extra: Entry["extraFields"], strict: false): string;
}
