/** Insertions, deletions and changes count 1, and so does a swap of neighbours. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 0.9 : Number.POSITIVE_INFINITY;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}

const folded = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Up to three choices that a mistyped word may have meant. A zone may be named by its city alone. */
export function closest(typed: string, choices: string[]): string[] {
  const wanted = folded(typed.slice(0, 60));
  const distances = choices.map((choice) =>
    Math.min(...[choice, choice.split("/").at(-1) ?? ""].map((form) => editDistance(wanted, folded(form)))),
  );
  const least = Math.min(...distances);
  return least > Math.max(1, wanted.length / 3) ? [] : choices.filter((_, at) => distances[at] === least).slice(0, 3);
}
