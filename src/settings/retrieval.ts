import { z } from "zod";
import { wholeNumber } from "./fields.ts";

export const retrievalSettings = {
  CARREL_VECTOR_SEARCH: z
    .enum(["auto", "exact"])
    .default("auto")
    .describe("auto uses Atlas Vector Search where the server has it. exact never does."),
  CARREL_SEARCH_CACHE_MB: wholeNumber("Memory for the search index in one process, in megabytes.").default(512),
};
