import { existsSync } from "node:fs";
import { readFile, rm, utimes, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { MongoClient } from "mongodb";
import { expect, onTestFinished, test } from "vitest";
import { loadSettings } from "../../src/settings/settings.ts";
import { openDatabase } from "../../src/storage/database.ts";
import { isRunning, serverFiles } from "../../src/storage/server-folder.ts";
import { tempFolder } from "../support/cli.ts";

const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;

test("the managed server is shared, needs its password, and keeps its data when its port is taken", async () => {
  const folder = await tempFolder();
  const file = (name) => join(folder, "mongodb", name);
  const open = () => openDatabase(loadSettings({ CARREL_DATA_DIR: folder, CARREL_MONGOD, CARREL_CACHE_DIR }), () => {});
  const stop = async () => {
    process.kill(Number(await readFile(file("keeper.pid"), "utf8")), "SIGTERM");
    await expect.poll(() => existsSync(file("keeper.pid"))).toBe(false);
  };

  const [first, second] = await Promise.all([open(), open()]);
  await first.db.collection("kept").insertOne({ _id: "a" });
  await first.close();
  expect(await second.db.collection("kept").countDocuments()).toBe(1);
  await second.close();

  const { port } = JSON.parse(await readFile(file("access.json"), "utf8"));
  const stranger = await MongoClient.connect(`mongodb://127.0.0.1:${port}/?directConnection=true`);
  await expect(stranger.db("carrel").collection("kept").findOne()).rejects.toThrow(/authentication/);
  await stranger.close();
  await stop();

  // After a restart of Windows or of a container, another process may have the id of a keeper that was killed.
  await writeFile(file("keeper.pid"), String(process.ppid));
  await utimes(file("keeper.pid"), new Date(), new Date(Date.now() - 6000));
  expect(await isRunning(serverFiles(file("")), false)).toBe(false);
  await rm(file("keeper.pid"));

  const squatter = createServer((socket) => socket.destroy()).listen(port, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  const third = await open();
  expect(await third.db.collection("kept").countDocuments()).toBe(1);
  await third.close();
  await stop();
}, 120_000);

test("a mongod that cannot be run is named", async () => {
  const folder = await tempFolder();
  const settings = loadSettings({ CARREL_DATA_DIR: folder, CARREL_MONGOD: join(folder, "nothing") });
  await expect(openDatabase(settings, () => {})).rejects.toThrow(/nothing could not be run/);
});
