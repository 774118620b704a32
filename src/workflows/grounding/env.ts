import type { Db } from "mongodb";
import type { Logger } from "pino";
import type { ChatModel } from "../../models/chat-model.ts";

export interface WorkflowEnv {
  db: Db;
  log: Logger;
  model: ChatModel | undefined;
  requestId: string;
  signal?: AbortSignal | undefined;
}

/** A model with the size of the context that prompts are planned for. */
export interface ModelEnv extends WorkflowEnv {
  model: ChatModel;
  contextTokens: number;
}
