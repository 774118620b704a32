import { textOf } from "../citations/reference-list.ts";
import { type Part, runsOf } from "./layout.ts";

const LEAST_CHARACTERS = 10;

/** Each column's share of a table's width. It grows slowly with its text, so that no column is squeezed out. */
export function columnShares({ header, rows }: Extract<Part, { kind: "table" }>): number[] {
  const weights = header.map((title, column) => {
    const lengths = rows.map((row) => textOf(runsOf(row[column] ?? [])).length);
    return Math.sqrt(Math.max(LEAST_CHARACTERS, title.length, ...lengths));
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
