const UNITS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const OTHERS = { single: 1, once: 1, twice: 2, double: 2, doubles: 2, doubled: 2, triple: 3, half: 0.5, dozen: 12 };

const WORD_VALUES = new Map<string, number>([
  ...UNITS.map((word, at): [string, number] => [word, at]),
  ...TENS.map((word, at): [string, number] => [word, 20 + at * 10]),
  ...ORDINALS.map((word, at): [string, number] => [word, at + 1]),
  ...Object.entries(OTHERS),
]);

export const SCALES: Record<string, number> = {
  hundred: 1e2,
  thousand: 1e3,
  million: 1e6,
  billion: 1e9,
  trillion: 1e12,
  十: 10,
  百: 1e2,
  千: 1e3,
  万: 1e4,
  亿: 1e8,
};

const CARDINAL = `(?:(?:${TENS.join("|")})(?:[- ](?:${UNITS.slice(1, 10).join("|")}))?|${UNITS.join("|")})\\b`;
const SCALE = "(?:hundred|thousand|million|billion|trillion)\\b";
const ENGLISH = `\\b(?:(?:${CARDINAL}|a|half a)(?:[- ]${SCALE}(?:(?: and)? ${CARDINAL})?)+|${CARDINAL}|(?:${[...ORDINALS, ...Object.keys(OTHERS)].join("|")})\\b|(?:${UNITS.join("|")})(?=fold))`;
const CHINESE_DIGITS = "零一二三四五六七八九";
const CHINESE = `(?<![\\d十百千万亿]\\s?)[${CHINESE_DIGITS}〇两十][${CHINESE_DIGITS}〇两十百千万亿]*(?:点[${CHINESE_DIGITS}]+[万亿]*)?`;

export const NUMBER_WORDS = new RegExp(`${ENGLISH}|${CHINESE}`, "gi");

/** The value of a match of `NUMBER_WORDS`. */
export function valueOfWords(words: string): number {
  const [whole = "", fraction] = words.replaceAll("〇", "零").replaceAll("两", "二").split("点");
  if (/^[a-z]/i.test(whole)) return combine(whole.toLowerCase().split(/[- ]/), (word) => WORD_VALUES.get(word));
  const digits = (text: string): string => [...text].map((char) => CHINESE_DIGITS.indexOf(char)).join("");
  const integer = /[十百千万亿]/.test(whole)
    ? combine([...whole], (char) => (CHINESE_DIGITS.includes(char) ? CHINESE_DIGITS.indexOf(char) : undefined))
    : Number(digits(whole));
  if (!fraction) return integer;
  const decimals = fraction.replace(/[万亿]/g, "");
  const scale = [...fraction.slice(decimals.length)].reduce((product, char) => product * (SCALES[char] ?? 1), 1);
  return Number(`${integer}.${digits(decimals)}`) * scale;
}

/** A scale multiplies every smaller part before it: two hundred five thousand, 一千七百五十亿. */
function combine(words: string[], smallValue: (word: string) => number | undefined): number {
  const parts: number[] = [];
  for (const word of words) {
    const scale = SCALES[word];
    if (!scale) {
      parts.push(smallValue(word) ?? 0);
      continue;
    }
    let amount = 0;
    while (parts.length > 0 && (parts.at(-1) ?? 0) < scale) amount += parts.pop() ?? 0;
    parts.push((amount || 1) * scale);
  }
  return parts.reduce((sum, part) => sum + part, 0);
}
