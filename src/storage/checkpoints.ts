import type { BaseCheckpointSaver } from "@langchain/langgraph";
import type { Db } from "mongodb";
import { DAY_MS } from "./collections.ts";

const KEPT_DAYS = 180;
const COLLECTIONS = ["checkpoints", "checkpoint_writes"];
const savers = new WeakMap<Db, Promise<BaseCheckpointSaver>>();

async function open(db: Db): Promise<BaseCheckpointSaver> {
  const { MongoDBSaver } = await import("@langchain/langgraph-checkpoint-mongodb");
  const saver = new MongoDBSaver({ client: db.client, dbName: db.databaseName, ttl: (KEPT_DAYS * DAY_MS) / 1000 });
  const [error] = await saver.setup();
  if (error) throw error;
  return saver;
}

/** LangGraph's store of graph threads. It is loaded on first use, as the import takes half a second. */
export function checkpointer(db: Db): Promise<BaseCheckpointSaver> {
  const saver = savers.get(db) ?? open(db);
  savers.set(db, saver);
  saver.catch(() => savers.delete(db));
  return saver;
}

/** Deletes every graph thread whose id matches, without loading LangGraph. */
export async function forgetThreads(db: Db, threadIds: RegExp): Promise<void> {
  for (const name of COLLECTIONS) await db.collection(name).deleteMany({ thread_id: threadIds });
}

/** A graph goes on from its last checkpoint alone, so this deletes the earlier ones of threads idle since `before`. */
export async function deleteSupersededCheckpoints(db: Db, before: Date, signal: AbortSignal): Promise<number> {
  const thread = { thread_id: "$thread_id", checkpoint_ns: "$checkpoint_ns" };
  const idle = db
    .collection("checkpoints")
    .aggregate(
      [
        { $group: { _id: thread, last: { $max: "$checkpoint_id" }, at: { $max: "$upserted_at" }, count: { $sum: 1 } } },
        { $match: { count: { $gt: 1 }, at: { $lt: before } } },
      ],
      { allowDiskUse: true },
    );
  let deleted = 0;
  for await (const { _id, last } of idle) {
    signal.throwIfAborted();
    const superseded = { ..._id, checkpoint_id: { $lt: last } };
    // The writes go first, as it is by the checkpoints that a run which was cut short finds them again.
    for (const name of COLLECTIONS.toReversed())
      deleted += (await db.collection(name).deleteMany(superseded)).deletedCount;
  }
  return deleted;
}
