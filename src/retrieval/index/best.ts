import type { Match } from "./rows.ts";

export interface Wanted {
  count: number;
  /** Only each file's best passage, for ranking whole papers. */
  oneAFile: boolean;
}

export const bestFirst = (a: Match, b: Match): number =>
  b.score - a.score || a.key - b.key || a.fileId.localeCompare(b.fileId);

/** Keeps the best of many scores, and makes an object for few of the rest. */
export class Best {
  readonly #wanted: Wanted;
  #matches: Match[] = [];
  #floor: number;

  /** Scores below `floor` are no match. */
  constructor(wanted: Wanted, floor: number) {
    this.#wanted = wanted;
    this.#floor = floor;
  }

  /** `scores` may be longer than `keys`. */
  offer(fileId: string, keys: Float64Array, scores: Float32Array): void {
    const first = this.#matches.length;
    let floor = this.#floor;
    for (let at = 0; at < keys.length; at++) {
      const score = scores[at] ?? 0;
      if (score < floor) continue;
      if (this.#wanted.oneAFile) {
        this.#matches.length = first;
        floor = score;
      }
      this.#matches.push({ fileId, key: keys[at] ?? 0, score });
    }
    if (this.#matches.length < this.#wanted.count * 2) return;
    this.#matches = this.matches();
    this.#floor = this.#matches.at(-1)?.score ?? this.#floor;
  }

  matches(): Match[] {
    return this.#matches.sort(bestFirst).slice(0, this.#wanted.count);
  }
}
