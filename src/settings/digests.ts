import { z } from "zod";
import { address, wholeNumber } from "./fields.ts";

function isZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

export const digestSettings = {
  CARREL_ARXIV_RSS_URL: address("arXiv's announcement feeds.").default("https://rss.arxiv.org"),
  CARREL_DIGEST_ZONE: z
    .string()
    .refine(isZone, "must be a time zone, such as Europe/Berlin")
    .optional()
    .describe("The time zone of a new digest. By default it is this machine's."),
  CARREL_QUEUED_READS_AT_ONCE: wholeNumber("How many reads queued from digests one process runs at once.").default(1),
};
