import { setImmediate as giveWay } from "node:timers/promises";
import { dot, unitVector } from "../models/encoders/vectors.ts";
import { addDense, type Sparse } from "./sparse.ts";

/** A text is placed among a few broad topics, then among ever more and narrower ones. */
const LEVELS = [8, 32, 128];
/** The first that is found is only what all the texts have in common. */
const SOUGHT = Math.max(...LEVELS) + 1;
const ROUNDS = 6;

/** The same on every run, so that every process finds the same topics. */
function noise(length: number, seed: number): Float32Array {
  let state = seed + 1;
  return new Float32Array(length).map(() => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return (state | 0) / 2 ** 31;
  });
}

function orthonormal(vectors: Float32Array[]): Float32Array[] {
  const done: Float32Array[] = [];
  for (const vector of vectors) {
    for (const earlier of done) addDense(vector, earlier, -dot(vector, earlier));
    done.push(unitVector(vector));
  }
  return done;
}

const transposed = (vectors: Float32Array[]): Float32Array[] =>
  Array.from(vectors[0] ?? [], (_, at) => new Float32Array(vectors.length).map((_, row) => vectors[row]?.[at] ?? 0));

/** Each term's weight in every topic. Keeping a term's weights together keeps the inner loops in the cache. */
export type Topics = Float32Array[];

function sharesOf({ columns, values }: Sparse, topics: Topics): Float32Array {
  const shares = new Float32Array(SOUGHT);
  for (let at = 0; at < columns.length; at++) addDense(shares, topics[columns[at] ?? 0] ?? shares, values[at] ?? 0);
  return shares;
}

/**
 * Latent semantic analysis: the mixtures of terms along which these texts differ most, found by orthogonal iteration.
 * Through them, a few liked papers speak for words that they never use.
 */
export async function findTopics(rows: readonly Sparse[], width: number): Promise<Topics> {
  const topics = Array.from({ length: width }, () => new Float32Array(SOUGHT));
  function gather(byTopic: Float32Array[]): void {
    for (const weights of topics) weights.fill(0);
    for (const [row, shares] of transposed(byTopic).entries()) {
      const { columns, values } = rows[row] ?? { columns: [], values: [] };
      for (let at = 0; at < columns.length; at++) addDense(topics[columns[at] ?? 0] ?? shares, shares, values[at] ?? 0);
    }
  }
  gather(Array.from({ length: SOUGHT }, (_, seed) => noise(rows.length, seed)));
  for (let round = 0; round < ROUNDS; round++) {
    await giveWay();
    const byTopic = orthonormal(transposed(rows.map((row) => sharesOf(row, topics))));
    await giveWay();
    gather(byTopic);
  }
  const squares = new Float32Array(SOUGHT);
  for (const weights of topics)
    for (let at = 0; at < SOUGHT; at++) squares[at] = (squares[at] ?? 0) + (weights[at] ?? 0) ** 2;
  const lengths = squares.map((square) => Math.sqrt(square) || 1);
  for (const weights of topics)
    for (let at = 0; at < SOUGHT; at++) weights[at] = (weights[at] ?? 0) / (lengths[at] ?? 1);
  return topics;
}

/** Of length 1, or empty when there are no topics. */
export function amongTopics(row: Sparse, topics: Topics): Float32Array {
  if (topics.length === 0) return new Float32Array(0);
  const shares = sharesOf(row, topics);
  return unitVector(LEVELS.flatMap((level) => Array.from(unitVector(shares.subarray(1, level + 1)))));
}
