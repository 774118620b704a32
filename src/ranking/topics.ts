import { setImmediate as giveWay } from "node:timers/promises";
import { unitVector } from "../models/encoders/vectors.ts";
import { principalAxes } from "./axes.ts";
import { addDense, addRows, byColumn, denseDot, type Sparse } from "./sparse.ts";

/** A text is placed among a few broad topics, then among ever more and narrower ones. */
const LEVELS = [8, 32, 128];
/** The first that is found is only what all the texts have in common. */
const SOUGHT = Math.max(...LEVELS) + 1;
const ROUNDS = 5;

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
    for (const earlier of done) addDense(vector, earlier, -denseDot(vector, earlier));
    done.push(unitVector(vector));
  }
  return done;
}

/** A row for each text or term, with its weight in every topic. Keeping those together keeps them in the cache. */
export type Topics = Float32Array;

function joined(byTopic: Float32Array[]): Topics {
  const matrix = new Float32Array((byTopic[0]?.length ?? 0) * SOUGHT);
  for (const [topic, weights] of byTopic.entries())
    for (let row = 0; row < weights.length; row++) matrix[row * SOUGHT + topic] = weights[row] as number;
  return matrix;
}

function split(matrix: Topics): Float32Array[] {
  return Array.from({ length: SOUGHT }, (_, topic) => {
    const weights = new Float32Array(matrix.length / SOUGHT);
    for (let row = 0; row < weights.length; row++) weights[row] = matrix[row * SOUGHT + topic] as number;
    return weights;
  });
}

function multiply(rows: readonly Sparse[], matrix: Topics, product: Topics): Topics {
  product.fill(0);
  for (const [at, row] of rows.entries()) addRows(product.subarray(at * SOUGHT, (at + 1) * SOUGHT), row, matrix);
  return product;
}

/** Iteration soon finds the topics' span, but is slow to tell neighbours apart. A Rayleigh-Ritz step does that. */
function broadestFirst(basis: Float32Array[], images: Float32Array[]): Float32Array[] {
  const covariance = basis.map((vector) => Float32Array.from(images, (image) => denseDot(vector, image)));
  return principalAxes(covariance).map((axis) => {
    const topic = new Float32Array(basis[0]?.length ?? 0);
    for (const [at, vector] of basis.entries()) addDense(topic, vector, axis[at] ?? 0);
    return topic;
  });
}

/**
 * Latent semantic analysis: the mixtures of terms along which these texts differ most, found by orthogonal iteration.
 * Through them, a few liked papers speak for words that they never use.
 */
export async function findTopics(rows: readonly Sparse[], width: number): Promise<Topics> {
  const terms = byColumn(rows, width);
  const topics = new Float32Array(width * SOUGHT);
  async function throughTerms(byTopic: Float32Array[]): Promise<Float32Array[]> {
    const ofTexts = joined(byTopic);
    await giveWay();
    multiply(terms, ofTexts, topics);
    await giveWay();
    return split(multiply(rows, topics, ofTexts));
  }
  let basis = Array.from({ length: SOUGHT }, (_, seed) => noise(rows.length, seed));
  for (let round = 0; round < ROUNDS; round++) basis = orthonormal(await throughTerms(basis));
  multiply(terms, joined(broadestFirst(basis, await throughTerms(basis))), topics);
  const squares = new Float64Array(SOUGHT);
  for (let start = 0; start < topics.length; start += SOUGHT)
    for (let at = 0; at < SOUGHT; at++) squares[at] = (squares[at] as number) + (topics[start + at] as number) ** 2;
  const lengths = squares.map((square) => Math.sqrt(square) || 1);
  for (let start = 0; start < topics.length; start += SOUGHT)
    for (let at = 0; at < SOUGHT; at++) topics[start + at] = (topics[start + at] as number) / (lengths[at] as number);
  return topics;
}

/** Of length 1, or empty when there are no topics. */
export function amongTopics(row: Sparse, topics: Topics): Float32Array {
  if (topics.length === 0) return new Float32Array(0);
  const shares = new Float32Array(SOUGHT);
  addRows(shares, row, topics);
  return unitVector(LEVELS.flatMap((level) => Array.from(unitVector(shares.subarray(1, level + 1)))));
}
