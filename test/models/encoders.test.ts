import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createEncoders, DEFAULT_MODELS } from "../../src/models/encoders/encoders.ts";
import { NATIVE_VERSION } from "../../src/models/encoders/native-runtime.ts";
import { loadTokenizer } from "../../src/models/encoders/tokenizer.ts";
import { dot, unitVector } from "../../src/models/encoders/vectors.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { tempFolder } from "../support/cli.ts";
import { bagOfWords, startEmbeddingServer } from "../support/embedding-server.ts";
import { startModelHub, tinyModel } from "../support/model-hub.ts";
import { ROOT } from "../support/shared.ts";

const [embedding, english, multilingual] = [tinyModel(11), tinyModel(222), tinyModel(3333)];
const PUBLISHED = {
  [DEFAULT_MODELS.embedder]: embedding,
  [DEFAULT_MODELS.reranker]: english,
  [DEFAULT_MODELS.multilingualReranker]: multilingual,
};

function start(env, { atTerminal = true } = {}) {
  const lines = [];
  const settings = loadSettings({ CARREL_ENCODER_THREADS: "1", CARREL_RETRY_MS: "1", ...env });
  const encoders = createEncoders({
    settings,
    log: { warn: (line) => lines.push(line) },
    show: atTerminal ? () => {} : undefined,
  });
  onTestFinished(() => encoders.close());
  return { ...encoders, lines };
}

async function withHub(models = PUBLISHED) {
  const hub = await startModelHub(models);
  return { hub, env: { HF_ENDPOINT: hub.url, CARREL_CACHE_DIR: await tempFolder() } };
}

