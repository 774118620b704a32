import { expect, test } from "vitest";
import { draws } from "../../bench/support/draws.ts";
import { measureRanking } from "../../bench/support/ranking.ts";
import { principalAxes } from "../../src/ranking/axes.ts";
import { train } from "../../src/ranking/learner.ts";
import { estimateRemaining } from "../../src/ranking/remaining.ts";
import { Screener } from "../../src/ranking/screener.ts";
import { Space } from "../../src/ranking/space.ts";

const wordsOf = (prefix, count) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);

/** Each text draws on its subject's words and on everybody's. */
function textsOn(subjects) {
  const { several } = draws(1);
  return subjects.map((subject) => ({
    title: "",
    abstract: [...several(wordsOf(subject, 30), 6), ...several(wordsOf("common", 200), 12)].join(" "),
  }));
}

test("screening finds the relevant records early, knows when few remain, and forgets a verdict taken back", async () => {
  const relevant = Array.from({ length: 300 }, (_, at) => at % 13 === 5);
  const records = textsOn(relevant.map((is, at) => (is ? "nudge" : ["diet", "sleep", "sport"][at % 3])));
  const screener = await Screener.of([...records, { title: "", abstract: "" }], "nudge1 nudge2 nudge3");
  const verdicts = new Map();
  const atFirst = screener.next(verdicts);
  expect([relevant[atFirst[0]], screener.remaining(verdicts)]).toEqual([true, undefined]);
  while (verdicts.size < 60)
    for (const at of screener.next(verdicts).slice(0, 5)) verdicts.set(at, relevant[at] ?? false);
  expect([...verdicts.values()].slice(0, 30).filter(Boolean)).toHaveLength(23);
  expect(screener.remaining(verdicts)).toMatchObject({ low: 0, expected: expect.toBeOneOf([0, 1, 2]) });
  expect(screener.next(new Map())).toEqual(atFirst);
});

test("the estimate's range holds the truth when relevance thins out down the ranking", () => {
  const { one } = draws(2);
  const chances = Array.from({ length: 1000 }, (_, at) => at / 1000);
  const held = Array.from({ length: 40 }, () => {
    const truth = Array.from({ length: 2000 }, (_, rank) => one(chances) < 1 / (1 + ((rank + 60) / 90) ** 2));
    const { low, high } = estimateRemaining(truth.map((relevant, rank) => (rank < 300 ? relevant : undefined)));
    const left = truth.slice(300).filter(Boolean).length;
    return low <= left && left <= high && high < 4 * left;
  });
  expect(held.filter(Boolean).length).toBeGreaterThanOrEqual(32);
});

test("principal axes are the eigenvectors, the largest first, also where the texts span too few directions", () => {
  const covariance = [
    [2, 1, 0, 0],
    [1, 2, 0, 0],
    [0, 0, 0, 0],
    [0, 0, 0, 5],
  ].map((row) => Float32Array.from(row));
  const [three, one] = [3, 1].map((value) => value / Math.SQRT2);
  const expected = [0, 0, 0, 5, three, three, 0, 0, one, one, 0, 0, 0, 0, 0, 0];
  const found = principalAxes(covariance).flatMap((axis) => [...axis].map(Math.abs));
  expect(found).toEqual(expected.map((value) => expect.closeTo(value, 4)));
});

test("through topics, a word finds texts on its subject that lack it", async () => {
  const subjects = Array.from({ length: 240 }, (_, at) => ["diet", "sleep", "sport", "nudge"][at % 4]);
  const texts = textsOn(subjects);
  const space = await Space.of(texts);
  const wanted = [{ point: space.place({ title: "sleep1", abstract: "" }), weight: 1 }];
  const score = train(space, { wanted, unwanted: [], unrated: space.points });
  const lacking = [...texts.keys()].filter((at) => !/sleep1\b/.test(texts[at].abstract));
  const { auc } = measureRanking(
    lacking.map((at) => subjects[at] === "sleep"),
    lacking.map((at) => score(space.points[at])),
  );
  expect(auc).toBeGreaterThan(0.9);
});

test("the benchmarks draw and measure as NumPy and scikit-learn do", () => {
  expect(
    draws(0)
      .several([...Array(100).keys()], 10)
      .sort((a, b) => a - b),
  ).toEqual([1, 3, 7, 17, 25, 29, 47, 58, 77, 81]);
  expect(measureRanking([false, true, false, true], [3, 3, 1, 2])).toEqual({
    auc: 0.625,
    ndcg: expect.closeTo(0.6934, 4),
  });
});

test("a taste for large teams is learnt from several likes, but not from one", async () => {
  const team = (size) => wordsOf("Author ", size);
  const texts = textsOn(Array(200).fill("diet")).map((text, at) => ({ ...text, authors: team(at % 2 ? 12 : 2) }));
  const space = await Space.of(texts);
  function leadOfLargeTeams(liked) {
    const wanted = liked.map((at) => ({ point: space.points[at], weight: 1 }));
    const score = train(space, { wanted, unwanted: [], unrated: space.points });
    const [large, small] = [12, 2].map((size) => score(space.place({ ...texts[0], authors: team(size) })));
    return large - small;
  }
  expect(leadOfLargeTeams([1])).toBe(0);
  expect(leadOfLargeTeams([1, 3, 5, 7, 9, 11])).toBeGreaterThan(0);
});
