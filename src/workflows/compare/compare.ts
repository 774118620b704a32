/** The steps of a comparison, for the command and for a survey: each paper's cells, what they show together, the card. */
export { paperCells } from "./cells.ts";
export type { Comparison, PaperCells } from "./comparison.ts";
export { type Dimension, dimensionsFor } from "./dimensions.ts";
export { findFindings } from "./findings.ts";
export { renderComparison } from "./render.ts";
