import envPaths from "env-paths";
import { z } from "zod";
import { commaList, text, wholeNumber } from "./fields.ts";

const folders = envPaths("carrel", { suffix: "" });

export const coreSettings = {
  CARREL_DATA_DIR: z.string().default(folders.data).describe("Holds the managed database and the terminal's log."),
  CARREL_CACHE_DIR: z.string().default(folders.cache).describe("Holds downloaded programs and models."),
  MONGODB_URI: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\//, "must start with mongodb:// or mongodb+srv://")
    .optional()
    .describe("Atlas or any replica set. Without it, Carrel runs its own mongod."),
  CARREL_MONGOD: text("The mongod program to run. Without it, Carrel finds or fetches one."),
  CARREL_LANGUAGE: z.enum(["en", "zh"]).default("en").describe("Carrel's language when nothing else tells."),
  CARREL_LOG_LEVEL: z
    .enum(["trace", "debug", "info", "warn", "error", "silent"])
    .default("info")
    .describe("How much is logged."),
  CARREL_LEASE_MS: wholeNumber("How long a silent process keeps its work before another takes over.", 500).default(
    30_000,
  ),
  CARREL_RETRY_MS: wholeNumber("The first wait before a retry; later waits are longer.").default(2000),
  CARREL_PACE_FACTOR: z.coerce
    .number({ error: "must be a number" })
    .positive("must be above 0")
    .default(1)
    .describe("Multiplies the waits that keep Carrel within the chat platforms' rate limits."),
  CARREL_READS_AT_ONCE: wholeNumber("Papers that one process reads at the same time.").default(4),
};

export const accessSettings = {
  CARREL_ALLOW: commaList("Discord and Telegram servers, chats and people to serve, as discord:ID or telegram:ID."),
  CARREL_OPERATORS: commaList("Accounts that run this Carrel, as slack:ID, discord:ID or telegram:ID."),
};

export const limitSettings = {
  CARREL_MAX_PDF_MB: wholeNumber("The largest PDF, in megabytes.").default(100),
  CARREL_MAX_PDF_PAGES: wholeNumber("The longest PDF, in pages.").default(2000),
  CARREL_PARSE_MEMORY_MB: wholeNumber("Memory for one parse, in megabytes.").default(1024),
  CARREL_PARSE_MS_PER_PAGE: wholeNumber("Time for one parse, for each page.").default(2000),
  CARREL_REQUESTS_PER_MINUTE: wholeNumber("Requests from one person in a minute.").default(30),
};
