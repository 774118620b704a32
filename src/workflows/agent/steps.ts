import type { Db } from "mongodb";
import type { PersonalData } from "../../commands/command.ts";
import { forgetModelReplies } from "../../models/models.ts";
import { defineCollection, EXPIRY_INDEX, inDays } from "../../storage/collections.ts";
import type { Call } from "./tool.ts";

/** As long as a model's replies are kept. */
const KEPT_DAYS = 3;

export interface Observation {
  /** What the planner is told. It holds nothing of a file that is withheld from the model. */
  text: string;
  found?: string[];
  sawPrivate?: boolean;
  /** Why the call failed, in the person's language. */
  failure?: { code: string; message: string };
}

export interface Step {
  call: Call;
  /** The tools that were intended when this call was chosen. */
  plan: string[];
  observation?: Observation;
}

interface StepRow extends Step {
  _id: string;
  requestId: string;
  number: number;
  personId: string;
  fileIds: string[];
  expiresAt: Date;
}

/** What a run has done so far, from which it goes on after a crash. */
const stepRows = defineCollection<StepRow>("agentSteps", [
  { key: { requestId: 1, number: 1 } },
  { key: { personId: 1 } },
  { key: { fileIds: 1 } },
  EXPIRY_INDEX,
]);

type Run = { id: string; personId: string };

export function stepsOf(db: Db, { id }: Run): Promise<Step[]> {
  return stepRows(db).find({ requestId: id }).sort({ number: 1 }).toArray();
}

export async function keepStep(db: Db, { id, personId }: Run, number: number, step: Step, fileIds: string[] = []) {
  const row = { ...step, requestId: id, number, personId, fileIds, expiresAt: inDays(KEPT_DAYS) };
  await stepRows(db).replaceOne({ _id: `${id} ${number}` }, row, { upsert: true });
}

/** A later step may repeat what an earlier one read, so whole runs go. */
async function forgetRuns(db: Db, filter: { fileIds: string } | { personId: string }): Promise<void> {
  const requestIds = await stepRows(db).distinct("requestId", filter);
  await forgetModelReplies(db, requestIds);
  await stepRows(db).deleteMany({ requestId: { $in: requestIds } });
}

export const forgetStepsOnFile = (db: Db, fileId: string): Promise<void> => forgetRuns(db, { fileIds: fileId });

export async function moveSteps(db: Db, fromId: string, personId: string): Promise<void> {
  await stepRows(db).updateMany({ personId: fromId }, { $set: { personId } });
}

export const personalSteps: PersonalData = {
  name: "toolCalls",
  export: async (db, personId) => (await stepRows(db).find({ personId }).toArray()).map(({ call }) => call),
  erase: (db, personId) => forgetRuns(db, { personId }),
};
