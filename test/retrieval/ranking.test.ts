import { expect, test } from "vitest";
import { answerF1, rankingScores } from "../../bench/qa.bench.ts";
import { CarrelError } from "../../src/errors.ts";
import { NO_ENCODERS } from "../../src/models/encoders/encoders.ts";
import { unitVector } from "../../src/models/encoders/vectors.ts";
import { passagesOf } from "../../src/retrieval/passages.ts";
import { embeddingText, rankPassages } from "../../src/retrieval/search.ts";
import { extractAnswer } from "../../src/workflows/ask/extract-answer.ts";
import { readQuestion } from "../../src/workflows/ask/question.ts";
import { bagOfWords } from "../support/embedding-server.ts";
import { writtenSource } from "../support/workflow-bench.ts";

const PINGS = "The master pings every worker once in a while.";
const passages = passagesOf(
  writtenSource([
    ["Storage", "Each file is cut into blocks, and every block is copied to three disks."],
    ["Faults", `Machines in a large cluster break down every day. ${PINGS}`],
    ["Sorting", "A worker sorts its keys before it writes them out."],
  ]),
);
const synonyms = { crashes: "break", 坏: "break" };
const vectorOf = (text) => unitVector(bagOfWords(text, { synonyms }));
const bare = passages.map((passage) => ({ passage }));
const embedded = passages.map((passage) => ({ passage, vector: vectorOf(embeddingText(passage)) }));
const down = async () => {
  throw new CarrelError("encoder_failed", { en: "down", zh: "down" });
};
const likes = (words) => ({ score: async (_, texts) => texts.map((text) => (text.includes(words) ? 2 : -11)) });
const sections = (ranked) => ranked.map(({ passage }) => passage.section);

function encodersWith({ remote = false, embed = undefined, reranker = undefined } = {}) {
  const sent = [];
  async function record(texts) {
    sent.push(...texts);
    return texts.map(vectorOf);
  }
  return {
    sent,
    embedder: async () => ({ id: "bag", remote, embed: embed ?? record }),
    reranker: async () => reranker,
  };
}

test("vectors find other words, and a passage that has none yet still competes", async () => {
  expect(await rankPassages(NO_ENCODERS, bare, { text: "crashes" })).toEqual([]);
  const [best] = await rankPassages(encodersWith(), embedded, { text: "crashes" });
  expect(best).toMatchObject({ passage: { section: "Faults" }, matchesWords: false });
  const partly = [...embedded.slice(0, 2), bare[2]];
  expect(sections(await rankPassages(encodersWith(), partly, { text: "sorted keys" }))[0]).toBe("Sorting");
});

test("across languages missing vectors are made at once, but never by a remote embedder", async () => {
  expect(sections(await rankPassages(encodersWith(), bare, { text: "坏了" }))[0]).toBe("Faults");
  const remote = encodersWith({ remote: true });
  await rankPassages(remote, bare, { text: "坏了" });
  expect(remote.sent).toEqual(["坏了"]);
});

test("the reranker has the last word, and models that fail leave the order by words", async () => {
  const search = { text: "worker keys" };
  const ranked = await rankPassages(encodersWith({ reranker: likes("pings") }), embedded, search, { rerank: 2 });
  expect(ranked.map(({ passage, relevance }) => [passage.section, relevance])).toEqual([
    ["Faults", 2],
    ["Sorting", -11],
    ["Storage", undefined],
  ]);
  const broken = encodersWith({ embed: down, reranker: { score: down } });
  expect(sections(await rankPassages(broken, embedded, search))).toEqual(["Sorting", "Faults"]);
});

test("with no language model the reranker picks the sentence or abstains, and words stand in for it", async () => {
  const ask = async (text, reranker) => {
    const claims = await extractAnswer(passages, readQuestion(text, { own: [], colleagues: [] }), { reranker });
    return claims.map((claim) => claim.text);
  };
  expect(await ask("how is a dead worker noticed?", undefined)).toEqual([]);
  expect(await ask("how is a dead worker noticed?", likes("pings"))).toEqual([PINGS]);
  expect(await ask("how is a worker paid?", likes("salary"))).toEqual([]);
  expect(await ask("who pings every worker?", { score: down })).toEqual([PINGS]);
});

test("the benchmark takes recall from the best annotator, and rank from any", () => {
  const scores = rankingScores(
    [9, 8, 1, 2, 3, 4],
    [
      [8, 4, 7],
      [1, 4],
    ],
  );
  expect(scores).toEqual({ recall: 0.5, hit: true, reciprocal: 0.5 });
  expect(answerF1("The cat, the cat sat.", "a cat ran")).toBeCloseTo(0.4);
});
