import { wholeNumber } from "./fields.ts";

export const workerSettings = {
  CARREL_CONVERSATIONS_AT_ONCE: wholeNumber("Conversations that one process answers at the same time.").default(32),
  CARREL_DRAIN_MS: wholeNumber("How long running work may go on after SIGTERM before it is handed back.", 0).default(
    20_000,
  ),
};
