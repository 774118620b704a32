import { z } from "zod";
import type { Services } from "../services.ts";
import type { Settings } from "../settings/settings.ts";

const MB = 1024 * 1024;
const ATLAS_FREE_MB = 512;
const NEARLY_FULL = 0.8;
const sizes = z.object({ dataSize: z.coerce.number(), indexSize: z.coerce.number() });

/** An address does not tell the tier, so Atlas is taken for the free one. 0 is no limit. */
export function storageLimitMb({ CARREL_STORAGE_LIMIT_MB, MONGODB_URI = "" }: Settings): number {
  return CARREL_STORAGE_LIMIT_MB ?? (/\.mongodb\.net(?:[:,/?]|$)/.test(MONGODB_URI) ? ATLAS_FREE_MB : 0);
}

/** Logs the warning from which operators are alerted. It counts documents before compression, and indexes. */
export async function checkStorageSize({ db, log, settings }: Services): Promise<void> {
  const limit = storageLimitMb(settings);
  if (limit === 0) return;
  const { dataSize, indexSize } = sizes.parse(await db.stats());
  const spent = (dataSize + indexSize) / MB;
  if (spent < NEARLY_FULL * limit) return;
  const [files] = await db
    .collection("blobs.files")
    .aggregate<{ bytes: number }>([{ $group: { _id: null, bytes: { $sum: "$length" } } }])
    .toArray();
  const figures = { spent: Math.round(spent), limit, filesMb: Math.round((files?.bytes ?? 0) / MB) };
  log.warn({ nearing: "CARREL_STORAGE_LIMIT_MB", ...figures }, "the database is nearly full");
}
