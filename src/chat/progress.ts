import type { Services } from "../services.ts";
import { notice } from "./cards.ts";

/** Quick work should not spend the platform's edit budget on steps that nobody has time to read. */
const SHORTEST_GAP_MS = 1500;

export interface Progress {
  /** Returns at once. A step is skipped if a later one arrives before it could be shown. */
  report(text: string): void;
  /** Call before the final edit, which a late step would otherwise overwrite. */
  close(): Promise<void>;
}

/** Edits the message under `key` in place as work goes on. */
export function showProgress({ outbox, log }: Services, key: string): Progress {
  let latest: string | undefined;
  let editing: Promise<void> | undefined;
  const timer = setInterval(() => {
    if (latest === undefined || editing) return;
    editing = outbox
      .showIfFree(key, { ...notice(latest), working: true })
      .catch((error) => log.warn({ err: error, recovery: "skip" }, "progress was not shown"))
      .finally(() => {
        editing = undefined;
      });
    latest = undefined;
  }, SHORTEST_GAP_MS);
  return {
    report(text) {
      latest = text;
    },
    async close() {
      clearInterval(timer);
      await editing;
    },
  };
}
