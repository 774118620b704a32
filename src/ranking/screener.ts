import type { Text } from "./features.ts";
import { type Example, train } from "./learner.ts";
import { estimateRemaining, type Remaining } from "./remaining.ts";
import { type Point, Space } from "./space.ts";

/** Whether each record that has been judged is relevant, by its position among the records. */
export type Verdicts = ReadonlyMap<number, boolean>;

const FOLDS = 10;
const FEWEST_RELEVANT = 5;
const FEWEST_JUDGED = 30;

/** Orders a review's records by what has been judged. It keeps no verdict, so one taken back leaves no trace. */
export class Screener {
  readonly #space: Space;
  readonly #points: Point[];
  readonly #criteria: Example[];

  private constructor(space: Space, criteria: string | undefined) {
    this.#space = space;
    this.#points = space.points;
    this.#criteria = criteria ? [{ point: space.place({ title: "", abstract: criteria }), weight: 1 }] : [];
  }

  /** The criteria count as one relevant record. Making one reads every record, so keep it between votes. */
  static async of(records: readonly Text[], criteria?: string): Promise<Screener> {
    // A review's records come from one search and share a subject, so topics and embeddings tell them apart no better.
    return new Screener(await Space.of(records, { termsOnly: true }), criteria);
  }

  /** The positions of the records not yet judged, the likeliest first. */
  next(verdicts: Verdicts): number[] {
    const score = this.#learn([...verdicts]);
    const open = this.#points.flatMap((point, at) => (verdicts.has(at) ? [] : { at, score: score(point) }));
    return open.sort((a, b) => b.score - a.score).map(({ at }) => at);
  }

  /** How many relevant records are still unjudged. Nothing while there are too few verdicts to tell. */
  remaining(verdicts: Verdicts): Remaining | undefined {
    const judged = [...verdicts];
    if (judged.length === this.#points.length) return { expected: 0, low: 0, high: 0 };
    if (judged.length < FEWEST_JUDGED || judged.filter(([, relevant]) => relevant).length < FEWEST_RELEVANT) return;
    // A judged record is scored without its own verdict, or it would seem easier to find than those that are left.
    const scorers = Array.from({ length: FOLDS }, (_, fold) =>
      this.#learn(judged.filter(([at]) => at % FOLDS !== fold)),
    );
    const scored = this.#points.map((point, at) => ({ at, score: scorers[at % FOLDS]?.(point) ?? 0 }));
    return estimateRemaining(scored.sort((a, b) => b.score - a.score).map(({ at }) => verdicts.get(at)));
  }

  #learn(judged: [number, boolean][]) {
    const examples = (kind: boolean): Example[] =>
      judged.flatMap(([at, relevant]) => {
        const point = this.#points[at];
        return point && relevant === kind ? { point, weight: 1 } : [];
      });
    const wanted = [...this.#criteria, ...examples(true)];
    return train(this.#space, { wanted, unwanted: examples(false), unrated: this.#points });
  }
}
