import type { Running } from "./wiring.ts";

/** Returns the way to stop. */
export async function startMonitoring(_running: Running): Promise<() => Promise<void>> {
  return async () => {};
}
