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
  for (let at = 0; at < vector.length; at++) sum[at] = (sum[at] ?? 0) + times * (vector[at] ?? 0);
}
