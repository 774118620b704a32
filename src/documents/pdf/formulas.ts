/** Keeps a formula's fractions, limits and tall brackets on its line, in the order in which they were written. */
import { type Line, lineOf } from "./lines.ts";

const MATHEMATICS = /[=<>+|\p{Script=Greek}\u2190-\u22ff\u{1d400}-\u{1d7ff}]/u;
const WORDS = /\p{L}{4}.*\p{L}{3}|[\u3400-\u9fff]{2}/u;

interface Cluster {
  pieces: Line[];
  /** The piece whose baseline the others hang round. */
  main: Line;
  left: number;
  right: number;
  hasWords: boolean;
  hasMathematics: boolean;
}

const hasWords = (piece: Line): boolean => WORDS.test(piece.text.replace(/[\^_]\{[^}]*\}/g, ""));

export function gatherFormulas(pieces: Line[], laneOf: (line: Line) => number): Line[] {
  const clusters: Cluster[] = [];
  for (const piece of pieces) {
    const cluster = clusters.at(-1);
    const [words, mathematics] = [hasWords(piece), MATHEMATICS.test(piece.text)];
    const sameLane = cluster && [-1, laneOf(piece)].includes(laneOf(cluster.main));
    if (!cluster || !sameLane || !(mathematics || cluster.hasMathematics) || !hangsOn(piece, words, cluster)) {
      clusters.push({
        pieces: [piece],
        main: piece,
        left: piece.left,
        right: piece.right,
        hasWords: words,
        hasMathematics: mathematics,
      });
      continue;
    }
    cluster.pieces.push(piece);
    if (!cluster.hasWords && !cluster.main.text.includes("=") && (words || piece.text.includes("=")))
      cluster.main = piece;
    cluster.right = Math.max(cluster.right, piece.right);
    cluster.hasWords ||= words;
    cluster.hasMathematics = true;
  }
  return clusters.flatMap(({ pieces, main }) => {
    const whole =
      pieces.length > 1 &&
      lineOf(
        pieces.flatMap((piece) => piece.runs),
        main.page,
      );
    return whole ? { ...whole, y: main.y, size: Math.max(main.size, whole.size) } : pieces;
  });
}

function hangsOn(piece: Line, words: boolean, cluster: Cluster): boolean {
  const em = Math.max(piece.size, cluster.main.size);
  const rise = Math.abs(piece.y - cluster.main.y) / em;
  const step = (piece.left - cluster.right) / em;
  if (step > 2.5) return false;
  if (words) return step > -1 && rise < (cluster.hasWords ? 0.3 : 1.7);
  if (cluster.hasWords) return step > -5 && rise < (step > -1 ? 2.2 : 0.8);
  // A denominator steps back under its numerator; the next row of a derivation begins with a relation.
  const nextRow =
    piece.y > cluster.main.y + em && /^\S{0,12} ?[=≤≥≈<>+−]/.test(piece.text) && piece.size > 0.9 * em && step < -3;
  return !nextRow && rise < (Math.abs(step) < 1 ? 3.5 : 2.6) && step > -20 && piece.left > cluster.left - 1.5 * em;
}