test("the default models are fetched once, resumed, and compute what BERT does", async () => {
  const { hub, env } = await withHub();
  hub.breaks = 1;
  const [first, second] = [start({ ...env, HF_TOKEN: "hub-token" }), start({ ...env, HF_TOKEN: "hub-token" })];
  const [embedder, twin] = await Promise.all([first.embedder(), second.embedder()]);
  expect(twin.id).toBe(embedder.id);
  const fetches = hub.requests.filter(({ file }) => file === "model.safetensors");
  expect(fetches.map(({ range }) => Boolean(range))).toEqual([false, true]);
  expect(fetches[0].authorization).toBe("Bearer hub-token");
  expect([...first.lines, ...second.lines][0]).toContain(`Downloading the search model ${DEFAULT_MODELS.embedder}`);
  expect(await readdir(join(env.CARREL_CACHE_DIR, "models"))).toHaveLength(1);

  const [vector, other, ...odd] = await embedder.embed(["Worker failure", "map", "", "ping ".repeat(999)], "passage");
  expect(dot(vector, embedding.expected(["worker", "failure"]).vector)).toBeGreaterThan(0.999);
  expect(dot(other, embedding.expected(["worker", "failure"]).vector)).toBeLessThan(0.99);
  for (const one of odd) expect(dot(one, one)).toBeCloseTo(1);

  const reranker = await first.reranker();
  const scores = await reranker.score("worker failure", ["ping", "map map"]);
  expect(scores[0]).toBeCloseTo(english.expected(["worker", "failure"], ["ping"]).score, 1);
  expect(scores[1]).toBeCloseTo(english.expected(["worker", "failure"], ["map", "map"]).score, 1);
  expect(hub.requests.map(({ name }) => name)).not.toContain(DEFAULT_MODELS.multilingualReranker);
  const [across] = await reranker.score("故障", ["ping"]);
  expect(across / 1.6).toBeCloseTo(multilingual.expected(["故", "障"], ["ping"]).score, 1);

  const finished = [];
  const backlog = Array.from({ length: 40 }, (_, index) => "map ".repeat(index));
  await Promise.all([
    embedder.embed(backlog, "passage", { background: true }).then(() => finished.push("background")),
    embedder.embed(["ping"], "query").then(() => finished.push("question")),
  ]);
  expect(finished).toEqual(["question", "background"]);
  await expect(embedder.embed(["worker"], "query", { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
  expect(first.notice()).toBeUndefined();
});

test("a folder serves without a hub, in WASM too, and new weights get a new id", async () => {
  const { hub, env } = await withHub({});
  const folder = join(await tempFolder(), "my e5-tiny");
  await mkdir(folder);
  const publish = ({ files }) =>
    Promise.all(Object.entries(files).map(([name, bytes]) => writeFile(join(folder, name), bytes)));
  const settings = { ...env, CARREL_EMBEDDING_MODEL: folder, CARREL_ENCODER_RUNTIME: "wasm" };
  await publish(embedding);
  const embedder = await start(settings).embedder();
  const [vector] = await embedder.embed(["ping"], "query");
  expect(dot(vector, embedding.expected(["query", ":", "ping"]).vector)).toBeGreaterThan(0.999);
  await publish(english);
  expect((await start(settings).embedder()).id).not.toBe(embedder.id);
  expect(hub.requests).toEqual([]);
});

test("a model that cannot be had is named once with its cause, and leaves nothing that looks whole", async () => {
  const weights = english.files["model.safetensors"].subarray(0, 9000);
  const { env } = await withHub({
    [DEFAULT_MODELS.reranker]: { files: { ...english.files, "model.safetensors": weights } },
  });
  const encoders = start(env);
  expect([await encoders.embedder(), await encoders.embedder()]).toEqual([undefined, undefined]);
  await expect((await encoders.reranker()).score("ping", ["map"])).rejects.toMatchObject({ code: "encoder_missing" });
  expect(encoders.lines.filter((line) => line.includes("cannot be had"))).toEqual([
    expect.stringMatching(/HTTP 404 for config.json.*HF_ENDPOINT.*CARREL_EMBEDDING_MODEL/),
    expect.stringMatching(/cut short.*CARREL_RERANK_MODEL/),
  ]);
  expect(encoders.notice().en).toContain("matching words");
  const left = await readdir(join(env.CARREL_CACHE_DIR, "models"));
  expect(left.filter((name) => !/\.(download|failed)$/.test(name))).toEqual([]);

  const misnamed = start({ ...env, CARREL_EMBEDDING_MODEL: "../nowhere", CARREL_RERANK_MODEL: "none" });
  expect([await misnamed.embedder(), await misnamed.reranker()]).toEqual([undefined, undefined]);
  expect(misnamed.lines[0]).toContain("neither a hub's name nor a folder");
});

test("in a chat a question does not wait for a download, and stopping ends it", async () => {
  const { hub, env } = await withHub();
  hub.held = new Promise(() => {});
  const encoders = start(env, { atTerminal: false });
  const patient = encoders.embedder();
  expect(await encoders.embedder({ background: false })).toBeUndefined();
  expect(encoders.notice().en).toContain("still downloading");
  await encoders.close();
  expect(await patient).toBeUndefined();
  expect(encoders.lines).toEqual([]);
});

test("an embedding server gets batches that it takes, and only its own key", async () => {
  const server = await startEmbeddingServer({ mostCharacters: 1000 });
  onTestFinished(() => server.close());
  const embedder = await start({ ...server.env, OPENAI_API_KEY: "sk-for-openai" }).embedder();
  const texts = [...Array.from({ length: 150 }, (_, index) => `text number${index}`), " ", "long ".repeat(900)];
  const vectors = await embedder.embed(texts, "passage");
  expect(vectors).toHaveLength(texts.length);
  expect(vectors[137]).toEqual(unitVector(bagOfWords(texts[137])));
  expect(server.keys.join()).not.toContain("sk-for-openai");

  server.failing = 503;
  const keyed = await start({ ...server.env, CARREL_EMBEDDING_API_KEY: "own-key" }).embedder();
  const failure = {
    code: "embedding_unavailable",
    temporary: true,
    message: expect.stringContaining("EMBEDDING_BASE"),
  };
  await expect(keyed.embed(["text"], "query")).rejects.toMatchObject(failure);
  expect(server.keys.at(-1)).toBe("Bearer own-key");
});

test("a multilingual vocabulary gives the likeliest pieces, and one token for a run of unknown characters", () => {
  const vocab = Object.entries({ "<unk>": 0, "▁": -2, "▁a": -3, b: -3, "▁ab": -9, 故障: -5, 故: -4, 障: -4 });
  const tokenize = loadTokenizer({
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: {
      type: "Sequence",
      pretokenizers: [{ type: "WhitespaceSplit" }, { type: "Metaspace", replacement: "▁", add_prefix_space: true }],
    },
    post_processor: null,
    decoder: null,
    model: { type: "Unigram", unk_id: 0, vocab },
  });
  expect(tokenize("ab 故障😀😀b", undefined, 64).ids).toEqual([2, 3, 1, 5, 0, 3]);
});

test("the native runtime that Carrel installs by itself is the one that it is tested with", async () => {
  const { optionalDependencies } = JSON.parse(await readFile(join(ROOT, "package.json"), "utf8"));
  expect(optionalDependencies["onnxruntime-node"]).toBe(NATIVE_VERSION);
});
