import type { Db } from "mongodb";
import { intents } from "../chat/buttons.ts";
import { conversations } from "../chat/conversations.ts";
import { posts } from "../chat/outbox.ts";
import { modelUsage } from "../models/usage.ts";
import { holdings, moveHolding } from "./holdings.ts";
import { notes, reviews } from "./notes.ts";
import { ownNotes } from "./own-notes.ts";
import { people } from "./people.ts";
import { libraryOf } from "./scope.ts";

/** A feature's part in joining two people. It may be cut short, so it must bear running again. */
export type PersonMerger = (db: Db, fromId: string, toId: string) => Promise<unknown>;

/** An account belongs to one person at every moment, so both rows change together. */
async function joinAccounts(db: Db, fromId: string, toId: string): Promise<void> {
  await db.client.withSession((session) =>
    session.withTransaction(async () => {
      const from = await people(db).findOneAndDelete({ _id: fromId }, { session });
      const to = await people(db).findOne({ _id: toId }, { session });
      if (!from) return;
      const joined = {
        ...from,
        ...to,
        accounts: [...(to?.accounts ?? []), ...from.accounts],
        workspaces: [...new Set([...(to?.workspaces ?? []), ...from.workspaces])],
        memberships: [...(to?.memberships ?? []), ...(from.memberships ?? [])],
        formerIds: [...(to?.formerIds ?? []), ...(from.formerIds ?? []), fromId],
        _id: toId,
      };
      await people(db).replaceOne({ _id: toId }, joined, { session, upsert: true });
    }),
  );
}

const mergeHoldings: PersonMerger = async (db, fromId, toId) => {
  const sender = { arrayFilters: [{ "sent.addedBy": fromId }] };
  await holdings(db).updateMany({ "files.addedBy": fromId }, { $set: { "files.$[sent].addedBy": toId } }, sender);
  await holdings(db).updateMany({ addedBy: fromId }, { $set: { addedBy: toId } });
  const reader = { arrayFilters: [{ "read.personId": fromId }] };
  await holdings(db).updateMany({ "reads.personId": fromId }, { $set: { "reads.$[read].personId": toId } }, reader);
  const owned = holdings(db).find({ owner: libraryOf(fromId) });
  for (const holding of await owned.toArray()) await moveHolding(db, holding, { owner: libraryOf(toId) });
};

const mergeNotes: PersonMerger = async (db, fromId, toId) => {
  const from = libraryOf(fromId);
  await notes(db).updateMany({ owners: from }, { $addToSet: { owners: libraryOf(toId) } });
  await notes(db).updateMany({ owners: from }, { $pull: { owners: from } });
  await notes(db).updateMany({ askedBy: fromId }, { $set: { askedBy: toId } });
  await ownNotes(db).updateMany({ owners: from }, { $set: { "owners.$": libraryOf(toId) } });
  await ownNotes(db).updateMany({ personId: fromId }, { $set: { personId: toId } });
  await reviews(db).updateMany({ editedIn: from }, { $set: { editedIn: libraryOf(toId) } });
  for (const { _id, ...review } of await reviews(db).find({ personId: fromId }).toArray()) {
    const key = { personId: toId, noteId: review.noteId };
    const other = await reviews(db).findOne(key, { projection: { _id: 0 } });
    // The later verdict stands, and an edit or a reason from either is kept.
    const both = other && other.reviewedAt > review.reviewedAt ? { ...review, ...other } : { ...other, ...review };
    await reviews(db).replaceOne(key, { ...both, ...key }, { upsert: true });
    await reviews(db).deleteOne({ _id });
  }
};

const mergeChat: PersonMerger = async (db, fromId, toId) => {
  await posts(db).updateMany({ owner: libraryOf(fromId) }, { $set: { owner: libraryOf(toId) } });
  await intents(db).updateMany({ onlyFor: fromId }, { $set: { onlyFor: toId } });
  await conversations(db).updateMany({ speakers: fromId }, { $set: { "speakers.$": toId } });
  await modelUsage(db).updateMany({ personId: fromId }, { $set: { personId: toId } });
};

/** Makes two people one, who has all that either had. */
export async function mergePeople(db: Db, fromId: string, toId: string, features: PersonMerger[]): Promise<void> {
  // Features go first, so that theirs is the last look at both libraries while they are still apart.
  for (const merge of [joinAccounts, ...features, mergeHoldings, mergeNotes, mergeChat]) await merge(db, fromId, toId);
}
