import type { Db } from "mongodb";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import type { Question } from "./question.ts";
import type { Answer } from "./turns.ts";

interface CachedAnswer {
  _id: string;
  /** The library or shelf where it was asked. Nowhere else gets it, even for the same public paper. */
  owner: string;
  personId: string;
  fileIds: string[];
  answer: Answer;
  expiresAt: Date;
}

export const cachedAnswers = defineCollection<CachedAnswer>("answerCache", [
  EXPIRY_INDEX,
  { key: { fileIds: 1 } },
  { key: { personId: 1 } },
]);

export function wordsOf(question: string): string {
  return question
    .normalize("NFC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/[ ?？.。!！]+$/, "")
    .trim();
}

/**
 * Only case, spacing and the closing mark are forgiven. Likeness of meaning is not enough: to an embedder, "figure 3"
 * and "figure 4" are nearly one. `circumstances` is all else that shapes the answer.
 */
export function cacheKeyOf({ asked, parts, earlierParts }: Question, circumstances: unknown): string {
  return fingerprint(wordsOf(asked), parts, earlierParts, circumstances);
}

export async function cachedAnswer(db: Db, owner: string, key: string): Promise<Answer | undefined> {
  // The database removes expired rows only once a minute.
  return (await cachedAnswers(db).findOne({ _id: key, owner, expiresAt: { $gt: new Date() } }))?.answer;
}

export async function cacheAnswer(db: Db, { _id, ...row }: Omit<CachedAnswer, "expiresAt">, hours: number) {
  await cachedAnswers(db).replaceOne({ _id }, { ...row, expiresAt: inDays(hours / 24) }, { upsert: true });
}
