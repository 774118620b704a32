const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** Terms, each with how much it counts. */
export type Query = ReadonlyMap<string, number>;

export interface LexicalIndex {
  /** How rare a term is. One that stands nowhere is the rarest. */
  rarity(term: string): number;
  /** A score for each text, in their order. */
  scores(query: Query): number[];
}

export function indexTerms(texts: readonly (readonly string[])[]): LexicalIndex {
  const postings = new Map<string, Map<number, number>>();
  texts.forEach((terms, index) => {
    for (const term of terms) {
      const counts = postings.get(term) ?? new Map<number, number>();
      postings.set(term, counts.set(index, (counts.get(index) ?? 0) + 1));
    }
  });
  const meanLength = texts.reduce((sum, terms) => sum + terms.length, 0) / texts.length;
  const rarity = (term: string): number => {
    const found = postings.get(term)?.size ?? 0;
    return Math.log(1 + (texts.length - found + 0.5) / (found + 0.5));
  };
  const scores = (query: Query): number[] => {
    const totals = texts.map(() => 0);
    for (const [term, weight] of query) {
      for (const [index, count] of postings.get(term) ?? []) {
        const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * (texts[index]?.length ?? 0)) / meanLength;
        const gain = (count * (SATURATION + 1)) / (count + SATURATION * length);
        totals[index] = (totals[index] ?? 0) + weight * rarity(term) * gain;
      }
    }
    return totals;
  };
  return { rarity, scores };
}
