import { channelKey } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import type { HeldFile } from "../../library/holdings.ts";
import type { WorkflowEnv } from "../grounding/env.ts";

/** The files that may not go to the model that is set, because it is remote and their sender has not agreed. */
export function withheld(turn: Turn, files: HeldFile[]): HeldFile[] {
  const model = turn.services.models.writer;
  return model?.remote ? files.filter(({ guard }) => guard && !guard.clearedFor.includes(model.provider)) : [];
}

/** The only way in which a workflow gets a model, so that none is ever given one along with a withheld file. */
export function workflowEnv(turn: Turn, files: HeldFile[]): WorkflowEnv {
  const { db, models } = turn.services;
  const { id, personId, place } = turn.request;
  const model =
    withheld(turn, files).length > 0 ? undefined : models.writerFor({ personId, channel: channelKey(place) });
  return { db, log: turn.log, model, requestId: id, signal: turn.signal };
}
