import { compareJob, retryCompareAction } from "../../workflows/compare/job.ts";
import { cite, citeJob } from "../cite.ts";
import type { Feature } from "../command.ts";
import { compare } from "../compare.ts";

export const comparing: Feature = {
  commands: [compare, cite],
  actions: [retryCompareAction],
  jobs: [compareJob, citeJob],
};
