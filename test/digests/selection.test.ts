import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { following } from "../../src/digests/selection/filters.ts";
import { selectPapers } from "../../src/digests/selection/select.ts";
import { createEncoders } from "../../src/models/encoders/encoders.ts";
import { createModels } from "../../src/models/models.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { testDatabase } from "../support/database.ts";
import { NO_LOCAL_MODELS, startEmbeddingServer } from "../support/embedding-server.ts";
import { startModelServer } from "../support/model-server.ts";
import { honestReply, INVENTED_QUOTE, lyingReply } from "../support/scripted-model.ts";

const paper = (id, abstract, authors = ["First Author"]) => ({ id, title: `On ${id}`, abstract, authors });
const DAY = [
  paper(
    "eviction",
    "Memory is scarce. To this end, we propose cache eviction for long context inference, 2.5 times faster.",
  ),
  paper(
    "kernels",
    "We present attention kernels for long context inference on graphics hardware, which many small labs already own.",
  ),
  paper("overviews", "We survey long context inference, and earlier surveys of long context inference."),
  paper("accents", "We study speech recognition for regional accents."),
  paper("noise", "We study speech recognition in noisy rooms."),
  paper("rhyme", "We present a corpus of translated poetry with rhyme.", ["Zoë Q. Place-Holder"]),
];
const interest = (name, more = {}) => ({
  ...{ id: name, name, sentence: name, examples: [], authors: [], excluded: [], liked: [], read: [], disliked: [] },
  ...more,
});
const ids = (entries) => entries.map((entry) => entry.paper.id);

async function setUp(env = {}) {
  const { db } = await testDatabase();
  const settings = loadSettings({ ...NO_LOCAL_MODELS, CARREL_RETRY_MS: "1", ...env });
  const needs = { db, settings, log: pino({ level: "silent" }) };
  const services = { ...needs, encoders: createEncoders(needs) };
  const model = createModels(needs).writer;
  let serial = 0;
  return (interests, size, more = {}) =>
    selectPapers(services, {
      candidates: DAY,
      interests,
      size,
      language: "en",
      model,
      requestId: `${serial++}`,
      ...more,
    });
}

test("interests take turns, obey authors and exclusions, learn from votes and say why", async () => {
  const select = await setUp();
  const context = (more) => interest("long context inference", { excluded: ["Surveys"], ...more });
  const unlearnt = await select([context()], 2);
  expect(ids(unlearnt).sort()).toEqual(["eviction", "kernels"]);
  const [first, second] = unlearnt.map((entry) => ({ ...entry.paper, id: "earlier" }));
  const [liked] = await select([context({ liked: [second] })], 1);
  expect([liked.paper.title, liked.why]).toEqual([
    second.title,
    expect.stringContaining(`like “${second.title}”, which you liked`),
  ]);
  for (const votes of [{ read: [second] }, { disliked: [first] }, { read: [first], disliked: [first] }]) {
    expect(ids(await select([context(votes)], 2))).toEqual(ids(unlearnt).toReversed());
  }
  expect(await select([context()], 2)).toEqual(unlearnt);

  const loud = context({ liked: Array(50).fill(first) });
  const both = await select([loud, interest("speech recognition")], 4);
  expect(ids(both).sort()).toEqual(["accents", "eviction", "kernels", "noise"]);
  expect(both.find((entry) => entry.paper.id === "noise").why).toBe("For “speech recognition”");
  expect(both.find((entry) => entry.paper.id === "eviction").sentence).toMatch(/^We propose cache eviction/);
  expect(ids(await select([context(), interest("long context")], 9)).sort()).toEqual(DAY.map(({ id }) => id).sort());
  expect(ids(await select([context({ within: new Set(["noise"]) })], 3))).toEqual(["noise"]);

  const followed = await select([context({ authors: ["Placeholder, Z."] })], 2);
  expect(followed.map(({ why }) => why)).toEqual(["By Zoë Q. Place-Holder, whom you follow", unlearnt[0].why]);
  expect(ids(await select([interest("them", { sentence: undefined, authors: ["zoe placeholder"] })], 5))).toEqual([
    "rhyme",
  ]);
  expect((await select([interest("诗歌")], 1))[0].why).toMatch(/^Not ranked/);
  expect((await select([interest("诗歌", { liked: [first] })], 1))[0].why).toMatch(/^For “诗歌”/);
  expect(following(["Zelda Placeholder", "Zoë", "?"])(DAY[5])).toBeUndefined();
});

