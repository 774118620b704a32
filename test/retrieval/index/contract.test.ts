import { MongoClient } from "mongodb";
import { describe, expect, onTestFinished, test } from "vitest";
import { askAtlas } from "../../../src/retrieval/index/atlas-search.ts";
import { matchMeaning } from "../../../src/retrieval/index/by-meaning.ts";
import { diagnoseVectorIndex } from "../../../src/retrieval/index/diagnose.ts";
import { eraseIndex } from "../../../src/retrieval/index/index-words.ts";
import { searchPapers } from "../../../src/retrieval/index/library-search.ts";
import { embedderKey } from "../../../src/retrieval/index/rows.ts";
import { randomId } from "../../../src/storage/keys.ts";
import { startAtlas } from "../../support/atlas.ts";
import { emptyDatabaseUri } from "../../support/database.ts";
import { ME, scopeFor, startIndex } from "./setup.ts";

const { TEST_ATLAS_URI } = process.env;
const ATLAS_WAIT_MS = 600_000;
const ONE = { count: 1, oneAFile: false };

async function realAtlas() {
  const uri = TEST_ATLAS_URI.replace(/^([^/]+\/\/[^/?]+)[^?]*/, `$1/carrel_test_${randomId()}`);
  onTestFinished(async () => {
    const client = await MongoClient.connect(uri);
    await client.db().dropDatabase();
    await client.close();
  });
  return { uri };
}

const BACKENDS = [
  { name: "exact search", open: async () => ({ uri: await emptyDatabaseUri() }) },
  { name: "the Atlas double", isAtlas: true, open: async () => startAtlas(await emptyDatabaseUri()) },
  { name: "real Atlas", isAtlas: true, open: realAtlas, skip: !TEST_ATLAS_URI, timeout: ATLAS_WAIT_MS },
];

async function queryFor({ encoders }, text) {
  const embedder = await encoders.embedder();
  return { embedder: embedderKey(embedder.id), vector: (await embedder.embed([text], "query"))[0] };
}

for (const { name, open, isAtlas, ...options } of BACKENDS) {
  describe(name, options, () => {
    /** Exact search covers for Atlas, so a test of Atlas must know that Atlas itself answers for these files. */
    async function served({ services, embedded }, fileIds) {
      await embedded();
      if (!isAtlas) return;
      const query = await queryFor(services, "anything");
      const left = async () => (await askAtlas(services, fileIds, query, ONE)).rest;
      await expect.poll(left, { timeout: options.timeout ?? 30_000, interval: 250 }).toEqual([]);
    }

    test("finds by meaning within the scope, straight after a write, and never with another model's vectors", async () => {
      const backend = await open();
      const first = await startIndex(backend.uri);
      const { services, add, titles, embeddings } = first;
      const mine = [
        await add("Sleep", "Old cats sleep through long winter afternoons near warm radiators."),
        await add("Bark", "Young dogs bark."),
        await add("Shared", "Small birds sing.", { owner: "channel:lab" }),
      ];
      // More passages than a shortlist holds, and nearer than mine: a filter after the limit would leave nothing.
      const many = Array.from({ length: 40 }, (_, at) => `Cats ${at}. `.repeat(110)).join("");
      const theirs = await add("Theirs", many, { owner: "person:other" });
      expect((await services.db.collection("fileTerms").findOne({ _id: theirs })).passages).toBeGreaterThan(32);
      await served(first, [...mine, theirs]);
      const { matches } = await matchMeaning(services, mine, await queryFor(services, "felines"), ONE);
      expect(matches).toMatchObject([{ fileId: mine[0], score: expect.closeTo(10 ** -0.5, 1) }]);
      expect(await titles("felines")).toEqual(["Sleep"]);
      expect([await titles("avians"), await titles("avians", scopeFor("me", "channel:lab"))]).toEqual([[], ["Shared"]]);
      expect(await titles("felines canines", ME, { paperIds: ["Bark", "Theirs"] })).toEqual(["Bark"]);
      expect(await titles("felines", scopeFor("nobody"))).toEqual([]);
      expect(await searchPapers(services, ME, "canines", 1)).toMatchObject([{ passage: { text: "Young dogs bark." } }]);

      await backend.lag?.();
      const late = await add("Trot", "Tall horses trot.");
      await first.embedded();
      expect(await titles("equines")).toEqual(["Trot"]);
      await services.db.collection("holdings").deleteOne({ paperId: "Bark" });
      await eraseIndex(services.db, mine[1]);
      expect(await titles("canines")).not.toContain("Bark");
      backend.catchUp?.();
      await services.db.collection("holdings").deleteMany({ owner: "person:other" });
      await eraseIndex(services.db, theirs);
      await services.db.collection("files").deleteMany({ _id: { $in: [theirs, mine[1]] } });
      await first.stop();

      // The new model's vectors have the same length, so only their label tells them from the old.
      const second = await first.start({ CARREL_EMBEDDING_MODEL: "another-model" });
      const query = await queryFor(second.services, "felines");
      expect((await matchMeaning(second.services, [mine[0], late], query, ONE)).matches).toEqual([]);
      embeddings.texts.length = 0;
      expect((await second.titles("radiators"))[0]).toBe("Sleep");
      await served(second, [mine[0], late]);
      expect(await second.titles("felines")).toEqual(["Sleep"]);
      expect(embeddings.texts).toContain("Abstract: Tall horses trot.");
      expect(await second.services.db.collection("passageVectors").distinct("embedder")).toEqual([query.embedder]);
      expect(backend.refusals ?? []).toEqual([]);
    });
  });
}

