import { existsSync } from "node:fs";
import { readdir, readFile, stat, utimes, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { BSON, MongoClient, ObjectId } from "mongodb";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { enqueueDue } from "../../jobs/start.ts";
import { backupCommand, restoreCommand } from "../../src/cli/backup.ts";
import { serve } from "../../src/cli/serve.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { readBlob, writeBlob } from "../../src/storage/blobs.ts";
import { DAY_MS, inDays } from "../../src/storage/collections.ts";
import { connectDatabase, openDatabase } from "../../src/storage/database.ts";
import { sha256 } from "../../src/storage/keys.ts";
import { backUp } from "../../src/upkeep/backup.ts";
import { encodeFrames } from "../../src/upkeep/backup-file.ts";
import { dump } from "../../src/upkeep/dump.ts";
import { checkBackup, restore } from "../../src/upkeep/restore.ts";
import { idOfItem, isItem, paperOn, startDigests } from "../digests/setup.ts";
import { startAtlas } from "../support/atlas.ts";
import { runCarrel, tempFolder } from "../support/cli.ts";
import { runHere } from "../support/cli-here.ts";
import { emptyDatabaseUri } from "../support/database.ts";
import { freePort } from "../support/driver.ts";
import { ARXIV_ID, startLab, textOf } from "../support/lab.ts";
import { SAMPLE } from "../support/pdf-fixtures.ts";
import { smallPaper, surveyReply } from "../support/scripted-surveyor.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { warmParser } from "../support/warm-parser.ts";
import { ODD_VALUES } from "./odd-values.ts";

const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
const MAJORITY = { writeConcern: { w: "majority" } };

async function connected(env) {
  const database = await connectDatabase(loadSettings({ CARREL_MONGOD, CARREL_CACHE_DIR, ...env }), () => {});
  onTestFinished(database.close);
  return database;
}

/** A server of the test's own, as Carrel runs it. */
async function managed() {
  const folder = await tempFolder();
  const keeper = join(folder, "mongodb", "keeper.pid");
  onTestFinished(async () => {
    process.kill(Number(await readFile(keeper, "utf8")), "SIGTERM");
    await expect.poll(() => existsSync(keeper)).toBe(false);
  });
  const env = { CARREL_DATA_DIR: folder };
  return { env, database: await connected(env) };
}

/** A second database on the tests' server, with a client that a restore does not take for a Carrel. */
async function spareDatabase(uri) {
  const address = new URL(uri);
  address.pathname += "_restored";
  const client = await MongoClient.connect(address.href);
  await client.db().dropDatabase();
  onTestFinished(() =>
    client
      .db()
      .dropDatabase()
      .finally(() => client.close()),
  );
  return { uri: address.href, db: client.db() };
}

async function contentsOf(db, leftOut = []) {
  const collections = (await db.collections()).filter(({ collectionName }) => !leftOut.includes(collectionName));
  const entries = collections.map(async (collection) => {
    const rows = await collection.find({}, { raw: true }).sort({ _id: 1 }).map(sha256).toArray();
    return [collection.collectionName, { rows, indexes: await collection.indexes() }];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** The tests' writes do not wait to be committed, and a snapshot has only those that are. */
async function backUpNow(db, path) {
  await db.collection("upkeep").updateOne({ _id: "test" }, { $inc: { writes: 1 } }, { upsert: true, ...MAJORITY });
  return backUp(db, path, { madeAt: new Date() });
}

async function restoreFrom(path, database, options = {}) {
  const backup = await checkBackup(path);
  return restore(database, backup, { now: new Date(), ...options }).finally(() => backup.file.close());
}

test("a lab moves to the managed server and on to Atlas byte for byte, and goes on where it paused", async () => {
  const { carrel, after, command, press, rows } = await startLab({ model: surveyReply, embeddings: true });
  const { db } = carrel.services;
  const cwd = await tempFolder();
  for (const index of [0, 1]) carrel.papers.addArxiv(await smallPaper(index));
  await command("read", ARXIV_ID);
  const list = (await command("survey", "lightweight encoders")).findLast(({ buttons }) =>
    buttons.includes("Read these"),
  );
  const odd = new Map([
    ["_id", "odd"],
    ["values", ODD_VALUES],
    [
      "2024",
      new Map([
        ["9", 1],
        ["1", 2],
      ]),
    ],
  ]);
  await db.collection("drafts").insertOne(odd, { forceServerObjectId: true });
  await db.collection("leases").insertOne({ _id: "embedding", holder: "gone", until: inDays(1) });

  // Six weeks pass, and the clean-up leaves each thread only its last checkpoint.
  await db.collection("checkpoints").updateMany({}, { $set: { upserted_at: inDays(-42) } });
  const threads = await db.collection("checkpoints").distinct("thread_id");
  expect((await rows("checkpoints")).length).toBeGreaterThan(threads.length);
  await carrel.tick(inDays(1));
  expect(await rows("checkpoints")).toHaveLength(threads.length);

  await backUpNow(db, join(cwd, "lab.backup"));
  const leftOut = ["leases", "paces", "heralds", "steps"];
  const before = await contentsOf(db, leftOut);
  const filled = ["blobs.chunks", "checkpoints", "checkpoint_writes", "passageVectors", "notes"];
  expect(filled.filter((name) => before[name].rows.length === 0)).toEqual([]);
  const own = await managed();
  await restoreFrom(join(cwd, "lab.backup"), own.database);
  const made = await runCarrel(["backup", "--json"], { env: own.env, cwd });
  const [{ file, ...summary }] = made.lines;
  expect(summary).toMatchObject({ format: 1, schema: 1, consistent: true, bytes: (await stat(file)).size });
  expect(await readdir(join(own.env.CARREL_DATA_DIR, "backups"))).toEqual([basename(file)]);
  if (process.platform !== "win32") expect((await stat(file)).mode & 0o777).toBe(0o600);

  const spare = await spareDatabase(carrel.environment.MONGODB_URI);
  const restored = await runCarrel(["restore", file, "--json"], { env: { MONGODB_URI: spare.uri }, cwd });
  expect([restored.status, restored.lines]).toMatchObject([0, [{ rows: summary.rows, jobsDropped: 0 }]]);
  expect(await contentsOf(spare.db, leftOut)).toEqual(before);
  expect(await spare.db.collection("leases").countDocuments()).toBe(0);

  const atlas = await startAtlas(spare.uri);
  const embedded = carrel.embeddings.texts.length;
  expect(await after(() => carrel.restart({ MONGODB_URI: atlas.uri }))).toEqual([]);
  expect([atlas.indexes.length, carrel.embeddings.texts.length]).toEqual([1, embedded]);
  expect(textOf(await command("library", "search router"))).toContain(SAMPLE.title);
  expect([atlas.searches.length > 0, atlas.refusals]).toEqual([true, []]);
  expect(textOf(await press(list, "Read these"))).toContain("Outline");
  // The stand-in for Atlas closes before Carrel would.
  await carrel.restart({ MONGODB_URI: spare.uri.replace("_restored", "") });

  await outlastSnapshot(own.database, cwd);
});

/** A backup reads one instant, and if the server drops that snapshot it goes on in another, losing no row. */
async function outlastSnapshot(database, cwd) {
  const { client } = database;
  const db = client.db("slow");
  const keepSnapshots = (seconds) =>
    client.db("admin").command({ setParameter: 1, minSnapshotHistoryWindowInSeconds: seconds });
  const ids = [...Array(150).keys(), "of another type", new Date(0)];
  await db.collection("schema").insertOne({ _id: "version", version: 1 });
  await db.collection("a").insertMany(ids.map((_id) => ({ _id, text: "x".repeat(50_000) })));
  await writeBlob(db, "kept", Buffer.alloc(300_000, 1));
  await writeBlob(db, "hollow", Buffer.alloc(300_000, 2));
  await db.collection("blobs.chunks").deleteOne({ n: 1, data: Buffer.alloc(300_000 - 255 * 1024, 2) });

  async function backUpAround(meanwhile) {
    const frames = [];
    for await (const frame of dump(db, new Date())) if (frames.push(frame) === 3) await meanwhile();
    const path = join(cwd, "slow.backup");
    await writeFile(path, encodeFrames(frames));
    const copy = client.db("copy");
    await restoreFrom(path, { client, db: copy }, { replace: true });
    return { copy, ids: await copy.collection("a").distinct("_id"), snapshots: frames.at(-1).snapshots };
  }
  const instant = await backUpAround(() => db.collection("a").updateOne({ _id: 149 }, { $set: { late: true } }));
  expect([instant.snapshots, await instant.copy.collection("a").findOne({ late: true })]).toEqual([1, null]);

  const renewed = await backUpAround(async () => {
    const session = client.startSession({ snapshot: true });
    const read = () => db.collection("a").findOne({}, { session });
    await Promise.all([read(), keepSnapshots(0)]);
    const refusal = () =>
      db
        .collection("b")
        .insertOne({})
        .then(read)
        .catch(({ codeName }) => codeName);
    await expect.poll(refusal).toBe("SnapshotTooOld");
    await Promise.all([keepSnapshots(300), session.endSession()]);
  });
  expect([renewed.snapshots > 1, renewed.ids]).toEqual([true, ids]);
  expect([(await readBlob(renewed.copy, "kept")).length, await readBlob(renewed.copy, "hollow")]).toEqual([
    300_000,
    undefined,
  ]);
}

/** A backup of a few rows, which is quick to restore. */
async function smallBackup(collections) {
  const path = join(await tempFolder(), "small.backup");
  const frames = Object.entries(collections).flatMap(([name, rows]) => [
    { kind: "collection", name, options: {}, indexes: [] },
    { kind: "rows", rows: rows.map((row) => BSON.serialize(row)) },
  ]);
  const header = { kind: "header", format: 1, schema: 1, madeAt: new Date() };
  await writeFile(path, encodeFrames([header, ...frames, { kind: "end", snapshots: 1 }]));
  return path;
}

test("a restore refuses a database that is in use, full or newer, and can be run again after it was cut short", async () => {
  const { uri, db } = await spareDatabase(await emptyDatabaseUri());
  const env = { MONGODB_URI: uri };
  const job = { open: true, lockedAt: new Date(), nextRunAt: null, starts: 1, stops: 0, payload: {} };
  const path = await smallBackup({
    notes: [{ _id: "restored" }],
    jobs: [
      { _id: 1, name: "server/read", ...job },
      { _id: 2, name: "server/forget", ...job },
    ],
    events: [{ _id: "asked", waiting: {} }],
  });
  const [database, other] = [await connected(env), await connected(env)];
  await db.collection("papers").insertOne({ _id: "theirs" });
  const before = await contentsOf(db);
  await expect(restoreFrom(path, database, { replace: true })).rejects.toMatchObject({ code: "database_in_use" });
  await other.close();
  await expect(restoreFrom(path, database)).rejects.toThrow(/holds data \(papers\)\. Add --replace/);
  await expect(backUp(db, `${path}.2`, { madeAt: new Date() })).rejects.toMatchObject({ code: "nothing_to_back_up" });
  expect(await contentsOf(db)).toEqual(before);

  const powerCut = () => expect.unreachable("power cut");
  await expect(restoreFrom(path, database, { replace: true, onProgress: powerCut })).rejects.toThrow(
    /power cut.*again/,
  );
  await expect(openDatabase(loadSettings(env), () => {})).rejects.toMatchObject({ code: "restore_unfinished" });
  expect(await restoreFrom(path, database)).toEqual({ jobsDropped: 1, jobsKept: 1 });
  const rows = (name, filter = {}) => db.collection(name).find(filter).toArray();
  expect([await rows("papers"), await rows("notes"), await rows("events")]).toEqual([
    [],
    [{ _id: "restored" }],
    [{ _id: "asked" }],
  ]);
  expect(await rows("jobs", { open: true })).toMatchObject([{ name: "server/forget", lockedAt: null, stops: 1 }]);
  expect(await restoreFrom(path, database, { replace: true, resume: true })).toEqual({ jobsDropped: 0, jobsKept: 2 });
  expect(await rows("events")).toEqual([{ _id: "asked", waiting: {} }]);

  await db.collection("schema").updateOne({}, { $set: { version: 999 } }, MAJORITY);
  const [newer, cwd] = [await contentsOf(db), dirname(path)];
  const settings = loadSettings({ ...env, CARREL_HTTP_PORT: String(await freePort()) });
  for (const attempt of [
    () => serve(settings, pino({ level: "silent" }), { parser: warmParser(settings) }),
    () => runHere(["library"], { env, cwd }),
    () => backupCommand(settings, cwd, {}),
    () => restoreCommand(settings, path, { replace: true }),
  ])
    await expect(attempt()).rejects.toThrow(/newer Carrel \(schema 999.*Nothing was changed/);
  expect([await contentsOf(db), await readdir(cwd)]).toEqual([
    newer,
    expect.not.arrayContaining([expect.stringMatching(/^carrel-/)]),
  ]);
});

test("two workers make one backup a period and keep the last, and a restored digest repeats no paper", async () => {
  const folder = await tempFolder();
  const chat = await startSlack();
  const env = {
    CARREL_OPERATORS: `slack:${chat.users[0]}`,
    CARREL_BACKUP_KEEP: "2",
    CARREL_BACKUP_DIR: folder,
  };
  const abandoned = join(folder, `carrel-${"0".repeat(24)}.partial`);
  await Promise.all([writeFile(abandoned, ""), writeFile(join(folder, "carrel-2020-01-01T000000Z.backup"), "by hand")]);
  await utimes(abandoned, inDays(-1), inDays(-1));
  const { carrel, digest, tick } = await startDigests(chat, { at: "2026-10-26T11:00Z", env });
  const days = ["2026-10-26", "2026-10-27", "2026-10-28"];
  const papers = days.map(() => paperOn("context"));
  for (const [at, day] of days.entries()) carrel.papers.announce(day, [papers[at]]);
  await digest("add cs.CL long context");
  await carrel.services.db.collection("upkeep").insertOne({ _id: "committed" }, MAJORITY);
  await carrel.restart({ CARREL_BACKUP_HOURS: "24" });
  await carrel.idle();

  const settings = loadSettings(carrel.environment);
  const second = await serve(settings, pino({ level: "error" }), {
    parser: warmParser(settings),
    now: carrel.services.now,
  });
  await Promise.all([tick("2026-10-27T00:07Z"), enqueueDue(second.services)])
    .then(carrel.idle)
    .finally(second.stop);
  expect((await tick("2026-10-27T12:00Z")).filter(isItem).map(idOfItem)).toContain(papers[1].id);
  expect(await carrel.services.db.collection("jobs").countDocuments({ name: /backup/ })).toBe(2);
  await tick("2026-10-28T00:07Z");
  const names = ["2020-01-01T000000Z", "scheduled-2026-10-27T000700Z", "scheduled-2026-10-28T000700Z"];
  expect(await readdir(folder)).toEqual(names.map((name) => `carrel-${name}.backup`));

  const spare = await spareDatabase(carrel.environment.MONGODB_URI);
  const now = carrel.services.now();
  await restoreFrom(join(folder, `carrel-${names[1]}.backup`), await connected({ MONGODB_URI: spare.uri }), { now });
  await carrel.restart({ MONGODB_URI: spare.uri, CARREL_BACKUP_HOURS: "" });
  expect(await tick()).toEqual([]);
  expect((await tick("2026-10-28T12:00Z")).filter(isItem).map(idOfItem)).toEqual([papers[2].id]);

  const logged = [];
  const broken = loadSettings({
    ...carrel.environment,
    CARREL_BACKUP_HOURS: "1",
    CARREL_BACKUP_DIR: join(folder, `carrel-${names[0]}.backup`),
    MONGODB_URI: settings.MONGODB_URI,
  });
  const log = pino({ level: "error" }, { write: (line) => logged.push(JSON.parse(line)) });
  const failing = await serve(broken, log, { parser: warmParser(broken), now: () => new Date("2026-10-28T01:07Z") });
  await failing.services.queue.idle().finally(failing.stop);
  expect(logged).toContainEqual(expect.objectContaining({ errorKind: "backup_failed", level: 50 }));
  await carrel.restart({ MONGODB_URI: settings.MONGODB_URI });
  const alert = await chat.waitFor(/scheduled backup failed.*could not be written/);
  expect(alert.channel).toBe(chat.direct(chat.users[0]));
});

test("the clean-up dates what has no date, and deletes what is past it and chunks that no blob owns", async () => {
  const { carrel, rows } = await startLab({ env: { CARREL_BUTTON_DAYS: "30" } });
  const { db } = carrel.services;
  const long = ObjectId.createFromTime(inDays(-3).getTime() / 1000);
  const [owned, writing] = [ObjectId.createFromTime(inDays(-4).getTime() / 1000), new ObjectId()];
  await db.collection("blobs.files").insertOne({ _id: owned });
  await db.collection("blobs.chunks").insertMany([owned, long, writing].map((files_id) => ({ files_id, n: 0 })));
  await db.collection("intents").insertOne({ _id: "button" });
  await db.collection("drafts").insertMany([{ _id: "new" }, { _id: "old", expiresAt: inDays(-1) }]);
  await carrel.tick(inDays(1));
  expect((await rows("blobs.chunks")).map(({ files_id }) => files_id)).toEqual([owned, writing]);
  const daysLeft = async (name) =>
    (await rows(name)).map(({ _id, expiresAt }) => [_id, Math.round((expiresAt - Date.now()) / DAY_MS)]);
  expect([await daysLeft("intents"), await daysLeft("drafts")]).toEqual([[["button", 30]], [["new", 180]]]);
});
