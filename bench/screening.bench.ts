/**
 * Active screening beside ASReview, and the estimate of what remains; docs/ranking.md has the method. `--no-peer`
 * leaves ASReview out, `--seeds=10,11` takes other starts, and `--only=NAME` one review.
 */
import { join } from "node:path";
import { Screener } from "../src/ranking/screener.ts";
import { loadSettings } from "../src/settings/settings.ts";
import { ASREVIEW_VERSION, runAsreview } from "./peers/asreview.ts";
import { draws } from "./support/draws.ts";
import { mean, readSets, rounded } from "./support/ranking.ts";

const BATCH = 10;
const RECALL = 0.95;
/** The shares of a review after which the estimate is asked for. */
const CHECKS = [0.1, 0.2, 0.3, 0.4, 0.5];

function reviewOf({ name, path, rows }, seeds) {
  const labels = rows.map(({ included }) => included);
  const [included, excluded] = [true, false].map((kind) => [...labels.keys()].filter((at) => labels[at] === kind));
  const starts = seeds.map(draws).map(({ one }) => [one(included), one(excluded)]);
  const texts = rows.map(({ title, abstract }) => ({ title, abstract }));
  return { name, path, texts, labels, starts, relevant: included.length, needed: Math.ceil(RECALL * included.length) };
}

function wss95({ labels, needed }, order) {
  const lastNeeded = [...order.keys()].filter((at) => labels[order[at]])[needed - 1];
  return 1 - (lastNeeded + 1) / labels.length - (1 - RECALL);
}

function screen(screener, { labels, relevant, needed }, start) {
  const verdicts = new Map(start.map((at) => [at, labels[at]]));
  const found = () => [...verdicts.values()].filter(Boolean).length;
  const estimates = [];
  while (found() < needed || estimates.length < CHECKS.length) {
    for (const at of screener.next(verdicts).slice(0, BATCH)) verdicts.set(at, labels[at]);
    if (verdicts.size >= CHECKS[estimates.length] * labels.length) {
      estimates.push({ ...screener.remaining(verdicts), left: relevant - found(), relevant });
    }
  }
  return { order: [...verdicts.keys()], estimates };
}

function estimateFigures(asked) {
  const given = asked.filter(({ expected }) => expected !== undefined);
  const share = (holds) => rounded(mean(given.map((estimate) => Number(holds(estimate)))));
  return {
    asked: asked.length,
    given: given.length,
    meanError: rounded(mean(given.map(({ expected, left }) => Math.abs(expected - left))), 1),
    errorShareOfRelevant: rounded(
      mean(given.map(({ expected, left, relevant }) => Math.abs(expected - left) / relevant)),
    ),
    withinRange: share(({ low, left, high }) => low <= left && left <= high),
    moreThanRange: share(({ left, high }) => left > high),
  };
}

function peerFigures(reviews) {
  const tasks = reviews.map(({ path, starts, needed }) => ({ path, starts, needed, batch: BATCH }));
  const orders = runAsreview(tasks, loadSettings(process.env).CARREL_CACHE_DIR);
  return reviews.map((review, at) => mean(orders[at].map((order) => wss95(review, order))));
}

export default async function run({ data, args }) {
  const seeds = args.seeds?.split(",").map(Number) ?? [0, 1, 2, 3, 4];
  const sets = readSets(join(data, "screening")).filter(({ name }) => name.includes(args.only ?? ""));
  const reviews = sets.map((set) => reviewOf(set, seeds));
  const [own, estimates] = [[], []];
  for (const review of reviews) {
    const screener = await Screener.of(review.texts);
    const runs = review.starts.map((start) => screen(screener, review, start));
    own.push(mean(runs.map(({ order }) => wss95(review, order))));
    estimates.push(...runs.map((one) => one.estimates));
    console.error(`${review.name}: WSS@95 ${rounded(own.at(-1))}`);
  }
  let peer: number[] | undefined;
  try {
    peer = args["no-peer"] ? undefined : peerFigures(reviews);
  } catch (error) {
    console.error(`ASReview could not be run, so it has no figures. It needs Python and pip. ${error.message}`);
  }
  const byReview = (values) => Object.fromEntries(reviews.map(({ name }, at) => [name, rounded(values[at])]));
  return {
    meanWss95: rounded(mean(own)),
    asreviewMeanWss95: peer ? rounded(mean(peer)) : null,
    wss95: byReview(own),
    ...(peer && { asreviewWss95: byReview(peer), asreviewVersion: ASREVIEW_VERSION }),
    remaining: estimateFigures(estimates.flat()),
    remainingAfter: Object.fromEntries(
      CHECKS.map((share, at) => [share, estimateFigures(estimates.map((one) => one[at]))]),
    ),
  };
}
