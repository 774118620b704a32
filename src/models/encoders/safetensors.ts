import { closeSync, openSync, readSync } from "node:fs";
import { z } from "zod";

const LONGEST_HEADER = 16_000_000;

const entrySchema = z.object({
  dtype: z.enum(["F32", "F16"]),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

export interface Weights extends Disposable {
  /** Rows `from` up to `to` of a tensor, or all of it. The name may leave out a leading "bert." or the like. */
  read(name: string, from?: number, to?: number): Float32Array;
  shape(name: string): number[];
  has(name: string): boolean;
}

/** Reads a .safetensors file a tensor at a time, since the whole of it can be half a gigabyte. */
export function openWeights(path: string): Weights {
  const file = openSync(path, "r");
  const bytesAt = (position: number, length: number): ArrayBuffer => {
    const bytes = new Uint8Array(length);
    if (readSync(file, bytes, 0, length, position) < length) throw new Error("model.safetensors is cut short");
    return bytes.buffer;
  };
  try {
    const headerLength = Number(new DataView(bytesAt(0, 8)).getBigUint64(0, true));
    if (headerLength > LONGEST_HEADER) throw new Error("model.safetensors is not a safetensors file");
    const header = z
      .record(z.string(), z.unknown())
      .parse(JSON.parse(new TextDecoder().decode(bytesAt(8, headerLength))));
    const entries = new Map(Object.entries(header).map(([name, one]) => [name.replace(/^(?:ro)?berta?\./, ""), one]));
    const entry = (name: string) => {
      const found = entrySchema.safeParse(entries.get(name));
      if (!found.success) throw new Error(`model.safetensors has no ${name} in 16 or 32 bits`);
      return found.data;
    };
    return {
      has: (name) => entries.has(name),
      shape: (name) => entry(name).shape,
      read(name, from = 0, to = Number.POSITIVE_INFINITY) {
        const { dtype, shape, data_offsets: offsets } = entry(name);
        const rows = shape[0] ?? 1;
        const rowBytes = (offsets[1] - offsets[0]) / rows;
        const bytes = bytesAt(8 + headerLength + offsets[0] + from * rowBytes, (Math.min(to, rows) - from) * rowBytes);
        return dtype === "F32" ? new Float32Array(bytes) : Float32Array.from(new Float16Array(bytes));
      },
      [Symbol.dispose]: () => closeSync(file),
    };
  } catch (error) {
    closeSync(file);
    throw error;
  }
}
