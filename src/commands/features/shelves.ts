import { forgetJob } from "../../library/forget/job.ts";
import { morePapersAction } from "../../library/query-card.ts";
import { removeAction } from "../../workflows/review/remove.ts";
import type { Feature } from "../command.ts";
import { forget, forgetActions } from "../forget.ts";
import { shareAction } from "../library/sharing.ts";
import { library } from "../library.ts";
import { remove } from "../remove.ts";

export const shelves: Feature = {
  commands: [library, remove, forget],
  actions: [removeAction, morePapersAction, shareAction, ...forgetActions],
  jobs: [forgetJob],
};
