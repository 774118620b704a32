import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PARSER_VERSION } from "../../../src/documents/version.ts";
import { loadStoredDocument } from "../../../src/library/files.ts";
import { scopeOf } from "../../../src/library/scope.ts";
import { indexFile, searchLibrary, searchPapers, storedVectors } from "../../../src/retrieval/index/library-search.ts";
import { RowCache } from "../../../src/retrieval/index/row-cache.ts";
import { passagesOf } from "../../../src/retrieval/passages.ts";
import { writeBlob } from "../../../src/storage/blobs.ts";
import { packJson } from "../../../src/storage/compression.ts";
import { runCarrel, tempFolder } from "../../support/cli.ts";
import { emptyDatabaseUri, testDatabase } from "../../support/database.ts";
import { startEmbeddingServer } from "../../support/embedding-server.ts";
import { startLab } from "../../support/lab.ts";
import { samplePaper } from "../../support/pdf-fixtures.ts";
import { ME, scopeFor, startIndex } from "./setup.ts";

const INDEX = ["fileTerms", "fileVectors", "passageVectors"];
const countRows = (db) => Promise.all(INDEX.map((name) => db.collection(name).countDocuments()));

async function rewrite(db, fileId, change) {
  const document = await loadStoredDocument(db, fileId);
  change(document);
  await writeBlob(db, `parse/${fileId}`, await packJson(document));
}

test("an upload is indexed when read, parsed and indexed anew after an upgrade, and erased with its index", async () => {
  const { carrel, drop, dm, pdf, rows, command } = await startLab({ model: null, embeddings: true });
  await drop("paper.pdf", pdf, dm());
  const [{ owner, paperId, files }] = await rows("holdings");
  const scope = scopeFor(owner.replace("person:", ""));
  const [hit] = await searchLibrary(carrel.services, scope, { text: "phones scarce" });
  expect(hit).toMatchObject({
    matchesWords: true,
    passage: { page: 1, section: "1 Introduction", source: { paperId } },
  });
  const passages = passagesOf(hit.passage.source);
  expect([...(await storedVectors(carrel.services, hit.passage.source)).keys()]).toEqual(passages);
  expect(await searchPapers(carrel.services, scope, "sparse routing", 5)).toHaveLength(1);

  const { db } = carrel.services;
  await rewrite(db, files[0].fileId, (document) => {
    document.parserVersion = PARSER_VERSION - 1;
    document.sections.find(({ heading }) => heading === "1 Introduction").paragraphs = [];
  });
  for (const name of ["files", "fileTerms"]) await db.collection(name).updateMany({}, { $inc: { parserVersion: -1 } });
  await indexFile(carrel.services, files[0].fileId);
  await carrel.idle();
  const kept = (await rows("passageVectors")).length;
  expect(kept).toBeLessThan(passages.length);
  carrel.embeddings.texts.length = 0;
  await carrel.restart();
  await carrel.idle();
  expect(await rows("fileTerms")).toMatchObject([{ passages: passages.length, parserVersion: PARSER_VERSION }]);
  expect(carrel.embeddings.texts).toHaveLength(passages.length - kept);

  await command("remove", paperId, dm());
  expect(await countRows(carrel.services.db)).toEqual([0, 0, 0]);
});

test("a terminal's read does not wait for the embedder, and the next process catches up", async () => {
  const embeddings = await startEmbeddingServer();
  onTestFinished(() => embeddings.close());
  const cwd = await tempFolder();
  const env = { ...embeddings.env, MONGODB_URI: await emptyDatabaseUri() };
  await writeFile(join(cwd, "paper.pdf"), await samplePaper());
  embeddings.held = new Promise(() => {});
  expect((await runCarrel(["read", "paper.pdf", "--json"], { env, cwd })).status).toBe(0);
  embeddings.held = undefined;
  expect((await runCarrel(["index", "--json"], { env, cwd })).lines).toEqual([{ files: 1, byWords: 1, byMeaning: 1 }]);
});