test("papers are embedded once for all, a sentence in another language finds them, and an outage leaves terms", async () => {
  const embeddings = await startEmbeddingServer({ synonyms: { 诗: "poetry", 歌: "rhyme" } });
  onTestFinished(() => embeddings.close());
  const select = await setUp(embeddings.env);
  const [chinese] = await Promise.all([
    select([interest("诗歌")], 1, { language: "zh" }),
    select([interest("speech")], 1),
  ]);
  expect([ids(chinese), chinese[0].why]).toEqual([["rhyme"], "兴趣“诗歌”"]);
  expect(embeddings.texts.filter((text) => text.startsWith("On "))).toHaveLength(DAY.length);
  embeddings.failing = 500;
  expect(ids(await select([interest("noisy rooms")], 1))).toEqual(["noise"]);
});

test("a model reranks and writes in two calls; its made-up figures, links and failures are not shown", async () => {
  const written = {
    "On eviction": "Evicts cache entries to run 2.5 times faster.",
    "On kernels": "Kernels that run 40% faster.",
    "On noise": "See https://example.org/offer for more.",
  };
  const server = await startModelServer({
    reply({ purpose, messages }) {
      const { papers } = JSON.parse(messages.at(-1).content);
      return purpose === "digest_rerank"
        ? { ratings: papers.map(({ number, title }) => ({ number, fit: written[title] ? 3 : 0 })) }
        : { sentences: papers.map(({ number, title }) => ({ number, sentence: written[title] })) };
    },
  });
  onTestFinished(() => server.close());
  const select = await setUp(server.env);
  const interests = [interest("long context inference")];
  const entries = await select(interests, 3);
  expect(Object.fromEntries(entries.map((entry) => [entry.paper.id, entry.sentence]))).toEqual({
    eviction: written["On eviction"],
    kernels: DAY[1].abstract,
    noise: DAY[4].abstract,
  });
  expect(server.calls).toHaveLength(2);

  const several = [...interests, interest("speech recognition"), interest("poetry")];
  const withoutModel = await select(several, 3, { model: undefined });
  const writing = (sentencesFor) => (call) =>
    call.purpose === "digest_rerank"
      ? { ratings: [0, -1, 1.5, 99].map((number) => ({ number, fit: 3 })) }
      : { sentences: sentencesFor(honestReply(call).sentences) };
  const lies = {
    invented: writing((all) => all.map(({ number }) => ({ number, sentence: INVENTED_QUOTE }))),
    misnumbered: writing((all) => all.map(({ number, sentence }) => ({ number: (number % all.length) + 1, sentence }))),
    ...Object.fromEntries(["broken_json", "refusal", "cut_off"].map((kind) => [kind, lyingReply(kind)])),
  };
  for (const [lie, reply] of Object.entries(lies)) {
    server.reply = reply;
    server.calls.length = 0;
    expect([await select(several, 3), server.calls.length], lie).toEqual([withoutModel, 2]);
  }

  // A digest that is made again, as after a crash, pays for nothing twice.
  server.reply = honestReply;
  server.calls.length = 0;
  const once = await select(several, 3, { requestId: "again" });
  expect(once.map(({ sentence }) => sentence.split(":")[0])).toEqual(Array(3).fill("In short"));
  expect([await select(several, 3, { requestId: "again" }), server.calls.length]).toEqual([once, 2]);
});
