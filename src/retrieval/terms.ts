import { stemmer } from "stemmer";

const STOP_WORDS = new Set(
  `a about above after again all also am an and any are as at be because been before being between both but by can could
  did do does doing done during each else for from had has have having he her here his how i if in into is it its just
  may me might more most much my no nor not of on once one only or other our out over own s same shall she should so some
  such t than that the their them then there these they this those through to too under until up us very was we were
  what when where whether which while who whom whose why will with would you your`.split(/\s+/),
);
const HAN = /\p{Script=Han}/u;
const TOKEN = /\p{Script=Han}+|\d+(?:[.,]\d+)+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;

export const hasChinese = (text: string): boolean => HAN.test(text);

/** Words, with each Chinese character as one, which is how readers of Chinese state a length. */
export function countWords(text: string): number {
  return text.match(/\p{Script=Han}|[^\s\p{Script=Han}\p{P}][^\s\p{Script=Han}]*/gu)?.length ?? 0;
}

function bigrams(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
}

/** British and American spellings meet: "optimisation", "behaviour", "analysed". */
function americanised(word: string): string {
  return word.replace(/(?<=\w{3})([iy])s(e[ds]?|ers?|ing|ations?)$/, "$1z$2").replace(/(?<=\w{3})our(s|al)?$/, "or$1");
}

/** What a search matches on: stems without stop words, and pairs of Chinese characters. */
export function termsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(TOKEN) ?? []).flatMap((token) => {
    if (HAN.test(token)) return bigrams(token);
    if (/^\d/.test(token)) return [token.replaceAll(",", "")];
    return STOP_WORDS.has(token) ? [] : [stemmer(americanised(token))];
  });
}

/** The share of the smaller set of terms that the other has too. */
export function overlap(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  return first.intersection(second).size / Math.max(1, Math.min(first.size, second.size));
}
