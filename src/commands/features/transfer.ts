import { exportJob } from "../../workflows/export/job.ts";
import { importJob, previewJob } from "../../workflows/import/job.ts";
import { eraseImportItems, importsData, mergeImports } from "../../workflows/import/store.ts";
import type { Feature } from "../command.ts";
import { exportCommand } from "../export.ts";
import { importCommand } from "../import.ts";

export const transfer: Feature = {
  commands: [importCommand, exportCommand],
  jobs: [importJob, previewJob, exportJob],
  personMergers: [mergeImports],
  personalData: [importsData],
  fileErasers: [eraseImportItems],
};
