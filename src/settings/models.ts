import { z } from "zod";
import { address, flag, text, wholeNumber } from "./fields.ts";

export const modelSettings = {
  OPENAI_API_KEY: text("The key for OpenAI, or for the server at OPENAI_BASE_URL."),
  OPENAI_BASE_URL: address("Any OpenAI-compatible server.").optional(),
  CARREL_MODEL: text("The model's name. Without it, Carrel picks from the server's list."),
  CARREL_CHEAP_MODEL: text("A cheaper model on the same server, for routing and triage."),
  CARREL_VISION_MODEL: text("A model on the same server that reads pictures, for hard formulas and tables."),
  CARREL_VISION_REGIONS: wholeNumber("How many regions of one paper may go to the vision model.", 0).default(12),
  CARREL_CONTEXT_TOKENS: wholeNumber("The model's context size, where the server does not state it.", 1024).optional(),
  CARREL_MODEL_CALLS_AT_ONCE: wholeNumber("Model calls that one process makes at the same time.").default(8),
  CARREL_MODEL_TIMEOUT_MS: wholeNumber(
    "The wait for one reply: by default 5 minutes, or an hour on loopback.",
  ).optional(),
  CARREL_MODEL_REMOTE: flag("Whether the model counts as remote. By default, only loopback is local.").optional(),
  CARREL_REASONING_TOKENS: wholeNumber("Extra room for a model that thinks before it replies.", 0).default(8000),
  CARREL_REASONING_EFFORT: text("Sent as reasoning_effort, such as low."),
  CARREL_TEMPERATURE: z.coerce
    .number({ error: "must be a number" })
    .min(0)
    .max(2)
    .optional()
    .describe("The sampling temperature. Without it, the server's own applies."),
};
