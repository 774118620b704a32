const PAGE = String.raw`(?:\b(?:pp?|pgs?)\.\s*|\bpages?\s+)\d+(?:\s*[-–,]\s*\d+)*|第\s*\d+(?:\s*[-–~、]\s*\d+)*\s*页`;
const MARKS = [
  /\(?<?https?:\/\/\S*#page=\d+[^\s)>]*>?\)?/gi,
  new RegExp(
    String.raw`\s*[(\[（【](?:see\s+|见)?\s*(?:${PAGE}|p\s?\d+)(?:\s*[,;，；][^()\[\]（）]{0,20})?[)\]）】]`,
    "gi",
  ),
  new RegExp(String.raw`\s*(?:\b(?:on|at|see)\s+|[在见])?(?:${PAGE})`, "gi"),
  /\s*[[【［]\s*\^?\d+(?:†[^\]】]*)?\s*[\]】］]/g,
  // A list after one of these words is an interval or a set of values.
  /(?<!(?:\b(?:range|interval|of|from|within|lies? in|are)|[=∈为]|区间|范围)\s*)\s*[[【［][1-9]\d*(?:\s*[-–,，]\s*\d+)+[\]】］]/g,
  // What a raised mark leaves behind.
  /\s*\^\{\s*\}/g,
  /(?<=[.。,，]|\p{L}{4})[⁰¹²³⁴-⁹]+(?=\s|$)/gu,
];
const BRACKETED = /\s*[([（【]([^()[\]（）【】]{1,60})[)\]）】]/g;

/**
 * A model's text without page references, citation marks or passage keys, which would pass for Carrel's own. Text
 * that is shown without `checkClaim`, such as an opinion, needs this too.
 */
export function withoutMarks(text: string, keys: { has(key: string): boolean } = new Set()): string {
  let clean = text;
  // Taking one mark out can close up another around it.
  for (let before = ""; clean !== before; ) {
    before = clean;
    clean = clean.replace(BRACKETED, (whole, inside: string) => {
      const parts = inside.trim().split(/\s*[,;，、]\s*/);
      return parts.every((key) => /\D/.test(key) && keys.has(key)) ? "" : whole;
    });
    for (const mark of MARKS) clean = clean.replace(mark, "");
  }
  return clean.replace(/^[\s,，]+/, "").trim();
}
