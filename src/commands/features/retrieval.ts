import { catchUpJob, embedJob } from "../../retrieval/index/background.ts";
import { eraseIndex } from "../../retrieval/index/index-words.ts";
import type { Feature } from "../command.ts";

export const retrieval: Feature = {
  jobs: [embedJob, catchUpJob],
  fileErasers: [eraseIndex],
};
