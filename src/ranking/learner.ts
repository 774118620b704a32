import type { Point, Space } from "./space.ts";

export interface Example {
  point: Point;
  /** Above 0 for a wanted text and below for an unwanted one. A vote is 1 or -1. */
  weight: number;
}

/** Scores a point by how much nearer it is to the wanted texts than to the unwanted and the unrated. */
export function train(space: Space, examples: Example[]): (point: Point) => number {
  const words = new Float32Array(space.width);
  const meaning = new Float32Array(space.dimensions);
  for (const { point, weight } of examples) {
    point.columns.forEach((column, at) => {
      words[column] = (words[column] ?? 0) + weight * (point.values[at] ?? 0);
    });
    point.vector.forEach((value, at) => {
      meaning[at] = (meaning[at] ?? 0) + 0.2 * weight * value;
    });
  }
  return ({ columns, values, vector }) =>
    columns.reduce((sum, column, at) => sum + (words[column] ?? 0) * (values[at] ?? 0), 0) +
    vector.reduce((sum, value, at) => sum + value * (meaning[at] ?? 0), 0);
}
