import type { Db } from "mongodb";
import type { Claim } from "../../citations/citation.ts";
import { defineCollection } from "../../storage/collections.ts";
import type { Setback } from "../grounding/model-calls.ts";

export interface Answer {
  kind: "model" | "extract";
  /** Empty when it abstains. */
  claims: Claim[];
  abstained: boolean;
  model: string | null;
  /** What was searched: all of the text, the passages that match, or abstracts alone. */
  searched: "all" | "passages" | "abstract";
  someUnreadable: boolean;
  /** The title of each paper that was asked, by its id. */
  papers: { id: string; title: string }[];
  /** How many of the model's claims failed the check. */
  dropped: number;
  /** Why extracts stand where a model was meant to answer. */
  setback: Setback | null;
}

export interface Turn {
  _id: string;
  requestId: string;
  conversationId: string;
  personId: string;
  /** The files that it drew on. It is recalled only where all of them are open. */
  fileIds: string[];
  question: string;
  /** The question that began this line of talk, which is `question` itself unless that leans on an earlier one. */
  subject: string;
  answer: Answer;
  at: Date;
}

export interface History {
  /** Oldest first. */
  own: Turn[];
  colleagues: Turn[];
}

const COLLEAGUE_TURNS = 2;

export const turns = defineCollection<Turn>("turns", [{ key: { conversationId: 1, at: -1 } }, { key: { fileIds: 1 } }]);

export async function recall(
  db: Db,
  { conversationId, personId, fileIds }: Pick<Turn, "conversationId" | "personId" | "fileIds">,
  turnIds: string[],
): Promise<History> {
  const visible = { conversationId, fileIds: { $not: { $elemMatch: { $nin: fileIds } } } };
  const [own, colleagues] = await Promise.all([
    turns(db)
      .find({ ...visible, personId, _id: { $in: turnIds } })
      .toArray(),
    turns(db)
      .find({ ...visible, personId: { $ne: personId } }, { sort: { at: -1 }, limit: COLLEAGUE_TURNS })
      .toArray(),
  ]);
  return { own: own.sort((a, b) => turnIds.indexOf(a._id) - turnIds.indexOf(b._id)), colleagues: colleagues.reverse() };
}

/** Erases every turn that drew on a file, and returns the requests that they answered. */
export async function forgetTurns(db: Db, { fileId }: { fileId: string }): Promise<string[]> {
  const requestIds = await turns(db).distinct("requestId", { fileIds: fileId });
  await turns(db).deleteMany({ fileIds: fileId });
  return requestIds;
}
