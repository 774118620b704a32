import { createHash, randomBytes } from "node:crypto";

export function sha256(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** A short id that the same parts always give, so that a handler which runs again writes the same rows. */
export function fingerprint(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 24);
}

export function randomId(): string {
  return randomBytes(12).toString("hex");
}
