import { dot, unitVector } from "../models/encoders/vectors.ts";
import { type Features, TERM_BUCKETS } from "./features.ts";

/** A text as the learner weighs it. Each part has length 1, or is empty. */
export interface Point {
  columns: Int32Array;
  values: Float32Array;
  vector: Float32Array;
}

const NO_VECTOR = new Float32Array(0);

/** Weighs terms and centres vectors by a body of texts, so that what they all share counts for little. */
export class Space {
  readonly points: Point[];
  readonly width: number;
  readonly dimensions: number;
  readonly #columnOf = new Int32Array(TERM_BUCKETS);
  readonly #rarity: number[] = [];
  readonly #centre: Float32Array;

  constructor(texts: readonly Features[]) {
    const found: number[] = [];
    for (const { terms } of texts) {
      for (const term of terms) {
        const column = this.#columnOf[term] || found.push(0);
        this.#columnOf[term] = column;
        found[column - 1] = (found[column - 1] ?? 0) + 1;
      }
    }
    this.#rarity = found.map((count) => 1 + Math.log((1 + texts.length) / (1 + count)));
    this.width = found.length;
    this.dimensions = texts[0]?.vector?.length ?? 0;
    this.#centre = new Float32Array(this.dimensions).map(
      (_, at) => texts.reduce((sum, { vector }) => sum + (vector?.[at] ?? 0), 0) / (texts.length + 1),
    );
    this.points = texts.map((text) => this.place(text));
  }

  place({ terms, counts, vector }: Features): Point {
    const columns: number[] = [];
    const values: number[] = [];
    terms.forEach((term, at) => {
      const column = (this.#columnOf[term] ?? 0) - 1;
      if (column < 0) return;
      columns.push(column);
      values.push((counts[at] ?? 0) * (this.#rarity[column] ?? 0));
    });
    const centred = vector && this.dimensions > 0 && vector.map((value, at) => value - (this.#centre[at] ?? 0));
    return {
      columns: Int32Array.from(columns),
      values: unitVector(values),
      vector: centred ? unitVector(centred) : NO_VECTOR,
    };
  }
}

/** From about 0 for unrelated texts to 1 for the same. */
export function likeness(first: Point, second: Point): number {
  const weights = new Map(Array.from(first.columns, (column, at) => [column, first.values[at] ?? 0]));
  const words = second.columns.reduce(
    (sum, column, at) => sum + (weights.get(column) ?? 0) * (second.values[at] ?? 0),
    0,
  );
  return first.vector.length > 0 ? (words + dot(first.vector, second.vector)) / 2 : words;
}
