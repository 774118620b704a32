import { italic, link, type Span } from "../chat/cards.ts";
import { citationWords } from "../wording/notes.ts";
import type { Language } from "../wording/phrase.ts";
import type { Citation, Claim } from "./citation.ts";

const TITLE_CHARACTERS = 48;
/** Small models quote whole paragraphs. The citation keeps all of it; chat shows this much. */
const QUOTE_CHARACTERS = 260;
const RAISED = new Map([..."0123456789+-−()n"].map((plain, index) => [plain, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ"[index]]));
const LOWERED = new Map([..."0123456789+-−()"].map((plain, index) => [plain, "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎"[index]]));

/** Titles by paper id. Give them when claims come from several papers. */
export type Titles = Readonly<Record<string, string>>;

/** On one line, with 10^{-4} as the page prints it, where Unicode has the characters. */
export function readable(text: string): string {
  return text.replace(/\s+/g, " ").replace(/([_^])\{([^{}]+)\}/g, (whole, mark: string, inside: string) => {
    const small = [...inside].map((character) => (mark === "^" ? RAISED : LOWERED).get(character));
    return small.includes(undefined) ? whole : small.join("");
  });
}

export function shortened(text: string, most: number): string {
  const characters = [...readable(text)];
  if (characters.length <= most) return characters.join("");
  const start = characters.slice(0, most).join("");
  // Never inside a word or a number.
  return `${start.replace(/\s*[!-~]*$/, "") || start}…`;
}

/** Where a quote stands, such as "(p. 3, printed 127)", linked where the file has an address. */
export function placeSpans(
  citation: Pick<Citation, "paperId" | "page" | "pageLabel" | "role" | "ocr" | "url">,
  language: Language,
  titles: Titles = {},
): Span[] {
  const { page, pageLabel, role, url } = citation;
  const title = titles[citation.paperId];
  const where = (role === "abstract" ? citationWords.abstract : citationWords.page(page))[language];
  const before = [
    title && shortened(title, TITLE_CHARACTERS),
    role === "supplement" && citationWords.supplement[language],
  ];
  const after = [
    role !== "abstract" && pageLabel && pageLabel !== String(page) && citationWords.printed(pageLabel)[language],
    citation.ocr && citationWords.ocr[language],
  ];
  return [
    `(${before.map((words) => (words ? `${words}, ` : "")).join("")}`,
    url ? link(where, url) : where,
    `${after.map((words) => (words ? `, ${words}` : "")).join("")})`,
  ];
}

export function quoted({ quote, cell }: Citation, language: Language): string {
  if (!cell) return `“${shortened(quote, QUOTE_CHARACTERS)}”`;
  return readable(`${citationWords.table[language]}: ${cell.row}, ${cell.column}: “${quote}”`);
}

const letters = (text: string): string => text.toLowerCase().replace(/[\s.。]/g, "");

/** A claim with its quotes and their pages, or with the label that says why it has none. */
export function claimSpans(claim: Claim, language: Language, titles: Titles = {}): Span[] {
  const { text, standing, citations } = claim;
  if (standing === "opinion" || standing === "unverified") {
    return [`${readable(text)} `, italic(`(${citationWords[standing][language]})`)];
  }
  const [first] = citations;
  // A claim that is its own quote is shown once.
  const isQuote = first && !first.cell && letters(text) === letters(first.quote);
  const evidence = citations.flatMap((citation, index) => [
    " ",
    isQuote && index === 0 ? `“${readable(citation.quote)}”` : italic(quoted(citation, language)),
    " ",
    ...placeSpans(citation, language, titles),
  ]);
  return isQuote ? evidence.slice(1) : [readable(text), ...evidence];
}

/** A claim with its pages alone, for a card that has no room for quotes. */
export function briefClaimSpans(claim: Claim, language: Language): Span[] {
  const [first] = claim.citations;
  if (!first || claim.standing === "extract") return claimSpans(claim, language);
  return [readable(claim.text), " ", ...placeSpans(first, language)];
}

/** Each citation once, in order. */
export function citationsOf(claims: Claim[]): Citation[] {
  const all = claims.flatMap(({ citations }) => citations);
  return [...new Map(all.map((one) => [JSON.stringify([one.fileId, one.page, one.quote, one.cell]), one])).values()];
}
