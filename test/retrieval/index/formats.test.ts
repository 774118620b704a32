import * as fc from "fast-check";
import { expect, test } from "vitest";
import { dot, unitVector } from "../../../src/models/encoders/vectors.ts";
import { Best } from "../../../src/retrieval/index/best.ts";
import { Codes, estimator } from "../../../src/retrieval/index/codes.ts";
import { hashTerm, Postings } from "../../../src/retrieval/index/postings.ts";

const RUNS = { seed: 5, numRuns: 40 };

test("postings give back every count, also past one byte", async () => {
  const words = ["rout", "稀疏", "3.5", "expert"];
  const counts = fc.array(fc.constantFrom(0, 0, 0, 1, 2, 200), { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(fc.array(counts, { maxLength: 12 }), async (drawn) => {
    const rows = drawn.flatMap((row, at) => [row, ...Array(at === 1 ? 150 : 0).fill([0, 0, 0, 0])]);
    const passages = rows.map((row, key) => ({ key, terms: words.flatMap((word, at) => Array(row[at]).fill(word)) }));
    const postings = new Postings(Postings.of(passages).buffer.slice(0));
    words.forEach((word, at) => {
      const found = [];
      postings.forEachWith(hashTerm(word), (passage, count) => found.push([passage, count]));
      expect(found).toEqual(rows.flatMap((row, passage) => (row[at] ? [[passage, row[at]]] : [])));
    });
    expect([...postings.lengths]).toEqual(passages.map(({ terms }) => terms.length));
  });
  await fc.assert(property, RUNS);
});

test("quantised similarities are close to the true ones at any length, even when every product is the largest", async () => {
  const property = fc.asyncProperty(fc.constantFrom(3, 100, 384, 3072), fc.nat(1000), async (length, seed) => {
    const wave = (step) => unitVector(Array.from({ length }, (_, at) => Math.cos(at * step)));
    const vectors = [0, 1, 2, ...Array.from({ length: 25 }, (_, at) => seed + at)].map(wave);
    const query = wave(seed % 3);
    const estimates = (await estimator(query))(Codes.of(new Map(vectors.entries())));
    expect([...estimates]).toEqual(vectors.map((vector) => expect.closeTo(dot(vector, query), 1.7)));
  });
  await fc.assert(property, { ...RUNS, numRuns: 15 });
});

test("the best of many are those that sorting all would give", async () => {
  const files = fc.array(fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 1 }), { maxLength: 30, size: "max" });
  const property = fc.asyncProperty(files, fc.boolean(), async (scores, oneAFile) => {
    const best = new Best({ count: 4, oneAFile }, Number.NEGATIVE_INFINITY);
    for (const [at, own] of scores.entries())
      best.offer(`${at}`, Float64Array.from(own.keys()), Float32Array.from(own));
    const all = scores.flatMap((own) => (oneAFile ? [Math.max(...own)] : own));
    expect(best.matches().map(({ score }) => score)).toEqual(all.sort((a, b) => b - a).slice(0, 4));
  });
  await fc.assert(property, RUNS);
});
