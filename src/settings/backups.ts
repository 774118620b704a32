import { text, wholeNumber } from "./fields.ts";

export const backupSettings = {
  CARREL_BACKUP_HOURS: wholeNumber(
    "Hours between the backups that `serve` makes. Without it, it makes none.",
  ).optional(),
  CARREL_BACKUP_DIR: text("The folder for backups. Without it, `backups` in CARREL_DATA_DIR."),
  CARREL_BACKUP_KEEP: wholeNumber("How many scheduled backups are kept.").default(7),
  CARREL_BUTTON_DAYS: wholeNumber("How many days a message's buttons and reactions go on working.").default(365),
};
