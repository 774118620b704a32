/**
 * No format has a field for a star, a status or a note's date, and each changes some text. What a format would not
 * give back goes in one more field, which other programs ignore.
 */
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { fingerprint } from "../../storage/keys.ts";
import { type Entry, entrySchema, withoutGaps } from "./entry.ts";

const FIELDS = entrySchema.keyof().options;

/** For each field: a stamp of what the format's own field holds, and the true value. */
const residueSchema = z.record(z.string(), z.tuple([z.string(), z.unknown()]));
export type Residue = z.infer<typeof residueSchema>;

const stampOf = (value: unknown): string => fingerprint(value).slice(0, 6);

export function residueOf(entry: Entry, readBack: Entry): Residue | undefined {
  const lost = FIELDS.filter((field) => !isDeepStrictEqual(entry[field], readBack[field]));
  if (lost.length === 0) return undefined;
  return Object.fromEntries(lost.map((field) => [field, [stampOf(readBack[field]), entry[field] ?? null]]));
}

/** A field that was edited after the export keeps its edit. */
export function withResidue(entry: Entry, residue: unknown): Entry {
  const kept = residue === undefined ? undefined : residueSchema.safeParse(residue).data;
  if (!kept) return entry;
  const restored = FIELDS.flatMap((field) => {
    const [stamp, value] = kept[field] ?? [];
    const read = stamp === stampOf(entry[field]) ? entrySchema.shape[field].safeParse(value ?? undefined) : undefined;
    return read?.success ? [[field, read.data]] : [];
  });
  return withoutGaps({ ...entry, ...Object.fromEntries(restored) });
}

/** One word of ASCII, which no format has to escape. */
export const packResidue = (residue: Residue): string => Buffer.from(JSON.stringify(residue)).toString("base64");

export function unpackResidue(packed: string | undefined): unknown {
  try {
    return packed ? JSON.parse(Buffer.from(packed, "base64").toString()) : undefined;
  } catch {
    return undefined;
  }
}
