import { moreAction, searchJob, taskAction } from "../../workflows/search/job.ts";
import { forgetListsOnFile, moveLists, personalSearches } from "../../workflows/search/last-search.ts";
import { readResultAction } from "../../workflows/search/result-lines.ts";
import type { Feature } from "../command.ts";
import { related } from "../related.ts";
import { search } from "../search.ts";

export const searching: Feature = {
  commands: [search, related],
  actions: [readResultAction, moreAction, taskAction],
  jobs: [searchJob],
  personMergers: [moveLists],
  personalData: [personalSearches],
  fileErasers: [forgetListsOnFile],
};
