import { catchUpJob, embedJob } from "../../retrieval/index/background.ts";
import { eraseIndex } from "../../retrieval/index/index-words.ts";
import type { Feature } from "../command.ts";
import { finishIndexJob, indexLibrary } from "../index-library.ts";

export const retrieval: Feature = {
  commands: [indexLibrary],
  jobs: [embedJob, catchUpJob, finishIndexJob],
  fileErasers: [eraseIndex],
};
