import { existsSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..", "..");

/** Other people's papers, recorded responses and API schemas, which are kept outside the project. */
export const SHARED = join(ROOT, "..", "shared");
export const hasShared = existsSync(SHARED);
