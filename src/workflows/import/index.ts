/**
 * For work that starts with an import. In its command: `takeFiles`, then `openImport`, or `previewImport` for a dry
 * run. In its job: `runImport`, then `importedPaperIds` and `importReport`.
 */
export { takeFiles } from "./inputs.ts";
export { importedPaperIds } from "./outcome.ts";
export { type ImportPreview, previewImport } from "./preview.ts";
export { importReport } from "./report.ts";
export { openImport, runImport } from "./run.ts";
