import { dot } from "../models/encoders/vectors.ts";
import type { Point, Space } from "./space.ts";
import { addDense, addSparse, sparseDot } from "./sparse.ts";

export interface Example {
  point: Point;
  /** Against the others of its kind. */
  weight: number;
}

export interface Lesson {
  wanted: Example[];
  unwanted: Example[];
  /** Most of any listing is not wanted, so its texts serve as weak negatives. */
  unrated: readonly Point[];
}

/** Higher is better. Scores compare only within one lesson. */
export type Scorer = (point: Point) => number;

/** Two related texts share few terms but much of their topics and meaning, so this evens the three out. */
const SHARES = { topics: 0.15, meaning: 0.15 };
/** How hard all negatives together push against the wanted texts, and how much of that is the unwanted ones'. */
const PUSH = { all: 0.8, unwanted: 0.4 };
const LEAST_SPREAD = 0.1;

const totalWeight = (examples: Example[]): number => examples.reduce((sum, { weight }) => sum + weight, 0);

function meanVector(points: readonly Point[]): Float32Array {
  const mean = new Float32Array(points[0]?.vector?.length ?? 0);
  for (const { vector } of points) if (vector) addDense(mean, vector, 1 / points.length);
  return mean;
}

/**
 * Rocchio's linear rule: towards the mean of the wanted texts, away from the means of the unwanted and the unrated.
 * With a few dozen votes it ranks as well as a fitted classifier, and it needs no iteration and no order of votes.
 */
export function train(space: Space, { wanted, unwanted, unrated }: Lesson): Scorer {
  const terms = new Float32Array(space.width);
  const topics = new Float32Array(unrated[0]?.topics.length ?? 0);
  const centre = meanVector(unrated);
  const meaning = new Float32Array(centre.length);
  // Some embedders put all texts close together. Measuring from their centre, in their spread, suits any.
  const meaningShare = SHARES.meaning / Math.max(LEAST_SPREAD, 1 - dot(centre, centre));
  const centred = (vector: Float32Array): Float32Array => centre.map((middle, at) => (vector[at] ?? 0) - middle);

  const pulls = { wanted: 1, unwanted: unwanted.length > 0 ? -PUSH.unwanted : 0 };
  const totals = { wanted: totalWeight(wanted), unwanted: totalWeight(unwanted) };
  const weak = -(PUSH.all + pulls.unwanted) / unrated.length;
  for (const point of unrated) {
    addSparse(terms, point.terms, weak);
    addDense(topics, point.topics, weak);
  }
  for (const [kind, examples] of [
    ["wanted", wanted],
    ["unwanted", unwanted],
  ] as const) {
    for (const { point, weight } of examples) {
      const pull = (pulls[kind] * weight) / totals[kind];
      addSparse(terms, point.terms, pull);
      addDense(topics, point.topics, pull);
      if (point.vector) addDense(meaning, centred(point.vector), pull);
    }
  }
  const atCentre = dot(meaning, centre);
  return (point) =>
    sparseDot(point.terms, terms) +
    SHARES.topics * dot(topics, point.topics) +
    (point.vector ? meaningShare * (dot(meaning, point.vector) - atCentre) : 0);
}
