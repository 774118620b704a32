import { denseDot } from "./sparse.ts";

const MOST_SWEEPS = 12;
/** A cosine below this is rounding. */
const AT_RIGHT_ANGLES = 1e-5;

/** Turns two vectors in their plane until they stand at right angles. Says whether they had to move. */
function turnApart(first: Float32Array, second: Float32Array): boolean {
  const [own, other, shared] = [denseDot(first, first), denseDot(second, second), denseDot(first, second)];
  if (Math.abs(shared) <= AT_RIGHT_ANGLES * Math.sqrt(own * other)) return false;
  const angle = Math.atan2(2 * shared, own - other) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (let at = 0; at < first.length; at++) {
    const value = first[at] as number;
    first[at] = cos * value + sin * (second[at] as number);
    second[at] = cos * (second[at] as number) - sin * value;
  }
  return true;
}

/** A covariance matrix's eigenvectors by Jacobi's one-sided method: each as long as its value, the longest first. */
export function principalAxes(covariance: readonly Float32Array[]): Float32Array[] {
  const axes = covariance.map((row) => row.slice());
  for (let sweep = 0, moved = true; moved && sweep < MOST_SWEEPS; sweep++) {
    moved = false;
    for (const [at, first] of axes.entries()) {
      for (const second of axes.slice(at + 1)) moved = turnApart(first, second) || moved;
    }
  }
  return axes.sort((a, b) => denseDot(b, b) - denseDot(a, a));
}
