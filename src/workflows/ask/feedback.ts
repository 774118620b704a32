import type { Db } from "mongodb";
import { citationsOf } from "../../citations/render.ts";
import { defineCollection } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import { cachedAnswers } from "./cache.ts";
import { type Turn, type TurnPlace, visibleIn } from "./turns.ts";

export const ERROR_KINDS = ["wrong", "unsupported", "incomplete", "wrong_paper", "unclear"] as const;
export type ErrorKind = (typeof ERROR_KINDS)[number];

/** Why someone disliked an answer. */
export interface Reason {
  kind?: ErrorKind | undefined;
  /** In their own words. */
  comment?: string | undefined;
}

/** One person's rating of one answer. It has its own copy of the answer, so it outlives `clear`. */
export interface Feedback
  extends Reason,
    Pick<Turn, "conversationId" | "fileIds" | "openedIds" | "question" | "answer"> {
  _id: string;
  turnId: string;
  personId: string;
  askedBy: string;
  owner: string;
  /** The question that this one leaned on. */
  follows: string | null;
  rating: "up" | "down";
  /** Whether its reason still guides the conversation. */
  steers: boolean;
  at: Date;
}

const MOST_REASONS = 3;

export const feedback = defineCollection<Feedback>("feedback", [
  { key: { turnId: 1, personId: 1 }, unique: true },
  { key: { conversationId: 1, at: -1 } },
  { key: { owner: 1, at: 1 } },
  { key: { openedIds: 1 } },
]);

/** A later rating replaces an earlier one. A disliked answer is not served from the cache again. */
export async function rate(db: Db, turn: Turn, personId: string, rating: Feedback["rating"], reason: Reason = {}) {
  const { _id: turnId, conversationId, fileIds, openedIds, question, answer, owner = "", subject, cacheKey } = turn;
  const about = { conversationId, fileIds, openedIds, question, answer, owner, askedBy: turn.personId };
  await feedback(db).updateOne(
    { turnId, personId },
    {
      $setOnInsert: { _id: fingerprint(turnId, personId), ...about, follows: subject === question ? null : subject },
      $set: { rating, steers: rating === "down", at: new Date(), ...reason },
      ...(rating === "up" && { $unset: { kind: true, comment: true } }),
    },
    { upsert: true },
  );
  if (rating === "down" && cacheKey) await cachedAnswers(db).deleteOne({ _id: cacheKey });
}

/** What people have objected to in this conversation, the latest last. A comment goes only where its files may. */
export async function reasonsIn(db: Db, place: TurnPlace): Promise<Reason[]> {
  const { fileIds, ...here } = visibleIn(place);
  const hasReason = [{ kind: { $exists: true } }, { comment: { $exists: true }, fileIds }];
  const rows = await feedback(db)
    .find({ ...here, steers: true, $or: hasReason }, { sort: { at: -1 }, limit: MOST_REASONS })
    .toArray();
  const isOpen = (row: Feedback): boolean => row.fileIds.every((fileId) => place.fileIds.includes(fileId));
  return rows.reverse().map((row) => ({ kind: row.kind, comment: isOpen(row) ? row.comment : undefined }));
}

/** A rating as a case for testing prompts and models. It names no person. */
export function evaluationCase({ _id, question, follows, answer, rating, kind, comment, at }: Feedback) {
  return {
    id: _id,
    question,
    follows,
    papers: answer.papers,
    model: answer.model,
    answer: answer.claims.map(({ text }) => text).join(" "),
    abstained: answer.abstained,
    citations: citationsOf(answer.claims).map(({ paperId, fileId, page, quote }) => ({ paperId, fileId, page, quote })),
    rating,
    error: kind ?? null,
    comment: comment ?? null,
    ratedAt: at.toISOString(),
  };
}
