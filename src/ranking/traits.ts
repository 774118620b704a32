import type { Text } from "./features.ts";

const LARGEST_TEAM = 20;

/** What tells kinds of paper apart on any subject: the size of its team, a link to code or data, a named system. */
function traitsOf({ title, abstract, authors = [] }: Text): number[] {
  const team = Math.log(Math.min(LARGEST_TEAM, Math.max(1, authors.length)));
  return [team, Number(/https?:/.test(abstract)), Number(title.includes(":"))];
}

/** Gives a paper's traits in standard deviations from these texts' mean. A text with no authors is taken as average. */
export function traitsAmong(texts: readonly Text[]): (text: Text) => Float32Array {
  const all = texts.map(traitsOf);
  const meanOf = (value: (traits: number[]) => number) => all.reduce((sum, one) => sum + value(one), 0) / all.length;
  const scales = (all[0] ?? []).map((_, at) => {
    const mean = meanOf((traits) => traits[at] ?? 0);
    return { mean, spread: Math.sqrt(meanOf((traits) => ((traits[at] ?? 0) - mean) ** 2)) };
  });
  return (text) => {
    const traits = text.authors?.length ? traitsOf(text) : [];
    return Float32Array.from(scales, ({ mean, spread }, at) =>
      spread > 0.01 ? ((traits[at] ?? mean) - mean) / spread : 0,
    );
  };
}
