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

/** How rare a term is that `found` of `total` texts have. */
export const rarityOf = (found: number, total: number): number => Math.log(1 + (total - found + 0.5) / (found + 0.5));

/** What `count` uses of a term are worth, in a text of this length relative to the mean. */
export const gainOf = (count: number, length: number): number =>
  (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length));

export function indexTerms(texts: readonly (readonly string[])[]): LexicalIndex {
  const postings = new Map<string, Map<number, number>>();
  texts.forEach((terms, index) => {
    for (const term of terms) {
      const counts = postings.get(term) ?? new Map<number, number>();
      postings.set(term, counts.set(index, (counts.get(index) ?? 0) + 1));
    }
  });
  const meanLength = texts.reduce((sum, terms) => sum + terms.length, 0) / texts.length;
  const rarity = (term: string): number => rarityOf(postings.get(term)?.size ?? 0, texts.length);
  const scores = (query: Query): number[] => {
    const totals = texts.map(() => 0);
    for (const [term, weight] of query) {
      for (const [index, count] of postings.get(term) ?? []) {
        const gain = gainOf(count, (texts[index]?.length ?? 0) / meanLength);
        totals[index] = (totals[index] ?? 0) + weight * rarity(term) * gain;
      }
    }
    return totals;
  };
  return { rarity, scores };
}
