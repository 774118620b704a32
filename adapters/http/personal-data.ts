import type { Db } from "mongodb";
import type { PersonalData } from "../../src/commands/command.ts";
import { currentPerson } from "../../src/library/people.ts";
import { deleteCard, storedCards } from "./cards.ts";
import { discardFiles, keptFiles } from "./kept-files.ts";
import { tasks } from "./tasks.ts";

async function tasksOf(db: Db, personId: string) {
  const accounts = (await currentPerson(db, personId))?.accounts ?? [];
  return tasks(db)
    .find({ account: { $in: accounts } })
    .toArray();
}

export const apiTasksData: PersonalData = {
  name: "apiTasks",
  async export(db, personId) {
    return (await tasksOf(db, personId)).map(({ _id, conversation, createdAt }) => ({
      id: _id,
      conversation,
      createdAt,
    }));
  },
  async erase(db, personId) {
    const theirs = { $in: (await tasksOf(db, personId)).map(({ _id }) => _id) };
    for (const id of await storedCards(db).distinct("_id", { taskId: theirs })) await deleteCard(db, id);
    await discardFiles(db, await keptFiles(db).distinct("_id", { uploadedFor: theirs }));
    await tasks(db).deleteMany({ _id: theirs });
  },
};
