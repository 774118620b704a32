import type { BaseCheckpointSaver } from "@langchain/langgraph";
import type { Db } from "mongodb";
import { DAY_MS } from "./collections.ts";

const KEPT_DAYS = 180;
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
  for (const name of ["checkpoints", "checkpoint_writes"])
    await db.collection(name).deleteMany({ thread_id: threadIds });
}
