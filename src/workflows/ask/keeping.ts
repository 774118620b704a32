/** What becomes of turns, graph threads, cached answers and ratings when people are joined or forgotten, or a file goes. */
import type { Db } from "mongodb";
import type { PersonalData } from "../../commands/command.ts";
import type { PersonMerger } from "../../library/merge-people.ts";
import { libraryOf } from "../../library/scope.ts";
import { forgetModelReplies } from "../../models/models.ts";
import { checkpointer } from "../../storage/checkpoints.ts";
import { insertOnce } from "../../storage/collections.ts";
import { cachedAnswers } from "./cache.ts";
import { evaluationCase, feedback } from "./feedback.ts";
import { saidIn } from "./history.ts";
import { turns } from "./turns.ts";

/** A graph thread's id ends in its person's. */
async function threadsOf(db: Db, personId: string): Promise<string[]> {
  return db
    .collection<{ thread_id: string }>("checkpoints")
    .distinct("thread_id", { thread_id: new RegExp(`\\|${RegExp.escape(personId)}$`) });
}

async function deleteThreads(db: Db, threadIds: string[]): Promise<void> {
  for (const threadId of threadIds) await (await checkpointer(db)).deleteThread(threadId);
}

export const mergeAnswers: PersonMerger = async (db, fromId, toId) => {
  const [owner, owned] = [{ owner: libraryOf(fromId) }, { $set: { owner: libraryOf(toId) } }];
  await turns(db).updateMany(owner, owned);
  await turns(db).updateMany({ personId: fromId }, { $set: { personId: toId } });
  await cachedAnswers(db).deleteMany({ personId: fromId });
  await feedback(db).updateMany(owner, owned);
  await feedback(db).updateMany({ askedBy: fromId }, { $set: { askedBy: toId } });
  for (const { _id } of await feedback(db).find({ personId: fromId }).toArray()) {
    const isMoved = await insertOnce(feedback(db).updateOne({ _id }, { $set: { personId: toId } }));
    if (!isMoved) await feedback(db).deleteOne({ _id });
  }
  // A thread that is missing is made again from its turns.
  const former = await threadsOf(db, fromId);
  await deleteThreads(db, [...former.map((id) => id.slice(0, -fromId.length) + toId), ...former]);
};

export const personalAnswers: PersonalData[] = [
  {
    name: "questions",
    async export(db, personId) {
      const own = await turns(db).find({ personId }).sort({ at: 1 }).toArray();
      return own.map(({ question, answer, at }) => ({
        at,
        question,
        answer: saidIn({ answer }),
        papers: answer.papers,
      }));
    },
    async erase(db, personId) {
      await forgetModelReplies(db, await turns(db).distinct("requestId", { personId }));
      await deleteThreads(db, await threadsOf(db, personId));
      await cachedAnswers(db).deleteMany({ personId });
      await turns(db).deleteMany({ personId });
    },
  },
  {
    name: "ratings",
    export: async (db, personId) => (await feedback(db).find({ personId }).toArray()).map(evaluationCase),
    // A colleague's rating holds a copy of the question.
    erase: (db, personId) => feedback(db).deleteMany({ $or: [{ personId }, { askedBy: personId }] }),
  },
];

/** Turns go by `forgetTurns`, and with them their lines in any summary. Graph threads hold only ids. */
export async function eraseAnswersOn(db: Db, fileId: string): Promise<void> {
  await Promise.all([
    cachedAnswers(db).deleteMany({ fileIds: fileId }),
    feedback(db).deleteMany({ openedIds: fileId }),
  ]);
}