test("a remote embedder gets no guarded file, an outage loses nothing, and an erasure outlasts a slow reply", async () => {
  const { services, add, titles, embedded, embeddings } = await startIndex(await emptyDatabaseUri(), { remote: true });
  embeddings.failing = 400;
  await add("Secret", "Hidden cats hunt.", { guard: { reason: "confidential", clearedFor: ["127.0.0.1"] } });
  await add("Secret", "Hidden cats hunt.", { owner: "person:other" });
  await add("Bark", "Young dogs bark.");
  expect([await titles("hidden"), await titles("dogs")]).toEqual([["Secret"], ["Bark"]]);
  await expect.poll(() => services.db.collection("fileTerms").distinct("embeddingFailedAt")).toHaveLength(1);
  embeddings.failing = undefined;
  await embedded();
  expect(await titles("canines")).toEqual(["Bark"]);
  expect(embeddings.texts.join()).not.toContain("hunt");

  const reply = Promise.withResolvers();
  embeddings.held = reply.promise;
  const fileId = await add("Trot", "Tall horses trot.");
  await expect.poll(() => embeddings.texts.join()).toContain("trot");
  await Promise.all(services.registry.fileErasers.map((erase) => erase(services.db, fileId)));
  reply.resolve();
  await embedded();
  expect(await countRows(services.db)).toEqual([2, 1, 1]);
});

test("words alone find titles, Chinese, equations, unindexed files and another process's changes", async () => {
  const { start, ...other } = await startIndex(await emptyDatabaseUri());
  const { services, add, search, titles } = await start({ CARREL_EMBEDDING_MODEL: "none" });
  const fileId = await add("Feline naps", "Old cats sleep.", { private: false });
  await add("中文论文", "我们提出一种稀疏路由方法。", { index: false });
  expect([await titles("naps"), await titles("什么是稀疏路由？")]).toEqual([["Feline naps"], ["中文论文"]]);
  expect([await titles("zebra"), await titles(" "), await titles("$where {")]).toEqual([[], [], []]);

  const channel = await scopeOf(services.db, ME.personId, { platform: "slack", channel: "C1", direct: false });
  expect(await titles("cats 稀疏", channel)).toEqual([]);
  expect(await titles("cats 稀疏", channel, { paperIds: ["Feline naps", "中文论文"] })).toEqual(["Feline naps"]);

  await rewrite(services.db, fileId, (document) => {
    document.sections[0].paragraphs[0].text = "Old cats weigh\nw = m g (7)";
    document.exhibits = [{ kind: "equation", number: "7", page: 1, text: "w = m g (7)" }];
  });
  await indexFile(other.services, fileId);
  expect(await search("equation")).toMatchObject([{ passage: { equations: ["7"] } }]);
  await rewrite(services.db, fileId, (document) => {
    document.sections[0].paragraphs[0].text = "Old cats purr.";
  });
  expect(await search("cats")).toMatchObject([{ passage: { text: "Old cats purr." } }]);
});

test("a large library's list of files is remembered, yet additions and removals show at once", async () => {
  const { services, add, titles } = await startIndex(await emptyDatabaseUri());
  const holdings = services.db.collection("holdings");
  await add("Sleep", "Old cats sleep.");
  const later = await add("Sleep", "Old cats doze.");
  await holdings.insertMany(Array.from({ length: 500 }, (_, at) => ({ owner: ME.home, paperId: `${at}`, files: [] })));
  await holdings.updateMany({}, { $set: { readAt: new Date(0) } });
  const texts = async () => (await searchLibrary(services, ME, { text: "cats" })).map(({ passage }) => passage.text);
  expect(await texts()).toEqual(["Old cats doze."]);
  await holdings.updateOne({ paperId: "Sleep" }, { $pull: { files: { fileId: later } } });
  expect(await texts()).toEqual(["Old cats sleep."]);
  await add("Sleep", "Young dogs bark.");
  expect(await titles("dogs")).toEqual(["Sleep"]);
});

test("a cache that is too small for a scope keeps what fits, and still visits every file", async () => {
  const { db } = await testDatabase();
  const loads = [];
  async function load(ids) {
    loads.push(ids);
    return new Map(ids.filter((id) => id !== "gone").map((id) => [id, { stamp: "s", bytes: 10_000, value: id }]));
  }
  const cache = new RowCache(db, { collection: "fileTerms", mostBytes: 25_000, load });
  for (const _ of ["cold", "warm"]) {
    const seen = [];
    expect(await cache.forEach(["a", "b", "c", "gone"], (value) => seen.push(value))).toEqual(["gone"]);
    expect(seen).toEqual(["a", "b", "c"]);
  }
  expect(loads.at(-1)).toEqual(["c"]);
});
