import { Zip, ZipDeflate, ZipPassThrough } from "fflate";

/** What a member adds to a zip besides its name and its data, with room for data that Deflate makes longer. */
const MEMBER_BYTES = 200;
/** fflate writes no Zip64, without which a zip holds 65,535 members. */
const MOST_MEMBERS = 60_000;

/** Packs files into as many zips as it takes to keep each within a size. Only one is in memory at a time. */
export class ZipParts {
  readonly #mostBytes: number;
  readonly #onFull: (zip: Uint8Array) => Promise<unknown>;
  #part = ZipParts.#open();

  constructor(mostBytes: number, onFull: (zip: Uint8Array) => Promise<unknown>) {
    this.#mostBytes = mostBytes;
    this.#onFull = onFull;
  }

  static #open() {
    const chunks: Uint8Array[] = [];
    const part = { chunks, bytes: 0, members: 0, zip: new Zip() };
    part.zip.ondata = (error, chunk) => {
      if (error) throw error;
      chunks.push(chunk);
      part.bytes += chunk.length;
    };
    return part;
  }

  async add(path: string, data: Uint8Array): Promise<void> {
    const overhead = MEMBER_BYTES + Buffer.byteLength(path);
    const { bytes, members } = this.#part;
    const isFull = members >= MOST_MEMBERS || (members > 0 && bytes + 2 * overhead + data.length > this.#mostBytes);
    const full = isFull ? this.finish() : undefined;
    const member = path.endsWith(".png") ? new ZipPassThrough(path) : new ZipDeflate(path);
    this.#part.zip.add(member);
    member.push(data, true);
    this.#part.members++;
    this.#part.bytes += overhead;
    if (full) await this.#onFull(full);
  }

  /** The zip that is being filled. */
  finish(): Uint8Array {
    const { zip, chunks } = this.#part;
    this.#part = ZipParts.#open();
    zip.end();
    return Buffer.concat(chunks);
  }
}
