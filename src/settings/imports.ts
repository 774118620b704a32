import { wholeNumber } from "./fields.ts";

export const importSettings = {
  CARREL_MAX_IMPORT_MB: wholeNumber("The size of one import or archive, unpacked, in megabytes.").default(2048),
  CARREL_MAX_IMPORT_FILES: wholeNumber("Files in one import or archive.").default(5000),
  CARREL_MAX_IMPORT_RECORDS: wholeNumber("Records in one import.").default(50_000),
  CARREL_IMPORT_FETCHES: wholeNumber("Past this many records, an import fetches PDFs only if told to.", 0).default(500),
  CARREL_IMPORTS_AT_ONCE: wholeNumber("Imports that one process works on at the same time.").default(2),
};
