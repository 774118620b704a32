// Ranking spends its time in these loops. The busiest take four values a step, and all assert their indexes: a default
// for a missing value makes them twice as slow.

/** A vector that is zero but for a few columns, which are in order. */
export interface Sparse {
  columns: Int32Array;
  values: Float32Array;
}

export function denseDot(first: Float32Array, second: Float32Array): number {
  const length = Math.min(first.length, second.length);
  let sum = 0;
  let at = 0;
  for (; at + 3 < length; at += 4) {
    sum +=
      (first[at] as number) * (second[at] as number) +
      (first[at + 1] as number) * (second[at + 1] as number) +
      ((first[at + 2] as number) * (second[at + 2] as number) + (first[at + 3] as number) * (second[at + 3] as number));
  }
  for (; at < length; at++) sum += (first[at] as number) * (second[at] as number);
  return sum;
}

export function sparseDot({ columns, values }: Sparse, dense: Float32Array): number {
  let sum = 0;
  let at = 0;
  for (; at + 3 < columns.length; at += 4) {
    sum +=
      (values[at] as number) * (dense[columns[at] as number] as number) +
      (values[at + 1] as number) * (dense[columns[at + 1] as number] as number) +
      ((values[at + 2] as number) * (dense[columns[at + 2] as number] as number) +
        (values[at + 3] as number) * (dense[columns[at + 3] as number] as number));
  }
  for (; at < columns.length; at++) sum += (values[at] as number) * (dense[columns[at] as number] as number);
  return sum;
}

export function dotOfSparse(first: Sparse, second: Sparse): number {
  let sum = 0;
  for (let at = 0, other = 0; at < first.columns.length && other < second.columns.length; ) {
    const lead = (first.columns[at] as number) - (second.columns[other] as number);
    if (lead === 0) sum += (first.values[at] as number) * (second.values[other] as number);
    if (lead <= 0) at++;
    if (lead >= 0) other++;
  }
  return sum;
}

export function addSparse(sum: Float32Array, { columns, values }: Sparse, times: number): void {
  for (let at = 0; at < columns.length; at++) {
    const column = columns[at] as number;
    sum[column] = (sum[column] as number) + times * (values[at] as number);
  }
}

export function addDense(sum: Float32Array, vector: Float32Array, times: number): void {
  const length = Math.min(sum.length, vector.length);
  for (let at = 0; at < length; at++) sum[at] = (sum[at] as number) + times * (vector[at] as number);
}

/** Adds those of a matrix's rows that the sparse vector names, each times its value. The rows are as long as `sum`. */
export function addRows(sum: Float32Array, { columns, values }: Sparse, matrix: Float32Array): void {
  const { length } = sum;
  let at = 0;
  for (; at + 3 < columns.length; at += 4) {
    const a = (columns[at] as number) * length;
    const b = (columns[at + 1] as number) * length;
    const c = (columns[at + 2] as number) * length;
    const d = (columns[at + 3] as number) * length;
    const timesA = values[at] as number;
    const timesB = values[at + 1] as number;
    const timesC = values[at + 2] as number;
    const timesD = values[at + 3] as number;
    for (let place = 0; place < length; place++) {
      sum[place] =
        (sum[place] as number) +
        (timesA * (matrix[a + place] as number) + timesB * (matrix[b + place] as number)) +
        (timesC * (matrix[c + place] as number) + timesD * (matrix[d + place] as number));
    }
  }
  for (; at < columns.length; at++) {
    const start = (columns[at] as number) * length;
    const times = values[at] as number;
    for (let place = 0; place < length; place++)
      sum[place] = (sum[place] as number) + times * (matrix[start + place] as number);
  }
}

/** The same matrix, a vector for each column. */
export function byColumn(rows: readonly Sparse[], width: number): Sparse[] {
  const starts = new Int32Array(width + 1);
  for (const { columns } of rows) for (const column of columns) starts[column + 1] = (starts[column + 1] as number) + 1;
  for (let column = 0; column < width; column++)
    starts[column + 1] = (starts[column + 1] as number) + (starts[column] as number);
  const all = { columns: new Int32Array(starts[width] ?? 0), values: new Float32Array(starts[width] ?? 0) };
  const free = starts.slice();
  for (const [row, { columns, values }] of rows.entries()) {
    for (let at = 0; at < columns.length; at++) {
      const place = free[columns[at] as number] as number;
      free[columns[at] as number] = place + 1;
      all.columns[place] = row;
      all.values[place] = values[at] as number;
    }
  }
  return Array.from({ length: width }, (_, column) => ({
    columns: all.columns.subarray(starts[column], starts[column + 1]),
    values: all.values.subarray(starts[column], starts[column + 1]),
  }));
}
