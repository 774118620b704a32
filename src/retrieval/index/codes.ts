/** Vectors are padded to whole SIMD registers. */
const LANES = 16;
const HEADER_BYTES = 8;
const PAGE_BYTES = 65_536;

const padded = (dimensions: number): number => Math.ceil(dimensions / LANES) * LANES;

function largestOf(vector: Float32Array): number {
  let largest = 0;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at] ?? 0));
  return largest;
}

/** One file's vectors at a byte a dimension, each with its own scale, in a single buffer. */
export class Codes {
  readonly buffer: ArrayBuffer;
  readonly width: number;
  readonly keys: Float64Array;
  readonly scales: Float32Array;
  readonly values: Int8Array;

  constructor(buffer: ArrayBuffer) {
    const [count = 0, width = 0] = new Uint32Array(buffer, 0, 2);
    this.buffer = buffer;
    this.width = width;
    this.keys = new Float64Array(buffer, HEADER_BYTES, count);
    this.scales = new Float32Array(buffer, HEADER_BYTES + count * 8, count);
    this.values = new Int8Array(buffer, HEADER_BYTES + count * 12);
  }

  static of(vectors: ReadonlyMap<number, Float32Array>): Codes {
    const width = padded(vectors.values().next().value?.length ?? 0);
    const buffer = new ArrayBuffer(HEADER_BYTES + vectors.size * (12 + width));
    new Uint32Array(buffer, 0, 2).set([vectors.size, width]);
    const codes = new Codes(buffer);
    [...vectors].forEach(([key, vector], row) => {
      const scale = largestOf(vector) / 127 || 1;
      codes.keys[row] = key;
      codes.scales[row] = scale;
      for (let at = 0; at < vector.length; at++)
        codes.values[row * width + at] = Math.floor((vector[at] ?? 0) / scale + 0.5);
    });
    return codes;
  }
}

/** For each row of bytes from $codes, its dot product with the 16-bit query at address 0. JavaScript has no SIMD. */
const KERNEL = `(module
  (memory (export "memory") 1)
  (func (export "dots") (param $codes i32) (param $width i32) (param $out i32) (param $outEnd i32)
    (local $query i32) (local $bytes v128) (local $sum v128)
    (loop $rows
      (local.set $sum (v128.const i32x4 0 0 0 0))
      (local.set $query (i32.const 0))
      (loop $lanes
        (local.set $bytes (v128.load (local.get $codes)))
        (local.set $sum (i32x4.add (local.get $sum) (i32x4.add
          (i32x4.dot_i16x8_s (i16x8.extend_low_i8x16_s (local.get $bytes)) (v128.load (local.get $query)))
          (i32x4.dot_i16x8_s (i16x8.extend_high_i8x16_s (local.get $bytes)) (v128.load offset=16 (local.get $query))))))
        (local.set $codes (i32.add (local.get $codes) (i32.const 16)))
        (local.set $query (i32.add (local.get $query) (i32.const 32)))
        (br_if $lanes (i32.lt_u (local.get $query) (i32.shl (local.get $width) (i32.const 1)))))
      (f32.store (local.get $out) (f32.convert_i32_s (i32.add
        (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
        (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum))))))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (br_if $rows (i32.lt_u (local.get $out) (local.get $outEnd))))))`;

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  dots(codes: number, width: number, out: number, outEnd: number): void;
}

/** Node has it, but only the DOM's typings describe it. */
declare const WebAssembly: { instantiate(binary: Uint8Array): Promise<{ instance: { exports: Kernel } }> };

async function compile(): Promise<Kernel> {
  const wabt = await (await import("wabt")).default();
  const { buffer } = wabt.parseWat("dots.wat", KERNEL, { simd: true }).toBinary({});
  return (await WebAssembly.instantiate(buffer)).instance.exports;
}

let compiled: Promise<Kernel> | undefined;

/** Gives a function that estimates the query's similarity to each of a file's vectors. Its result lasts until the next call. */
export async function estimator(query: Float32Array): Promise<(codes: Codes) => Float32Array> {
  compiled ??= compile();
  const { memory, dots } = await compiled;
  const width = padded(query.length);
  // The sum must fit in 32 bits.
  const queryScale = largestOf(query) / Math.min(32_767, Math.floor(2 ** 31 / 128 / width)) || 1;
  const rounded = new Int16Array(width);
  rounded.set(query.map((value) => Math.round(value / queryScale)));
  const queryBytes = new Int8Array(rounded.buffer);
  return ({ values, scales }) => {
    const out = queryBytes.length + values.length;
    const lacking = out + scales.byteLength - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
    const { buffer } = memory;
    const heap = new Int8Array(buffer);
    heap.set(queryBytes);
    heap.set(values, queryBytes.length);
    dots(queryBytes.length, width, out, out + scales.byteLength);
    const scores = new Float32Array(buffer, out, scales.length);
    for (let row = 0; row < scores.length; row++) scores[row] = (scores[row] ?? 0) * (scales[row] ?? 0) * queryScale;
    return scores;
  };
}
