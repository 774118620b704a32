import { setImmediate as giveWay } from "node:timers/promises";
import { dot, unitVector } from "../models/encoders/vectors.ts";
import { addDense, addSparse, type Sparse, sparseDot } from "./sparse.ts";

/** A text is placed among a few broad topics, then among ever more and narrower ones. */
const LEVELS = [8, 32, 128];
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

/**
 * Latent semantic analysis: the mixtures of terms along which these texts differ most, found by orthogonal iteration.
 * Through them, a few liked papers speak for words that they never use.
 */
export async function findTopics(rows: readonly Sparse[], width: number): Promise<Float32Array[]> {
  function inTerms(shares: Float32Array): Float32Array {
    const terms = new Float32Array(width);
    for (const [at, row] of rows.entries()) addSparse(terms, row, shares[at] ?? 0);
    return terms;
  }
  const sharpened = (shares: Float32Array): Float32Array => {
    const terms = inTerms(shares);
    return shares.map((_, at) => (rows[at] ? sparseDot(rows[at], terms) : 0));
  };
  let topics = Array.from({ length: Math.max(...LEVELS) + 1 }, (_, seed) => noise(rows.length, seed));
  for (let round = 0; round < ROUNDS; round++) {
    topics = orthonormal(topics.map(sharpened));
    await giveWay();
  }
  // The first is only what all the texts have in common.
  return topics.slice(1).map((shares) => unitVector(inTerms(shares)));
}

/** Of length 1, or empty when there are no topics. */
export function amongTopics(row: Sparse, topics: Float32Array[]): Float32Array {
  const shares = topics.map((topic) => sparseDot(row, topic));
  return unitVector(LEVELS.flatMap((level) => Array.from(unitVector(shares.slice(0, level)))));
}
