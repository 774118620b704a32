import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadSettings } from "../../src/settings/settings.ts";
import { useManagedServer } from "../../src/storage/managed-server.ts";
import { SHARED } from "./shared.ts";

/**
 * One real mongod for the whole run, obtained and started the way Carrel does it for its users. TEST_MONGODB_URI
 * names a running replica set instead, on which the tests empty and use the databases NAME_test_1, NAME_test_2…
 */
export default async function setup(project) {
  if (Number.parseInt(process.versions.node, 10) < 24) throw new Error("Tests need Node 24. Run them with `npm test`.");
  if (!existsSync(SHARED))
    console.warn(`${SHARED} is missing, so the tests that need its papers and specs are skipped.`);
  // The workers and the programs that they start then compile each module once between them.
  process.env.NODE_COMPILE_CACHE ??= join(tmpdir(), "node-compile-cache");
  if (process.env.TEST_MONGODB_URI) return project.provide("mongoUri", process.env.TEST_MONGODB_URI);
  const folder = await mkdtemp(join(tmpdir(), "carrel-test-"));
  const { CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
  const settings = loadSettings({ CARREL_DATA_DIR: folder, CARREL_MONGOD, CARREL_CACHE_DIR });
  const server = await useManagedServer(settings, console.warn);
  project.provide("mongoUri", server.uri);
  return async () => {
    process.kill(Number(await readFile(join(folder, "mongodb", "keeper.pid"), "utf8")), "SIGTERM");
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  };
}
