/** Mends what fonts do to characters: ligatures, loose accents, full-width letters and spaces between ideographs. */

export const IDEOGRAPH = /[\u3040-\u30ff\u3400-\u9fff]/;
const WIDE = "[\\u3001-\\u30ff\\u3400-\\u9fff\\uff01-\\uff5e]";
const SPACE_IN_CHINESE = new RegExp(`(?<=${WIDE}) (?=${WIDE})| (?=[，．。、；：）］])|(?<=[（［]) `, "g");
export const WIDE_CHARACTER = new RegExp(WIDE);

const ACCENTS: Record<string, string> = {
  "`": "\u0300",
  "´": "\u0301",
  ˆ: "\u0302",
  "˜": "\u0303",
  "¯": "\u0304",
  "˘": "\u0306",
  "˙": "\u0307",
  "¨": "\u0308",
  "˚": "\u030a",
  "˝": "\u030b",
  ˇ: "\u030c",
  "¸": "\u0327",
  "˛": "\u0328",
};
const GLYPH_WIDTHS: [RegExp, number][] = [
  [/[MW]/, 1],
  [/[mw]/, 0.85],
  [/[ijltfI]/, 0.36],
  [/[rsJ]/, 0.46],
  [/[A-Z]/, 0.76],
];
const LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"];
/** Where TeX's two text encodings keep their ligatures; bitmap fonts hand these codes on as they are. */
const TEX_LIGATURE_STARTS = [0x0b, 0x1b];

export const combiningAccent = (character: string): string | undefined => ACCENTS[character];

function texLigature(control: string): string {
  const code = control.charCodeAt(0);
  return TEX_LIGATURE_STARTS.map((start) => LIGATURES[code - start]).find(Boolean) ?? "";
}

export function mendCharacters(text: string): string {
  if (!/[^ -_a-~]| {2}/.test(text)) return text;
  return text
    .replace(/(?<=[a-z])\p{Cc}(?![A-Z\d])|(?<![^ ])\p{Cc}(?=[a-z]{2})/gu, texLigature)
    .replace(/\u00ad$/, "-")
    .replace(/[\p{Cc}\p{Cs}\u00ad\u200b\ufeff]/gu, "")
    .replace(/[\ufb00-\ufb06０-９Ａ-Ｚａ-ｚ]/g, (character) => character.normalize("NFKC"))
    .replace(/(?<=\d) ?． ?(?=\d)/g, ".")
    .replace(/ ?([¸˛])(?<=[cCsS] ?¸)/g, (_, accent: string) => ACCENTS[accent] ?? "")
    .replace(/([´ˆ˜¯˘˙¨˚˝ˇ¸˛]|(?<=\p{L})`) ?([A-Za-zıα-ω])/gu, (_, accent: string, letter: string) => {
      return (letter === "ı" ? "i" : letter) + ACCENTS[accent];
    })
    .replace(/\s+/g, " ")
    .replace(SPACE_IN_CHINESE, "")
    .normalize("NFC")
    .trim();
}

/** Chinese typesetters' Latin letters claim a whole em but are set closer. These are the ems unused before and after. */
export function unusedEms(character: string): [number, number] {
  if (character < "\uff01" || character > "\uff5e") return [0, 0];
  const plain = character.normalize("NFKC");
  if (!/\w/.test(plain)) return [0, 0.45];
  const width = GLYPH_WIDTHS.find(([letters]) => letters.test(plain))?.[1] ?? 0.56;
  return [(1 - width) / 2, (1 - width) / 2];
}

export const withoutScripts = (text: string): string => text.replace(/[\^_]\{([^}]*)\}/g, "$1");

export const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, "");
export const endsSentence = (text: string): boolean =>
  /[.!?:。．！？：]["'”’)\]]*(\^\{[^}]*\})?$/.test(text.slice(-40));

/** Words of running text, where two ideographs count as one. */
export function wordCount(text: string): number {
  return text.match(/[\u3400-\u9fff]{1,2}|[^\P{L}\u3400-\u9fff]{2,}/gu)?.length ?? 0;
}

/** pdf.js reads the letter-spacing of a heading as spaces: "A B S T R A C T". */
export function closeUp(text: string): string {
  if (!/^(\d[\d.]* )?\p{Lu}( \p{L}){4,}$/u.test(text)) return text;
  return text.replace(/(?<=\p{L}) (?=\p{Ll})|(?<=\p{Lu}) /gu, "");
}
