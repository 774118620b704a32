import { MOST_CRASHES } from "./job.ts";

/**
 * A job that ends its process takes the jobs beside it along, and they come back together. So a last try is kept
 * apart from every other job that has been through a death, and only the culprit is set aside.
 */
export class Quarantine {
  readonly #suspects = new Set<{ isLastTry: boolean; since: number }>();

  /**
   * Returns the way to leave, or nothing if the job should wait. A job that has run for `provenMs` is taken to be
   * harmless, or a long one would hold the others up for hours.
   */
  admit(deaths: number, provenMs: number): (() => void) | undefined {
    if (deaths === 0 || deaths >= MOST_CRASHES) return () => {};
    const suspect = { isLastTry: deaths === MOST_CRASHES - 1, since: Date.now() };
    const unproven = [...this.#suspects].filter(({ since }) => suspect.since - since < provenMs);
    if (unproven.some(({ isLastTry }) => isLastTry || suspect.isLastTry)) return undefined;
    this.#suspects.add(suspect);
    return () => void this.#suspects.delete(suspect);
  }
}
