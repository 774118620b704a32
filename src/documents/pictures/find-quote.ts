/** Finds a quote among a page's letters. It may be broken by line numbers, or run on from another column or page. */
import type { Letter } from "./letters.ts";

interface Match {
  inQuote: number;
  onPage: number;
  length: number;
}

/** Lengths in letters, where an ideograph counts as three. Anything shorter may stand on the page by chance. */
const SURE_LENGTH = 24;
const EDGE_LENGTH = 8;
const NEARBY_LENGTH = 4;
/** What may be skipped between two parts that follow each other: a line number, a footnote mark, a lost symbol. */
const NEARBY_GAP = 10;
const LONGEST_QUOTE = 2000;

/** Letters and digits alone, so that spacing, hyphens, accents, ligatures and marks for scripts do not count. */
const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll("ı", "i")
    .replace(/[^\p{L}\p{N}]|\p{Lm}/gu, "");

/** The stretches of `letters` that spell the quote. Among repeats, one that `isExpected` wins. */
export function findQuote(quote: string, letters: Letter[], isExpected: (letter: Letter) => boolean): Letter[][] {
  const wanted = fold(quote).slice(0, LONGEST_QUOTE);
  const folded = letters.map((letter) => fold(letter.text));
  const owners = folded.flatMap((text, index) => Array<number>(text.length).fill(index));
  const expected = owners.map((owner) => letters[owner] !== undefined && isExpected(letters[owner]));
  const weight = ({ inQuote, length }: Match): number =>
    wanted.slice(inQuote, inQuote + length).replace(/[\u3040-\u9fff]/g, "...").length;
  const standsAlone = (match: Match): boolean => {
    const atEdge = match.inQuote === 0 || match.inQuote + match.length === wanted.length;
    if (match.length === wanted.length || weight(match) >= SURE_LENGTH) return true;
    return atEdge && weight(match) >= EDGE_LENGTH && expected[match.onPage] === true;
  };

  const rank = (match: Match): number => match.length * (expected[match.onPage] ? 2 : 1);
  const candidates = commonStretches(wanted, folded.join("")).sort((a, b) => rank(b) - rank(a));
  const chosen: Match[] = [];
  for (;;) {
    const next = candidates.find(
      (match) =>
        chosen.every((other) => addsTo(match, other)) &&
        (standsAlone(match) || chosen.some((other) => adjoins(match, other) || adjoins(other, match))),
    );
    if (!next) break;
    chosen.push(next);
  }
  return chosen
    .sort((a, b) => a.inQuote - b.inQuote)
    .map(({ onPage, length }) => letters.slice(owners[onPage], (owners[onPage + length - 1] ?? 0) + 1));
}

/** Two parts may share a letter or two by chance, where one ends and the other begins. */
function addsTo(match: Match, other: Match): boolean {
  const end = Math.min(match.inQuote + match.length, other.inQuote + other.length);
  return end - Math.max(match.inQuote, other.inQuote) < Math.min(match.length, NEARBY_LENGTH);
}

function adjoins(first: Match, second: Match): boolean {
  const gaps = [second.inQuote - first.inQuote, second.onPage - first.onPage].map((step) => step - first.length);
  return gaps.every((gap) => gap > -NEARBY_LENGTH && gap <= NEARBY_GAP);
}

function commonStretches(quote: string, page: string): Match[] {
  const seedLength = Math.min(NEARBY_LENGTH, quote.length);
  const matches: Match[] = [];
  for (let inQuote = 0; seedLength > 0 && inQuote + seedLength <= quote.length; inQuote++) {
    const seed = quote.slice(inQuote, inQuote + seedLength);
    for (let onPage = page.indexOf(seed); onPage >= 0; onPage = page.indexOf(seed, onPage + 1)) {
      if (inQuote > 0 && quote[inQuote - 1] === page[onPage - 1]) continue;
      let length = seedLength;
      while (inQuote + length < quote.length && quote[inQuote + length] === page[onPage + length]) length++;
      matches.push({ inQuote, onPage, length });
    }
  }
  return matches;
}
