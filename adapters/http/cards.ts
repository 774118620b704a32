import type { Db } from "mongodb";
import type { Block, Card } from "../../src/chat/cards.ts";
import { toMarkdown } from "../../src/chat/markdown.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../src/storage/collections.ts";
import { fingerprint } from "../../src/storage/keys.ts";
import { discardFiles, keepFile } from "./kept-files.ts";
import type { Message } from "./schemas.ts";

export const KEPT_DAYS = 7;

export interface StoredCard {
  _id: string;
  taskId: string;
  message: Message;
  /** JSON, or empty, because BSON would change its dates and refuse some keys. */
  result: string;
  /** Every button that it has had, so that a press can be repeated after the card has changed. */
  offered: string[];
  revision: number;
  postedAt: Date;
  expiresAt: Date;
}

export const storedCards = defineCollection<StoredCard>("httpCards", [{ key: { taskId: 1 } }, EXPIRY_INDEX]);

export const resultBlob = (fileId: string): string => `http/result/${fileId}`;

function attached(block: Block): { name: string; mediaType: string; data: Uint8Array }[] {
  if (block.kind === "image") return [{ name: block.name, mediaType: "image/png", data: block.png }];
  return block.kind === "file" ? [block] : [];
}

/** Stores a card, or replaces the one with that id, which stays with its first task. */
export async function storeCard(db: Db, id: string, taskId: string, card: Card): Promise<void> {
  const expiresAt = inDays(KEPT_DAYS);
  const files: Message["files"] = [];
  for (const [index, { name, mediaType, data }] of card.blocks.flatMap(attached).entries()) {
    const fileId = fingerprint(id, index);
    await keepFile(db, resultBlob(fileId), data, expiresAt);
    files.push({ id: fileId, name, mediaType });
  }
  const buttons = (card.buttons ?? []).map((button) => ({ id: button.id, label: button.label }));
  const message = {
    id,
    text: toMarkdown(card.blocks),
    working: card.working ?? false,
    buttons,
    files,
    error: card.error,
  };
  const earlier = await storedCards(db).findOneAndUpdate(
    { _id: id },
    {
      $set: { message, expiresAt, result: JSON.stringify(card.result) ?? "" },
      $setOnInsert: { taskId, postedAt: new Date() },
      $addToSet: { offered: { $each: buttons.map((button) => button.id) } },
      $inc: { revision: 1 },
    },
    { upsert: true },
  );
  await discardResults(db, earlier?.message.files.slice(files.length));
}

export async function deleteCard(db: Db, id: string): Promise<void> {
  await discardResults(db, (await storedCards(db).findOneAndDelete({ _id: id }))?.message.files);
}

function discardResults(db: Db, files: Message["files"] = []): Promise<void> {
  return discardFiles(
    db,
    files.map(({ id }) => resultBlob(id)),
  );
}
