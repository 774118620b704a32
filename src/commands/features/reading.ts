import { arxivHtmlJob } from "../../workflows/pictures/arxiv-html.ts";
import { keyFigureJob } from "../../workflows/pictures/key-figure.ts";
import { sourceAction } from "../../workflows/pictures/source-button.ts";
import { consentAction } from "../../workflows/read/consent.ts";
import { readJob } from "../../workflows/read/job.ts";
import { acceptOfferAction } from "../../workflows/read/offers.ts";
import { resumeAction } from "../../workflows/read/start.ts";
import { lockedUploadsData, mergeLockedUploads } from "../../workflows/read/unlock.ts";
import { rewriteActions, rewriteJob } from "../../workflows/review/rewrite.ts";
import { verdictActions } from "../../workflows/review/verdicts.ts";
import { cancel } from "../cancel.ts";
import type { Feature } from "../command.ts";
import { note } from "../note.ts";
import { read } from "../read.ts";
import { show } from "../show.ts";
import { unlock } from "../unlock.ts";
import { uploads } from "../uploads.ts";
import { welcomeJob } from "../welcome.ts";

export const reading: Feature = {
  commands: [read, note, show, unlock, cancel, uploads],
  actions: [resumeAction, acceptOfferAction, consentAction, sourceAction, ...verdictActions, ...rewriteActions],
  jobs: [readJob, rewriteJob, keyFigureJob, arxivHtmlJob, welcomeJob],
  personMergers: [mergeLockedUploads],
  personalData: [lockedUploadsData],
};
