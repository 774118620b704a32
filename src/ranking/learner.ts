import type { Point, Space } from "./space.ts";
import { addDense, addSparse, denseDot, sparseDot } from "./sparse.ts";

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

/** Two related texts share few terms but much of their topics and meaning, so these count for less than terms. */
const SHARES = { topics: 0.2, meaning: 0.15, traits: 0.015 };
/** Unwanted texts are often near misses, which have much in common with the wanted ones. */
const UNWANTED_PULL = 0.25;
/** Added to a term's mean weight, so that a very rare one does not seem to say everything. */
const SMOOTHING = 0.002;
/** In standard errors. A few papers show some trait by chance, and only what goes beyond that is taken for taste. */
const CHANCE = 1.5;
/** Among fewer unrated texts, the words of any one of them would pass for common. */
const FEWEST_FOR_RARITY = 100;
const LEAST_SPREAD = 0.1;
const MOST_MEANS_KEPT = 32;

interface Mean {
  terms: Float32Array;
  topics: Float32Array;
  traits: Float32Array;
  vector: Float32Array;
}

function meanOf(space: Space, examples: Example[]): Mean {
  const first = examples[0]?.point;
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  const mean = {
    terms: new Float32Array(space.width),
    topics: new Float32Array(first?.topics.length ?? 0),
    traits: new Float32Array(first?.traits.length ?? 0),
    vector: new Float32Array(first?.vector?.length ?? 0),
  };
  for (const { point, weight } of examples) {
    addSparse(mean.terms, point.terms, weight / total);
    addDense(mean.topics, point.topics, weight / total);
    addDense(mean.traits, point.traits, weight / total);
    if (point.vector) addDense(mean.vector, point.vector, weight / total);
  }
  return mean;
}

const recentMeans = new WeakMap<Space, { unrated: readonly Point[]; usual: Mean }[]>();

/** Most lessons share their unrated texts with another: those of one review, or of one morning's listing. */
function usualAmong(space: Space, unrated: readonly Point[]): Mean {
  const recent = recentMeans.get(space) ?? [];
  const isSame = (points: readonly Point[]) =>
    points.length === unrated.length && points.every((point, at) => point === unrated[at]);
  const known = recent.find((one) => isSame(one.unrated));
  if (known) return known.usual;
  const usual = meanOf(
    space,
    unrated.map((point) => ({ point, weight: 1 })),
  );
  if (unrated.length < FEWEST_FOR_RARITY) addDense(usual.terms, usual.terms, unrated.length / FEWEST_FOR_RARITY - 1);
  recentMeans.set(space, [{ unrated: [...unrated], usual }, ...recent].slice(0, MOST_MEANS_KEPT));
  return usual;
}

/** A term counts by its share in the divergence from the usual: much if it is common here and rare elsewhere. */
function addTellingTerms(sum: Float32Array, mean: Float32Array, usual: Float32Array, times: number): void {
  for (let column = 0; column < mean.length; column++) {
    const here = mean[column] ?? 0;
    if (here === 0) continue;
    sum[column] = (sum[column] ?? 0) + times * here * Math.log((here + SMOOTHING) / ((usual[column] ?? 0) + SMOOTHING));
  }
}

function beyondChance(mean: Float32Array, usual: Float32Array, examples: Example[]): Float32Array {
  const chance = CHANCE / Math.sqrt(new Set(examples.map(({ point }) => point)).size);
  return mean.map((value, at) => {
    const lead = value - (usual[at] ?? 0);
    return Math.sign(lead) * Math.max(0, Math.abs(lead) - chance);
  });
}

/**
 * A linear rule after Rocchio's: from the mean of the unrated texts towards that of the wanted, and away from that of
 * the unwanted. It needs no iteration and no order of votes, and with few votes it ranks better than a fitted one.
 */
export function train(space: Space, { wanted, unwanted, unrated }: Lesson): Scorer {
  const usual = usualAmong(space, unrated);
  const terms = new Float32Array(space.width);
  const topics = new Float32Array(usual.topics.length);
  const traits = new Float32Array(usual.traits.length);
  const meaning = new Float32Array(usual.vector.length);
  // Some embedders put all texts close together. Measuring in their own spread suits any.
  const meaningShare = SHARES.meaning / Math.max(LEAST_SPREAD, 1 - denseDot(usual.vector, usual.vector));
  for (const [examples, pull] of [
    [wanted, 1],
    [unwanted, -UNWANTED_PULL],
  ] as const) {
    if (examples.length === 0) continue;
    const mean = meanOf(space, examples);
    addTellingTerms(terms, mean.terms, usual.terms, pull);
    addDense(topics, mean.topics, pull * SHARES.topics);
    addDense(topics, usual.topics, -pull * SHARES.topics);
    addDense(meaning, mean.vector, pull * meaningShare);
    addDense(meaning, usual.vector, -pull * meaningShare);
    addDense(traits, beyondChance(mean.traits, usual.traits, examples), pull * SHARES.traits);
  }
  return (point) =>
    sparseDot(point.terms, terms) +
    denseDot(topics, point.topics) +
    denseDot(traits, point.traits) +
    (point.vector ? denseDot(meaning, point.vector) : 0);
}
