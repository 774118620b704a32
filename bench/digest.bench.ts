/**
 * Ranking after 10 liked papers, and from one sentence; docs/ranking.md has the method. `--days=4-7` ranks only those
 * days, counting from 1, and `--subscriptions=0` leaves out the test of speed.
 */
import { join } from "node:path";
import { learnInterest } from "../src/digests/selection/rank.ts";
import { textToEmbed } from "../src/ranking/features.ts";
import { Space } from "../src/ranking/space.ts";
import { plainText } from "../src/sources/plain-text.ts";
import sentences from "./data/category-sentences.json" with { type: "json" };
import { timeSubscriptions } from "./support/digest-scale.ts";
import { draws } from "./support/draws.ts";
import { cachedEncoders } from "./support/embedding-cache.ts";
import { mean, measureRanking, readSets, rounded } from "./support/ranking.ts";

const DRAWS = 20;
const LIKED = 10;
const TRAINING_DAYS = 3;
const UNTAUGHT = { id: "reader", name: "", examples: [], authors: [], excluded: [], liked: [], read: [], disliked: [] };

/** The ranker gets the text alone, as it would from the feed. Labels stay in the rows. */
const paperOf = ({ id, title, abstract, authors }) => ({
  id,
  title: plainText(title),
  abstract: plainText(abstract),
  authors,
});

async function pointsOf(papers, model) {
  const space = await Space.of(papers);
  const vectors = await model?.embed(papers.map(textToEmbed), "passage");
  const asked = Object.values(sentences).flatMap(Object.values);
  const askedVectors = await model?.embed(asked, "query");
  const byPaper = new Map(papers.map((paper, at) => [paper, { ...space.points[at], vector: vectors?.[at] }]));
  return {
    space,
    ofPaper: (paper) => byPaper.get(paper),
    ofSentence: (title) => ({ ...space.place({ title, abstract: "" }), vector: askedVectors?.[asked.indexOf(title)] }),
  };
}

function figures(name, results) {
  const of = (measure) => (results.length > 0 ? rounded(mean(results.map((result) => result[measure]))) : null);
  return { [`${name}Auc`]: of("auc"), [`${name}Ndcg`]: of("ndcg") };
}

export default async function run({ data, args }) {
  const sets = readSets(join(data, "listings"));
  const days = sets.map(({ rows }) => rows.map((row) => ({ ...row, paper: paperOf(row) })));
  const [all, training, later] = [days, days.slice(0, TRAINING_DAYS), days.slice(TRAINING_DAYS)].map((it) => it.flat());
  const [first, last] = args.days?.split("-").map(Number) ?? [TRAINING_DAYS + 1, days.length];
  const papers = all.map(({ paper }) => paper);
  const unrated = training.map(({ paper }) => paper);
  const encoders = await cachedEncoders();
  const points = await pointsOf(papers, encoders.model);

  function measure(wants, interests) {
    const results = interests.flatMap((interest) => {
      const score = learnInterest(points, { ...UNTAUGHT, ...interest }, unrated);
      const ranked = days.slice(first - 1, last).filter((day) => day.some(wants));
      return ranked.map((day) =>
        measureRanking(
          day.map(wants),
          day.map(({ paper }) => score(points.ofPaper(paper))),
        ),
      );
    });
    return { auc: mean(results.map(({ auc }) => auc)), ndcg: mean(results.map(({ ndcg }) => ndcg)) };
  }
  function afterLikes(name, wants) {
    const wanted = training.filter(wants).map(({ paper }) => paper);
    // Given as examples, they are all that the interest has: no sentence stands beside them.
    const result = measure(
      wants,
      Array.from({ length: DRAWS }, (_, seed) => ({ examples: draws(seed).several(wanted, LIKED) })),
    );
    console.error(`${name}: AUC ${rounded(result.auc)}, nDCG@10 ${rounded(result.ndcg)}`);
    return result;
  }

  const inCategory = (category) => (row) => row.categories.includes(category);
  const categories = [...new Set(all.flatMap((row) => row.categories))]
    .filter((category) => [training, later].every((rows) => rows.filter(inCategory(category)).length >= LIKED))
    .sort();
  const described = categories.filter((category) => sentences[category]);
  const fromSentence = (language) =>
    described.map((category) => measure(inCategory(category), [{ sentence: sentences[category][language] }]));
  const subscriptions = Number(args.subscriptions ?? 1000);
  const result = {
    ...figures(
      "categories",
      categories.map((category) => afterLikes(category, inCategory(category))),
    ),
    ...figures("picks", [afterLikes("picks", (row) => row.hf_pick)]),
    ...figures("coldStart", fromSentence("en")),
    ...figures("coldStartChinese", fromSentence("zh")),
    readers: categories.length,
    coldStartReaders: described.length,
    embedder: encoders.model?.id ?? null,
    ...(subscriptions > 0 && (await timeSubscriptions(encoders, papers, subscriptions))),
  };
  await encoders.close();
  return result;
}
