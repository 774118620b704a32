import { z } from "zod";
import { wholeNumber } from "./fields.ts";

export const monitoringSettings = {
  CARREL_METRICS_PORT: wholeNumber("Serves /metrics and /healthz on this port.")
    .max(65_535, "must be at most 65535")
    .optional(),
  CARREL_METRICS_HOST: z.string().default("127.0.0.1").describe("The address that serves /metrics and /healthz."),
  CARREL_TRACE_HOURS: wholeNumber("How long steps are kept for `carrel trace`; 0 keeps none.", 0).default(72),
  CARREL_LOG_SAMPLE: z.coerce
    .number({ error: "must be a number" })
    .min(0, "must be from 0 to 1")
    .max(1, "must be from 0 to 1")
    .default(0.1)
    .describe("The share of requests whose prompts and replies are logged at the debug level."),
  CARREL_STORAGE_LIMIT_MB: wholeNumber(
    "Operators are warned as the database nears this size. By default 512 on Atlas, its free tier; 0 never warns.",
    0,
  ).optional(),
};
