import type { Db } from "mongodb";
import { defineCollection, EXPIRY_INDEX, inDays } from "../storage/collections.ts";

const KEPT_DAYS = 3;

interface SavedReply {
  _id: string;
  requestId: string;
  /** As text, so that a model's keys never become field names. */
  json: string;
  expiresAt: Date;
}

const replies = defineCollection<SavedReply>("modelReplies", [EXPIRY_INDEX, { key: { requestId: 1 } }]);

export async function savedReply(db: Db, key: string): Promise<unknown> {
  const row = await replies(db).findOne({ _id: key });
  return row ? JSON.parse(row.json) : undefined;
}

export async function saveReply(db: Db, key: string, requestId: string, reply: unknown): Promise<void> {
  const row = { requestId, json: JSON.stringify(reply), expiresAt: inDays(KEPT_DAYS) };
  await replies(db).updateOne({ _id: key }, { $set: row }, { upsert: true });
}

/** Replies quote the paper, so erasing an upload must erase them too. */
export async function forgetModelReplies(db: Db, requestIds: readonly string[]): Promise<void> {
  await replies(db).deleteMany({ requestId: { $in: requestIds } });
}
