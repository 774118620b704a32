/** The steps of a comparison, for the command and for a survey: each paper's cells, what they show together, the card. */
export { type CellOptions, paperCells } from "./cells.ts";
export type { Cell, Comparison, Findings, Measure, PaperCells, Relation, Warning } from "./comparison.ts";
export { type Dimension, dimensionsFor } from "./dimensions.ts";
export { findFindings } from "./findings.ts";
export { comparisonTables, type RenderedComparison, renderComparison } from "./render.ts";
