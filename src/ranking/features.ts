import { hashTerm } from "../retrieval/index/postings.ts";
import { termsOf } from "../retrieval/terms.ts";

/** A paper or a record, as far as ranking reads it. */
export interface Text {
  title: string;
  abstract: string;
}

/** What the learner knows of one text. It depends on no other text, so it can be kept. */
export interface Features {
  /** The buckets of its words and pairs of words, each once. */
  terms: Int32Array;
  /** One plus the logarithm of each one's count. */
  counts: Float32Array;
  vector?: Float32Array | undefined;
}

/** Terms are hashed, so that nothing has to keep a vocabulary. */
export const TERM_BUCKETS = 2 ** 21;

export const textToEmbed = ({ title, abstract }: Text): string => [title, abstract].filter(Boolean).join(". ");

export function featuresOf({ title, abstract }: Text, vector?: Float32Array): Features {
  const counts = new Map<number, number>();
  for (const words of [title, title, abstract].map(termsOf)) {
    const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
    for (const term of [...words, ...pairs]) {
      const bucket = hashTerm(term) & (TERM_BUCKETS - 1);
      counts.set(bucket, (counts.get(bucket) ?? 0) + 1);
    }
  }
  return {
    terms: Int32Array.from(counts.keys()),
    counts: Float32Array.from(counts.values(), (count) => 1 + Math.log(count)),
    vector,
  };
}
