import { once } from "node:events";
import { connect, createServer } from "node:net";
import { MongoClient } from "mongodb";
import { expect, onTestFinished, test } from "vitest";
import { isPassingTrouble } from "../../src/storage/job.ts";
import { emptyDatabaseUri } from "../support/database.ts";

const FATAL_WORD = "pull the plug";

/** A collection behind a relay that drops any connection on which the fatal word is sent. */
async function behindRelay() {
  const address = new URL(await emptyDatabaseUri());
  const port = Number(address.port);
  const relay = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) socket.on("error", () => {}).on("close", () => [near.destroy(), far.destroy()]);
    near.on("data", (bytes) => (bytes.includes(FATAL_WORD) ? near.destroy() : far.write(bytes)));
    far.pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  address.port = String(relay.address().port);
  const client = await MongoClient.connect(address.href, { directConnection: true });
  onTestFinished(() => client.close().finally(() => relay.close()));
  return client.db().collection("relayed");
}

const failureOf = (work) =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  );

test("a lost connection passes, in a single write and in a bulk write, and a refused write does not", async () => {
  const rows = await behindRelay();
  const single = await failureOf(rows.insertOne({ text: FATAL_WORD }));
  const bulk = await failureOf(rows.insertMany([{ text: FATAL_WORD }]));
  const refused = await failureOf(rows.insertMany([{ _id: 1 }, { _id: 1 }]));
  expect([single, bulk, refused].map((error) => [error.name, isPassingTrouble(error)])).toEqual([
    ["MongoNetworkError", true],
    ["MongoBulkWriteError", true],
    ["MongoBulkWriteError", false],
  ]);
});
