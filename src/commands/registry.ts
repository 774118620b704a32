import type { CommandListing } from "../chat/adapter.ts";
import { drainJob } from "../chat/drain.ts";
import { askAction, promptQuestionAction, waitingQuestionJob } from "../workflows/converse/ask.ts";
import { consentAction } from "../workflows/read/choices.ts";
import { readJob } from "../workflows/read/job.ts";
import { acceptOfferAction } from "../workflows/read/offers.ts";
import { resumeAction } from "../workflows/read/start.ts";
import { removeAction } from "../workflows/review/remove.ts";
import { rewriteActions, rewriteJob } from "../workflows/review/rewrite.ts";
import { verdictActions } from "../workflows/review/verdicts.ts";
import { allow, deny } from "./allow.ts";
import { ask } from "./ask.ts";
import { cancel } from "./cancel.ts";
import { clear } from "./clear.ts";
import type { Registry } from "./command.ts";
import { help } from "./help.ts";
import { language } from "./language.ts";
import { library } from "./library.ts";
import { link } from "./link.ts";
import { mute, unmute } from "./mute.ts";
import { note } from "./note.ts";
import { read } from "./read.ts";
import { remove } from "./remove.ts";
import { token } from "./token.ts";
import { uploads } from "./uploads.ts";

/** Everything that Carrel can be asked to do. Help, the command line and each platform's menu are made from it. */
export const registry: Registry = {
  commands: [
    read,
    ask,
    library,
    note,
    remove,
    cancel,
    clear,
    mute,
    unmute,
    uploads,
    language,
    link,
    allow,
    deny,
    token,
    help,
  ],
  actions: [
    resumeAction,
    acceptOfferAction,
    consentAction,
    askAction,
    promptQuestionAction,
    removeAction,
    ...verdictActions,
    ...rewriteActions,
  ],
  jobs: [drainJob, readJob, rewriteJob, waitingQuestionJob],
  personMergers: [],
};

export function commandListings(): CommandListing[] {
  return registry.commands.map(({ name, summary, usage = "", takesFile = false, takesPaper = false }) => ({
    name,
    summary,
    usage,
    takesFile,
    takesPaper,
  }));
}
