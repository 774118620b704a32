const NEGATION =
  /\b(?:not|no|non|never|neither|nor|none|nothing|cannot|without|hardly|scarcely|rarely|seldom|unable|unlikely|(?:fail(?:s|ed|ing|ure)?|insufficient|impossible) to|(?:little|lacks?|lack of) evidence)\b|n['’]t\b/gi;
const CHINESE_NEGATION = /没有|没|不|未|无法|无需|无|并非|非|难以/g;
/** Words that hold a negation's character or spelling, but deny nothing that follows. */
const IDIOM =
  /\bnot (?:only|just)\b|\bno (?:doubt|matter)\b|\bnon[-‐‑]\s?\w+|\bwhether or not\b|\bwithout loss of\b|\bwith (?:and|or) without\b|不仅|不但|不同|不断|不过|不少|不管|不论|无论|未来|未知|非常|除非|无监督|非线性/gi;
const CLAUSE_END =
  /[,;:!?，；：。．！？—]|\.(?!\d)|\b(?:but|and|while|whereas|because|since|although|though|yet|so|which|instead)\b|但|而|却|因为|所以/gi;
const REACH_WORDS = 5;
const REACH_CHARACTERS = 6;
const ASIDE = /\([^()]*\)|\[[^[\]]*\]|,\s*(?:however|in fact|in general|therefore|by itself|on average),/gi;

export function countNegations(text: string): number {
  return text.replace(/(?<=\p{L})[-‐\u00ad]\s*(?=\p{L})/gu, "").match(NEGATION)?.length ?? 0;
}

/** The negation in the same clause that stands shortly before `start`, if there is one. */
export function negationBefore(text: string, start: number): string | undefined {
  // Justified Chinese often comes out of a PDF with spaces between its characters.
  const closedUp = (part: string): string => part.replace(/(?<=\p{sc=Han})\s+(?=\p{sc=Han}|$)/gu, "");
  const lead = closedUp(text.slice(Math.max(0, start - 160), start));
  const blanked = (lead + closedUp(text.slice(start, start + 12))).replace(IDIOM, (idiom) => "_".repeat(idiom.length));
  const clause = blanked.slice(0, lead.length).replace(ASIDE, " ").split(CLAUSE_END).at(-1) ?? "";
  const between = (match: RegExpExecArray): string => clause.slice(match.index + match[0].length).trim();
  const english = [...clause.matchAll(NEGATION)].find((match) => between(match).split(/\s+/).length <= REACH_WORDS);
  const chinese = [...clause.matchAll(CHINESE_NEGATION)].find((match) => between(match).length <= REACH_CHARACTERS);
  return (english ?? chinese)?.[0];
}

/** The negation that a quote such as "the larger model does" stops just short of. */
export function negationAfter(text: string, end: number): string | undefined {
  if (!/\b(?:do|does|did|is|are|was|were|can|could|will|would|should|may|has|have|had)$/i.test(text.slice(0, end))) {
    return undefined;
  }
  return text.slice(end, end + 16).match(/^\s*(not|never|no)\b(?! only)/i)?.[1];
}
