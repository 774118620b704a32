import { promisify } from "node:util";
import { zstdCompress, zstdDecompress } from "node:zlib";

interface Codec {
  compress(data: Buffer): Promise<Buffer>;
  decompress(data: Buffer): Promise<Buffer>;
}

// The addon is optional, as its install downloads a binary. Node's own zstd reads and writes the same format.
const ADDON = "@mongodb-js/zstd";
const builtIn: Codec = { compress: promisify(zstdCompress), decompress: promisify(zstdDecompress) };
let codec: Promise<Codec> | undefined;

function zstd(): Promise<Codec> {
  codec ??= import(ADDON).catch(() => builtIn);
  return codec;
}

export const compress = async (bytes: Buffer): Promise<Buffer> => (await zstd()).compress(bytes);

export const decompress = async (packed: Buffer): Promise<Buffer> => (await zstd()).decompress(packed);

export function packJson(value: unknown): Promise<Buffer> {
  return compress(Buffer.from(JSON.stringify(value)));
}

export async function unpackJson(packed: Buffer): Promise<unknown> {
  return JSON.parse((await decompress(packed)).toString());
}
