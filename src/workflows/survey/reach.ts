import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { papersByKey, type Shelved } from "../../library/shelf.ts";
import { surveyFaults } from "../../wording/survey-faults.ts";
import type { ModelEnv, WorkflowEnv } from "../grounding/env.ts";
import { withinContext } from "../grounding/model-calls.ts";
import { withheld, workflowEnv } from "../read/model-access.ts";
import { withdrawPaper } from "./keeping.ts";
import { type Candidate, candidatesOf, loadSurvey, type Survey } from "./store.ts";

export interface ReadPaper extends Candidate {
  number: number;
  shelved: Shelved;
  files: HeldFile[];
}

/** What the workers after the review have before them. */
export interface Desk {
  turn: Turn;
  survey: Survey;
  papers: ReadPaper[];
  env: WorkflowEnv;
}

/**
 * The papers that were read, as the scope sees them now: over days of waiting, a file may be removed, a shelf
 * unshared, or a local model swapped for a remote one.
 */
export async function openDesk(turn: Turn, survey: Survey): Promise<Desk> {
  const { db } = turn.services;
  const read = (await candidatesOf(db, survey)).filter(({ status }) => status === "read");
  const paperIds = read.flatMap(({ paperId }) => paperId ?? []);
  const held = await papersByKey(db, await turn.scope(), paperIds);
  const papers: ReadPaper[] = [];
  for (const paper of read) {
    const { paperId = "", fileIds = [], number = 0 } = paper;
    const shelved = held.find((one) => one.paper.keys.includes(paperId));
    const files = fileIds.flatMap((id) => shelved?.files.find(({ fileId }) => fileId === id) ?? []);
    if (shelved && files.length === fileIds.length) {
      if (!papers.some((other) => other.shelved === shelved)) papers.push({ ...paper, number, shelved, files });
    } else if (fileIds.some((id) => survey.privateFileIds.includes(id))) {
      throw new CarrelError("file_removed", surveyFaults.outOfReach);
    } else {
      await withdrawPaper(db, paper);
      return openDesk(turn, await loadSurvey(db, survey._id));
    }
  }
  if (papers.length === 0) throw new CarrelError("no_papers", surveyFaults.noneRead(surveyFaults.removed));
  const files = papers.flatMap((paper) => paper.files);
  return { turn, survey, papers, env: workflowEnv(turn, files) };
}

/** The outline and the findings mix all the papers, so one file that is withheld stops every call. */
export function checkCleared({ turn, papers }: Desk): void {
  const guarded = papers.find(({ files }) => withheld(turn, files).length > 0);
  if (guarded) throw new CarrelError("model_not_cleared", surveyFaults.nowGuarded(turn.commandLine("read")));
}

export function withWriter<Result>(desk: Desk, work: (env: ModelEnv) => Promise<Result>): Promise<Result> {
  checkCleared(desk);
  if (!desk.env.model) throw new CarrelError("model_missing", surveyFaults.modelGone);
  return withinContext(desk.env, desk.env.model, work);
}
