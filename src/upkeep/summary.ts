import type { Frame } from "./backup-file.ts";

/** What a backup holds. */
export interface Summary {
  format: number;
  schema: number;
  madeAt: Date;
  collections: number;
  rows: number;
  /** Whether all of it was read at one instant. */
  consistent: boolean;
}

export const emptySummary = (): Summary => ({
  format: 0,
  schema: 0,
  madeAt: new Date(0),
  collections: 0,
  rows: 0,
  consistent: true,
});

export function addToSummary(summary: Summary, frame: Frame): void {
  if (frame.kind === "header")
    Object.assign(summary, { format: frame.format, schema: frame.schema, madeAt: frame.madeAt });
  else if (frame.kind === "collection") summary.collections++;
  else if (frame.kind === "rows") summary.rows += frame.rows.length;
  else summary.consistent = frame.snapshots === 1;
}

/** Told after each frame, so that a long run can show that it is alive. */
export type OnProgress = (rowsDone: number) => void;
