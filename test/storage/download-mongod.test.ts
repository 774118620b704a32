import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadSettings } from "../../src/settings/settings.ts";
import { findMongod } from "../../src/storage/find-mongod.ts";
import { tempFolder } from "../support/cli.ts";
import { listenOnLoopback } from "../support/driver.ts";

test("mongod comes from a mirror, through the proxy, once, and only whole", async () => {
  const folder = await tempFolder();
  await mkdir(join(folder, "mongodb", "bin"), { recursive: true });
  await writeFile(join(folder, "mongodb", "bin", "mongod"), "the program");
  const archive = execFileSync("tar", ["czf", "-", "mongodb"], { cwd: folder });
  const asked = [];
  let reply;
  const proxy = await listenOnLoopback(({ url }, response) => {
    asked.push(url);
    if (url.endsWith(".sha256")) response.end(`${createHash("sha256").update(archive).digest("hex")}  name.tgz\n`);
    else reply(response);
  });
  onTestFinished(() => void proxy.close());
  vi.stubEnv("PATH", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const cache = join(folder, "cache");
  const mirror = { CARREL_MONGOD_MIRROR: "http://mirror.test/mongo/", HTTP_PROXY: proxy.url };
  const told = [];
  const find = () => findMongod(loadSettings({ CARREL_CACHE_DIR: cache, ...mirror }), (line) => told.push(line));

  reply = (response) => response.writeHead(404).end();
  await expect(find()).rejects.toThrow(/HTTP 404 for http:\/\/mirror\.test\/mongo\/\w+\/mongodb-\S+-8\.0\.17\.tgz/);
  reply = (response) => response.end(archive.subarray(1));
  await expect(find()).rejects.toThrow("does not match its checksum");
  expect(await readdir(join(cache, "mongodb-official"))).toEqual([]);

  reply = (response) => response.end(archive);
  const path = await find();
  expect(await readFile(path, "utf8")).toBe("the program");
  expect(told.at(-1)).toBe("Downloading MongoDB from mirror.test, once: 0 MB.");
  asked.length = 0;
  expect([await find(), asked]).toEqual([path, []]);
});
