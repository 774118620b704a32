export interface IndexedPassage {
  key: number;
  terms: string[];
}

const HEADER_BYTES = 16;
const MOST_PASSAGES = 2 ** 21;

/** FNV-1a. Among 10,000 papers, about one search term in 300 meets another term's hash in some file. */
export function hashTerm(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return hash | 0;
}

/** Seven bits a byte, the lowest first. */
function pushNumber(bytes: number[], value: number): void {
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes.push((rest & 127) | 128);
  bytes.push(rest);
}

function invert(passages: IndexedPassage[]) {
  // One number holds a use's term and passage, so that one sort groups them.
  const uses = new Float64Array(passages.reduce((sum, { terms }) => sum + terms.length, 0));
  let filled = 0;
  passages.forEach(({ terms }, passage) => {
    for (const term of terms) uses[filled++] = hashTerm(term) * MOST_PASSAGES + passage;
  });
  uses.sort();
  const hashes: number[] = [];
  const starts: number[] = [];
  const lists: number[] = [];
  for (let at = 0; at < uses.length; ) {
    const hash = Math.floor((uses[at] ?? 0) / MOST_PASSAGES);
    let previous = hash * MOST_PASSAGES;
    let end = at;
    let found = 0;
    for (; (uses[end] ?? Number.POSITIVE_INFINITY) < previous + MOST_PASSAGES; end++)
      if (end === at || uses[end] !== uses[end - 1]) found++;
    hashes.push(hash);
    starts.push(lists.length);
    pushNumber(lists, found);
    while (at < end) {
      const use = uses[at] ?? 0;
      let count = 0;
      for (; at < end && uses[at] === use; at++) count++;
      pushNumber(lists, (use - previous) * 2 + Number(count > 1));
      if (count > 1) pushNumber(lists, count);
      previous = use;
    }
  }
  return { hashes: new Int32Array(hashes), starts: new Uint32Array(starts), lists: new Uint8Array(lists) };
}

/** One file's inverted index, read in place from a single buffer of about 13 KB for a paper. */
export class Postings {
  readonly buffer: ArrayBuffer;
  readonly keys: Float64Array;
  /** Each passage's count of terms. */
  readonly lengths: Uint32Array;
  readonly totalLength: number;
  readonly #hashes: Int32Array;
  readonly #starts: Uint32Array;
  /** For each term: how many passages have it, then for each the gap to it and, if it is above 1, the count. */
  readonly #lists: Uint8Array;
  #at = 0;

  constructor(buffer: ArrayBuffer) {
    const [passages = 0, terms = 0, totalLength = 0] = new Uint32Array(buffer, 0, 3);
    const termsAt = HEADER_BYTES + passages * 12;
    this.buffer = buffer;
    this.totalLength = totalLength;
    this.keys = new Float64Array(buffer, HEADER_BYTES, passages);
    this.lengths = new Uint32Array(buffer, HEADER_BYTES + passages * 8, passages);
    this.#hashes = new Int32Array(buffer, termsAt, terms);
    this.#starts = new Uint32Array(buffer, termsAt + terms * 4, terms);
    this.#lists = new Uint8Array(buffer, termsAt + terms * 8);
  }

  static of(passages: IndexedPassage[]): Postings {
    const { hashes, starts, lists } = invert(passages);
    const lengths = Uint32Array.from(passages, ({ terms }) => terms.length);
    const header = Uint32Array.of(
      passages.length,
      hashes.length,
      lengths.reduce((sum, length) => sum + length, 0),
      0,
    );
    const parts = [header, Float64Array.from(passages, ({ key }) => key), lengths, hashes, starts, lists];
    return new Postings(new Uint8Array(Buffer.concat(parts.map(({ buffer }) => new Uint8Array(buffer)))).buffer);
  }

  #next(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.#lists[this.#at++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** How many passages have the term. It leaves the reading position at their list. */
  passagesWith(hash: number): number {
    const hashes = this.#hashes;
    // Hashes are spread evenly, so a short walk from the expected place touches less memory than halving would.
    let at = Math.floor((hash / 2 ** 32 + 0.5) * hashes.length);
    while (at > 0 && (hashes[at] ?? 0) > hash) at--;
    while (at < hashes.length - 1 && (hashes[at] ?? 0) < hash) at++;
    if (hashes[at] !== hash) return 0;
    this.#at = this.#starts[at] ?? 0;
    return this.#next();
  }

  forEachWith(hash: number, visit: (passage: number, count: number) => void): void {
    let passage = 0;
    for (let left = this.passagesWith(hash); left > 0; left--) {
      const entry = this.#next();
      passage += entry >>> 1;
      visit(passage, entry & 1 ? this.#next() : 1);
    }
  }
}
