/** A vector that is zero but for a few columns. */
export interface Sparse {
  columns: Int32Array;
  values: Float32Array;
}

export function sparseDot({ columns, values }: Sparse, dense: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < columns.length; at++) sum += (values[at] ?? 0) * (dense[columns[at] ?? 0] ?? 0);
  return sum;
}

export function addSparse(sum: Float32Array, { columns, values }: Sparse, times: number): void {
  for (let at = 0; at < columns.length; at++) {
    const column = columns[at] ?? 0;
    sum[column] = (sum[column] ?? 0) + times * (values[at] ?? 0);
  }
}

export function addDense(sum: Float32Array, vector: Float32Array, times: number): void {
  const length = Math.min(sum.length, vector.length);
  // Ranking spends most of its time here, and a default for a missing value makes it twice as slow.
  for (let at = 0; at < length; at++) sum[at] = (sum[at] as number) + times * (vector[at] as number);
}
