import type { Citation, Claim } from "../../citations/citation.ts";
import type { Setback } from "../grounding/model-calls.ts";
import type { Dimension } from "./dimensions.ts";

/** What one paper says on one dimension. With no claims, `gap` says why. */
export interface Cell {
  claims: Claim[];
  /** "not_found": no model read the paper, and no sentence fitted. "unverified": the model's claims failed the check. */
  gap?: "not_reported" | "not_found" | "unverified";
}

/** A number that a paper reports for its own work. The words are the paper's; "" stands for one that it lacks. */
export interface Measure {
  system: string;
  metric: string;
  dataSet: string;
  split: string;
  unit: string;
  value: number;
  written: string;
  citation: Citation;
}

/** Plain data, which can be stored. It holds quotes, so it stays out of checkpoints. */
export interface PaperCells {
  paperId: string;
  title: string;
  /** One for each dimension, in their order. */
  cells: Cell[];
  measures: Measure[];
  writtenBy: "model" | "extracts";
  /** False when the paper was read without a model. Its cells are then kept from the model that relates the others. */
  openToModel: boolean;
  /** Why a model left only extracts. */
  setback?: Setback;
}

/** A model's reading of several papers' cells. */
export interface Relation {
  text: string;
  /** The checked claims that it rests on, from two papers or more. */
  claims: Claim[];
}

/** Numbers that look alike and cannot be compared. */
export interface Warning {
  differs: "dataSet" | "split" | "unit";
  metric: string;
  /** The data set that they share, when they differ in something else. */
  dataSet: string;
  sides: { value: string; paperIds: string[] }[];
}

export interface Findings {
  agreements: Relation[];
  contradictions: Relation[];
  warnings: Warning[];
  /** "partly": some papers or replies were left out. */
  sought: "yes" | "partly" | "no";
}

export interface Comparison {
  dimensions: Dimension[];
  papers: PaperCells[];
  findings: Findings;
}
