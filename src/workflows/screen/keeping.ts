import type { Db } from "mongodb";
import type { PersonalData } from "../../commands/command.ts";
import { libraryOf } from "../../library/scope.ts";
import { forgetModelReplies } from "../../models/models.ts";
import { type Run, replyIds, rows, runs, texts } from "./store.ts";
import { verdictOf } from "./verdicts.ts";

/**
 * The file's row goes, with every paragraph that a model wrote with it in view; the rest of the index and people's
 * votes stay. A run at work is stopped, since it holds the file's words.
 */
export async function eraseFileFromRuns(db: Db, fileId: string): Promise<void> {
  for (const row of await rows(db).find({ fileId }).toArray()) {
    const _id = row.runId;
    await runs(db).updateOne({ _id, status: "working" }, { $set: { status: "paused" }, $unset: { worker: true } });
    const run = await runs(db).findOne({ _id });
    if (run) await forgetModelReplies(db, replyIds(run));
    if (row.sorted) {
      await texts(db).deleteMany({ runId: _id });
      await runs(db).updateOne({ _id }, { $unset: { report: true } });
    }
    const unnamed = { directions: true, directionsBy: true, directionsFrom: true, report: true } as const;
    await runs(db).updateOne({ _id, directionsFrom: fileId }, { $set: { isApproved: false }, $unset: unnamed });
    await rows(db).deleteOne({ _id: row._id });
  }
}

/** A worker learns of an erasure only at its next beat, and may have stored the erased words again by then. */
export async function sweepAfterErasure(db: Db, run: Run, rowIds: string[]): Promise<void> {
  if ((await rows(db).countDocuments({ _id: { $in: rowIds } })) === rowIds.length) return;
  await forgetModelReplies(db, replyIds(run));
  await texts(db).deleteMany({ runId: run._id });
  await runs(db).updateOne({ _id: run._id }, { $unset: { report: true } });
}

export async function moveRuns(db: Db, fromId: string, personId: string): Promise<void> {
  await runs(db).updateMany({ home: libraryOf(fromId) }, { $set: { home: libraryOf(personId) } });
  await runs(db).updateMany({ personId: fromId }, { $set: { personId, "request.personId": personId } });
  // One person has one vote.
  await rows(db).updateMany(
    { "votes.personId": { $all: [fromId, personId] } },
    { $pull: { votes: { personId: fromId } } },
  );
  await rows(db).updateMany({ "votes.personId": fromId }, { $set: { "votes.$.personId": personId } });
}

export const personalRuns: PersonalData = {
  name: "screening",
  async export(db, personId) {
    const own = await runs(db).find({ personId }).toArray();
    const voted = await rows(db).find({ "votes.personId": personId }).toArray();
    return {
      runs: await Promise.all(
        own.map(async ({ _id, name, criteria, directions, status, startedAt }) => {
          const all = await rows(db).find({ runId: _id }).sort({ number: 1 }).toArray();
          const articles = all.map((row) => ({ paperId: row.paperId, verdict: verdictOf(row) }));
          return { id: name, criteria, directions, status, startedAt, articles };
        }),
      ),
      votes: voted.map(({ paperId, votes }) => ({
        paperId,
        verdict: votes.find((vote) => vote.personId === personId)?.verdict,
      })),
    };
  },
  async erase(db, personId) {
    await rows(db).updateMany({ "votes.personId": personId }, { $pull: { votes: { personId } } });
    await runs(db).updateMany({ personId }, { $unset: { worker: true } });
    for (const run of await runs(db).find({ personId }).toArray()) {
      await forgetModelReplies(db, replyIds(run));
      await Promise.all([rows, texts].map((collection) => collection(db).deleteMany({ runId: run._id })));
      await runs(db).deleteOne({ _id: run._id });
    }
  },
};
