import { MongoClient } from "mongodb";
import { inject, onTestFinished } from "vitest";
import { loadSettings } from "../../src/settings/settings.ts";
import { openDatabase } from "../../src/storage/database.ts";

/**
 * The address of an empty database. Each test worker has one, emptied rather than dropped, because making
 * collections and indexes again would take most of a test's time.
 */
export async function emptyDatabaseUri() {
  const address = new URL(inject("mongoUri"));
  address.pathname = `${address.pathname.slice(1) || "carrel"}_test_${process.env.VITEST_POOL_ID}`;
  // One node that nobody unplugs needs no wait for its journal, nor a record of each write for a retry.
  address.searchParams.set("w", "1");
  address.searchParams.set("retryWrites", "false");
  const uri = address.href;
  const client = await MongoClient.connect(uri, { maxPoolSize: 2 });
  const collections = await client.db().collections();
  const used = collections.filter(({ collectionName }) => collectionName !== "indexVersions");
  await Promise.all(used.map((collection) => collection.deleteMany({}, { writeConcern: { w: 1 } })));
  await client.close();
  return uri;
}

/** An empty database with its indexes, closed when the test ends. Call it inside a test or `beforeEach`. */
export async function testDatabase() {
  const database = await openDatabase(loadSettings({ MONGODB_URI: await emptyDatabaseUri() }), () => {});
  onTestFinished(() => database.close());
  return database;
}