test("search is exact while Atlas refuses, builds or has lost the index, and the doctor says which", async () => {
  const atlas = await startAtlas(await emptyDatabaseUri());
  const { services, add, titles, embedded } = await startIndex(atlas.uri);
  const doctor = async () => (await diagnoseVectorIndex(services.db, services.settings)).wording.en;
  expect(await doctor()).toContain("once a paper has been embedded");
  atlas.refusesToCreate = true;
  await add("Sleep", "Old cats sleep.");
  await embedded();
  expect(await titles("felines")).toEqual(["Sleep"]);
  expect(await doctor()).toMatch(/missing.*carrel_passages_256.*"numDimensions":256/);
  await embedded();

  Object.assign(atlas, { refusesToCreate: false, building: true });
  atlas.indexes.push(
    ...["carrel_passages_8", "theirs", "theirs too"].map((name) => ({ name, collection: "passageVectors" })),
  );
  await add("Bark", "Young dogs bark.");
  await expect.poll(doctor).toContain("still building");
  expect(atlas.indexes.map(({ name }) => name)).toEqual(["theirs", "theirs too", "carrel_passages_256"]);
  await expect.poll(() => titles("canines")).toEqual(["Bark"]);
  atlas.building = false;
  await embedded();
  expect(await doctor()).toContain("is ready");
  expect(await titles("canines")).toEqual(["Bark"]);
  expect(atlas.searches.at(-1).filter.fileId.$in).toHaveLength(2);

  atlas.indexes = [];
  expect(await titles("felines")).toEqual(["Sleep"]);
});

test("past 10,000 passages Atlas searches approximately, and a model of another length gets its own index", async () => {
  const atlas = await startAtlas(await emptyDatabaseUri());
  const first = await startIndex(atlas.uri);
  await first.add("Sleep", "Old cats sleep.");
  await first.embedded();
  await first.stop();
  const second = await startIndex(atlas.uri, { model: "shorter", dimensions: 100 });
  await second.add("Bark", "Young dogs bark.");
  await second.embedded();
  await second.services.db.collection("fileVectors").updateMany({}, { $set: { passages: 6000 } });
  expect(await second.titles("felines", ME, { limit: 400 })).toEqual(["Sleep"]);
  expect(atlas.searches.at(-1)).toMatchObject({ index: "carrel_passages_100", numCandidates: 10_000 });
  expect([atlas.indexes.length, atlas.refusals]).toEqual([1, []]);
});
